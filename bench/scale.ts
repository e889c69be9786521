// Times every command, and the library calls that no command shows, on sets of 54 candidates a case.
// Usage: npm run build && npx jiti bench/scale.ts [sizes...]
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatGolden } from '../src/golden/file.ts';
import { GROCERY, madeUpSet } from './made-up-set.ts';
import { usageOf } from './usage.ts';

const DIST = new URL('../dist/', import.meta.url);

/** In the order of a project's life. CASE stands for a train case. */
const STEPS = [
  'label CASE --answer A --by bench',
  'split',
  'policies',
  'check',
  'run baseline',
  'run baseline --json',
  'compare baseline lookalikes',
  'report report.html',
  'explain baseline',
  'audit',
  'history',
  'holdout confirm baseline lookalikes',
  'holdout gap baseline',
  'holdout status',
  'sweep baseline --temperature 0,0.2 --repeats 1',
  'ablate baseline --repeats 1',
  'store export replies.db',
  'store merge replies.db',
  'store prune',
  'export set.csv',
  'import set.csv',
  'group --redo',
  'listQuestions()',
  'getQuestion({ case: CASE })',
  "createMatcher({ variant: 'baseline' })",
];

function commandFor(step: string, query: string): string[] {
  if (!step.endsWith(')')) {
    const args = step.split(' ').map((word) => (word === 'CASE' ? query : word));
    return [process.execPath, fileURLToPath(new URL('mihenk.js', DIST)), ...args];
  }
  const entry = new URL(step.startsWith('createMatcher') ? 'production.js' : 'index.js', DIST);
  const script = `await (await import('${entry}')).${step.replace('CASE', JSON.stringify(query))}`;
  return [process.execPath, '--input-type=module', '--eval', script];
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [82, 820, 5000];
for (const size of sizes) {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-scale-'));
  cpSync(GROCERY, dir, { recursive: true });
  rmSync(join(dir, 'policies.json'));
  const set = madeUpSet(size);
  const [first] = set.cases;
  if (!first) throw new Error('A size is a number of cases.');
  first.split = true;
  writeFileSync(join(dir, 'golden.json'), formatGolden(set));

  console.log(`\n${size} cases`);
  for (const step of STEPS) {
    const { cpu, memory, status, stderr } = await usageOf(commandFor(step, first.query), dir);
    if (status !== 0) throw new Error(`${step} exited with ${status}:\n${stderr}`);
    console.log(`  ${step.padEnd(48)}${cpu.toFixed(2).padStart(6)} s${memory.toFixed(0).padStart(6)} MB`);
  }
  rmSync(dir, { recursive: true });
}
