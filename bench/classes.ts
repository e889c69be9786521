// Sets the figures on classes beside scikit-learn's, and the audit beside cleanlab on flipped labels.
// Usage: npx jiti bench/classes.ts PYTHON FILE...   (tables with variant, case, run, expected and output)
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { audit, run } from '../src/index.ts';
import { mean } from '../src/stats/descriptive.ts';
import { seededRandom, shuffled } from '../src/stats/random.ts';
import { cellOf, readTable } from '../src/tables/read-table.ts';

const [python = 'python3', ...files] = process.argv.slice(2);
const DRAWS = 20;

function inPython<Result>(name: string, calls: unknown[][]): Result[] {
  const script = fileURLToPath(new URL('classes.py', import.meta.url));
  return JSON.parse(
    execFileSync(python, [script], { input: JSON.stringify({ name, calls }), encoding: 'utf8' }),
  );
}

for (const file of files) {
  const table = await readTable(file, {
    columns: { variant: {}, case: {}, expected: {}, output: {}, input: { optional: true } },
  });
  const rows = table.rows.map((row) => {
    const cell = (key: 'variant' | 'case' | 'expected' | 'output' | 'input') => cellOf(table, row, key);
    return {
      variant: cell('variant'),
      id: cell('case'),
      query: cell('input') || cell('case'),
      expected: cell('expected').toLowerCase(),
      output: cell('output').trim().toLowerCase(),
    };
  });
  const names = [...new Set(rows.map(({ variant }) => variant))];
  const cases = [...new Map(rows.map((row) => [row.id, row])).values()];
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-classes-'));
  const variants = Object.fromEntries(names.map((name) => [name, { decisions: `${resolve(file)}#${name}` }]));
  writeFileSync(join(dir, 'mihenk.yaml'), JSON.stringify({ variants }));
  const label = (labels: string[]) => {
    const listed = cases.map(({ id, query }, serial) => ({
      kind: 'answer',
      serial,
      id,
      query,
      standing: 'train',
      checks: [{ type: 'equals', label: 'accept', value: labels[serial] }],
    }));
    writeFileSync(
      join(dir, 'golden.json'),
      JSON.stringify({ format: 1, nextSerial: cases.length, cases: listed }),
    );
  };
  const truth = cases.map(({ expected }) => expected);

  label(truth);
  let [compared, widest] = [0, 0];
  for (const variant of names) {
    const { classes = [], macroF1, kappa } = await run({ dir, variant });
    const own = rows.filter((row) => row.variant === variant);
    const ours = [
      ...classes.map(({ precision }) => precision),
      ...classes.map(({ recall }) => recall),
      macroF1,
      kappa,
    ];
    const [theirs = []] = inPython<number[]>('figures', [
      [own.map(({ expected }) => expected), own.map(({ output }) => output), classes.map(({ name }) => name)],
    ]);
    compared += theirs.length;
    widest = Math.max(widest, ...theirs.map((figure, at) => Math.abs(figure - Number(ours[at]))));
  }
  console.log(
    `${basename(file)}: ${compared} figures, at most ${widest.toExponential(1)} from scikit-learn's`,
  );

  const votes = cases.map(({ id }) => rows.flatMap((row) => (row.id === id ? row.output : [])));
  const draws: { flipped: Set<number>; labels: string[]; listed: number[] }[] = [];
  for (let seed = 1; seed <= DRAWS; seed++) {
    const random = seededRandom(seed);
    const flipped = new Set(shuffled([...cases.keys()], random).slice(0, Math.round(0.03 * cases.length)));
    const labels = truth.map((own, at) =>
      flipped.has(at)
        ? (shuffled(
            [...new Set(truth)].filter((other) => other !== own),
            random,
          )[0] as string)
        : own,
    );
    label(labels);
    const listed = (await audit({ dir })).findings.map((finding) =>
      cases.findIndex(({ id }) => id === finding.cases[0]),
    );
    draws.push({ flipped, labels, listed });
  }
  const theirs = inPython<Record<string, number[]>>(
    'rankings',
    draws.map(({ labels }) => [labels, votes]),
  );
  for (const who of ['mihenk', ...Object.keys(theirs[0] ?? {})]) {
    const found = (top: number) =>
      mean(
        draws.map(
          ({ flipped, listed }, at) =>
            (theirs[at]?.[who] ?? listed).slice(0, top).filter((each) => flipped.has(each)).length,
        ),
      );
    console.log(
      `  ${who}: of ${draws[0]?.flipped.size} flipped, ${found(25).toFixed(1)} in the top 25 and ${found(50).toFixed(1)} in the top 50`,
    );
  }
  rmSync(dir, { recursive: true });
}
