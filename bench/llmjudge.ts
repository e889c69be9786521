// Checks import, run and compare against the LLMJudge benchmark: its 33 published kappas, and five verdicts.
// Usage: npx jiti bench/llmjudge.ts FOLDER   (after npm run build; docs/measurements.md describes the folder)
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import Papa from 'papaparse';
import type { CompareResult, RunResult } from '../src/index.ts';

const BIN = fileURLToPath(new URL('../dist/mihenk.js', import.meta.url));
const ACCEPT_FROM = 2;
const SUBMISSIONS = 33;

/** Each of these prompts was submitted three times, as NAME0, NAME1 and NAME2. */
const REPEATED = ['NISTRetrieval-instruct', 'NISTRetrieval-reason'];

const VERDICTS = [
  ['willia-umbrela1', 'willia-umbrela2', 'trade-off'],
  ['h2oloo-fewself', 'TREMA-nuggets', 'reject'],
  ['TREMA-nuggets', 'h2oloo-fewself', 'not-shown'],
  ['NISTRetrieval-instruct0', 'NISTRetrieval-instruct1', 'not-shown'],
  ['NISTRetrieval-instruct', 'NISTRetrieval-reason', 'not-shown'],
] as const;

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: npx jiti bench/llmjudge.ts FOLDER');
  process.exit(2);
}

const { data: published } = Papa.parse<{ submission: string; 'kappa_01|23': string }>(
  readFileSync(resolve(folder, 'published.csv'), 'utf8'),
  { header: true, skipEmptyLines: true },
);

const recorded = (names: string[]) => ({
  decisions: names.map((name) => resolve(folder, 'runs', `${name}.txt`)),
  acceptFrom: ACCEPT_FROM,
});
const variants = Object.fromEntries([
  ...published.map(({ submission }) => [submission, recorded([submission])]),
  ...REPEATED.map((name) => [name, recorded([0, 1, 2].map((repeat) => name + repeat))]),
]);

const dir = mkdtempSync(join(tmpdir(), 'mihenk-bench-'));
process.on('exit', () => rmSync(dir, { recursive: true }));

function mihenk<Result>(...args: string[]): Result {
  return JSON.parse(execFileSync(process.execPath, [BIN, ...args, '--json'], { cwd: dir, encoding: 'utf8' }));
}

function matches(what: string, found: string | undefined, expected: string): boolean {
  console.log(`${what}: ${found}${found === expected ? '' : `  MISMATCH, expected ${expected}`}`);
  return found === expected;
}

mihenk('import', resolve(folder, 'labels.qrels'), '--accept-from', String(ACCEPT_FROM));
writeFileSync(join(dir, 'mihenk.yaml'), JSON.stringify({ variants }));

const kappas = published.filter((row) => {
  const { kappa } = mihenk<RunResult>('run', row.submission);
  return matches(row.submission, kappa?.toFixed(4), Number(row['kappa_01|23']).toFixed(4));
});

const verdicts = VERDICTS.filter(([baseline, candidate, expected]) => {
  const result = mihenk<CompareResult>('compare', baseline, candidate);
  const [before, after] = [result.baseline, result.candidate].map(
    (side) => `${side.variant} (${side.falseAccepts.toFixed(1)} / ${side.misses.toFixed(1)})`,
  );
  return matches(`${before} to ${after}, ${result.reason}`, result.verdict, expected);
});

console.log(
  `${kappas.length} of ${SUBMISSIONS} kappas and ${verdicts.length} of ${VERDICTS.length} verdicts match.`,
);
process.exitCode = kappas.length === SUBMISSIONS && verdicts.length === VERDICTS.length ? 0 : 1;
