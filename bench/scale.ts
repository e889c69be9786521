// Times every command, and the library calls that no command shows, on sets of 54 candidates a case or of answer cases.
// Usage: npm run build && npx jiti bench/scale.ts [answers] [sizes...]
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatGolden, readGolden } from '../src/set/file.ts';
import { type AnswerCase, isAnswer } from '../src/tasks/answer/case.ts';
import { GROCERY, madeUpSet } from './made-up-set.ts';
import { usageOf } from './usage.ts';

const DIST = new URL('../dist/', import.meta.url);

interface Step {
  title: string;
  /** Node's arguments. */
  args: string[];
  /** A file to delete first. */
  without?: string;
}

function command(line: string, note = '', ...more: string[]): Step {
  const args = [fileURLToPath(new URL('mihenk.js', DIST)), ...line.split(' '), ...more];
  return { title: `\`${line}\`${note}`, args };
}

function library(title: string, code: string, entry = 'index.js'): Step {
  const script = `import * as mihenk from '${new URL(entry, DIST)}'; ${code}`;
  return { title, args: ['--input-type=module', '--eval', script] };
}

/** In the order of a project's life. `query` names a train case. */
function stepsFor(query: string): Step[] {
  const named = `case: ${JSON.stringify(query)}, by: 'bench'`;
  const edit = "edit: { type: 'answer', accept: [n % 2 ? 'A' : 'B'] }";
  return [
    library('`listQuestions()`', 'await mihenk.listQuestions()'),
    library(
      '`saveEdit()` 20 times',
      `for (let n = 0; n < 20; n++) await mihenk.saveEdit({ ${named}, ${edit} })`,
    ),
    command('label --answer A', '', '--by', 'bench', query),
    command('split'),
    command('policies'),
    command('check'),
    command('run baseline'),
    command('run baseline', ' again'),
    command('compare baseline lookalikes'),
    command('report report.html'),
    command('explain baseline'),
    command('explain lookalikes --against baseline'),
    command('audit'),
    command('history'),
    command('holdout confirm baseline lookalikes'),
    command('holdout gap baseline'),
    command('holdout status'),
    command('sweep baseline --temperature 0,0.2 --repeats 1'),
    command('ablate baseline --repeats 1'),
    command('store export replies.db'),
    command('store merge replies.db'),
    command('store prune'),
    library('`createMatcher()`', "await mihenk.createMatcher({ variant: 'baseline' })", 'production.js'),
    command('export set.xlsx'),
    command('export set.csv'),
    command('import set.csv', ' into the full set'),
    { ...command('import set.csv', ' into a new one'), without: 'golden.json' },
    command('group --redo'),
  ];
}

const ANSWER_STEPS = [
  'import cases.csv',
  'split',
  'check',
  'compare baseline described',
  'report report.html',
  'run baseline --repeats 1',
  'explain described',
  'audit',
  'history',
  'review baseline described --sheet batch.csv',
  'holdout confirm baseline described',
  'compare described baseline --require no-harm',
  'sweep described --max-tokens 8,16 --repeats 1',
  'ablate described --repeats 1',
  'improve baseline',
  'store prune',
  'export set.csv',
].map((line) => command(line));

function productProject(dir: string, size: number): Step[] {
  cpSync(GROCERY, dir, { recursive: true });
  rmSync(join(dir, 'policies.json'));
  const set = madeUpSet(size);
  const [first] = set.cases;
  if (!first) throw new Error('A size is a number of cases.');
  first.split = true;
  writeFileSync(join(dir, 'golden.json'), formatGolden(set));
  return stepsFor(first.query);
}

/** The example's messages, each with an order number of its own. */
function answerProject(dir: string, size: number): Step[] {
  cpSync(new URL('../examples/tickets', import.meta.url), dir, { recursive: true });
  const cases = readGolden(join(dir, 'golden.json')).cases.filter(isAnswer);
  rmSync(join(dir, 'golden.json'));
  const lines = Array.from({ length: size }, (_, at) => {
    const { query, checks } = cases[at % cases.length] as AnswerCase;
    return `"${query} (order ${at})",${checks[0]?.value}`;
  });
  writeFileSync(join(dir, 'cases.csv'), `input,expected\n${lines.join('\n')}\n`);
  return ANSWER_STEPS;
}

const isAnswers = process.argv[2] === 'answers';
const given = process.argv.slice(isAnswers ? 3 : 2).map(Number);
const sizes = given.length > 0 ? given : isAnswers ? [500, 50_000] : [82, 820, 5000];
const rows = new Map<string, string[]>();
for (const size of sizes) {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-scale-'));
  for (const { title, args, without } of (isAnswers ? answerProject : productProject)(dir, size)) {
    if (without) rmSync(join(dir, without));
    const { cpu, memory, status, stderr } = await usageOf([process.execPath, ...args], dir);
    // A gate that fails has still done its work.
    if (status !== 0 && !title.includes('--require'))
      throw new Error(`${title} exited with ${status}:\n${stderr}`);
    rows.set(title, [...(rows.get(title) ?? []), `${cpu.toFixed(1)} s, ${memory.toFixed(0)} MB`]);
  }
  rmSync(dir, { recursive: true });
}

const head = ['Command', ...sizes.map((size) => `${size.toLocaleString('en')} cases`)];
for (const cells of [head, head.map(() => '---'), ...[...rows].map((row) => row.flat())]) {
  console.log(`| ${cells.join(' | ')} |`);
}
