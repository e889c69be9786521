import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import {
  compare,
  compareMany,
  compareResults,
  confirmHoldout,
  history,
  importTable,
  improve,
  review,
} from '../src/index.ts';
import { lines } from './answer-project.ts';
import { modelServer } from './model-server.ts';
import { makeProject } from './project.ts';
import { recorded } from './recorded-project.ts';

const rows = (size, scoreOf) =>
  Array.from({ length: size }, (_, n) => ({ case: `q${n}`, score: scoreOf(n) }));

test('what the holdout contradicts is not adopted, in the same words by compare, improve and history', async () => {
  const { baseUrl } = await modelServer(({ body, serial }) => {
    if (body.model === 'writer') return '- Mind the odd numbers.';
    const hasRule = JSON.stringify(body.messages).includes('odd numbers');
    return (serial < 120 ? hasRule || serial % 2 === 0 : !hasRule) ? 'yes' : 'no';
  });
  const { dir } = makeProject({
    'cases.csv': `input,contains,split\n${lines(140, (n) => `it is term ${n},yes,${n < 120 ? 'train' : 'holdout'}`)}`,
    'a.md': 'Answer.\n\n{{ query }}',
    'mihenk.yaml': `variants:\n  a: { model: "compatible:m", baseUrl: "${baseUrl}", prompt: a.md, pinned: true }\n`,
  });
  await importTable({ dir, file: 'cases.csv' });
  const improving = { dir, variant: 'a', proposer: 'compatible:writer' };
  const { variant } = await improve(improving);
  const sides = { dir, baseline: 'a', candidate: variant };
  expect((await confirmHoldout(sides)).result).toBe('contradicted');

  const answer = { verdict: 'not-shown', reason: 'holdout-contradicted', met: false };
  expect((await history({ dir })).verdicts).toMatchObject([
    { verdict: 'adopt', changed: true, today: answer },
  ]);
  expect(await improve(improving)).toMatchObject({ ...answer, variant: null });
  expect(await compare({ ...sides, repeats: 1 })).toMatchObject(answer);
  expect(await compare({ ...sides, require: 'not-worse', repeats: 1 })).toMatchObject({
    ...answer,
    gate: 'harm-found',
  });
  expect((await confirmHoldout(sides)).replayed).toBe(true);
});

test("a module's contradiction follows its code, under any name or version", async () => {
  const module = (test) =>
    `export default ({ query }) => ({ text: Number(query.slice(5)) ${test} ? 'yes' : 'no' });`;
  const { dir } = makeProject({
    'cases.csv': `input,contains,split\n${lines(40, (n) => `term ${n},yes,${n < 20 ? 'train' : 'holdout'}`)}`,
    'old.mjs': module('>= 20'),
    'fitted.mjs': module('< 20'),
    'copy.mjs': module('< 20'),
    'mihenk.yaml': {
      variants: {
        a: { module: 'old.mjs', version: 1 },
        b: { module: 'fitted.mjs', version: 1 },
        c: { module: 'copy.mjs', version: 2 },
      },
    },
  });
  await importTable({ dir, file: 'cases.csv' });
  await compare({ dir, baseline: 'a', candidate: 'b' });
  await confirmHoldout({ dir, baseline: 'a', candidate: 'b' });
  for (const sides of [
    { baseline: 'a', candidate: 'c' },
    { baseline: 'old.mjs', candidate: 'fitted.mjs', cases: 'cases.csv' },
  ])
    expect((await compare({ dir, ...sides })).reason).toBe('holdout-contradicted');
});

test('what a sampled review adopts passes every gate', async () => {
  const products = (head, cell) =>
    `query,id,${head}\n${lines(480, (n) => `term ${n >> 3},p${n % 8},${cell(n % 8)}`)}`;
  const { dir } = await recorded(
    products('name', (at) => `product ${at}`),
    {
      a: products('decision', (at) => Number(at < 3 || at === 7)),
      b: products('decision', (at) => Number(at < 4)),
      c: products('decision', (at) => Number(at < 2 || at > 5)),
    },
  );
  const sides = { dir, baseline: 'a', candidate: 'b' };
  const { questions } = await review(sides);
  await review({
    ...sides,
    answers: questions.map((each) => ({ ...each, label: each.id < 'p4' ? 'accept' : 'reject' })),
  });
  expect(await compare(sides)).toMatchObject({ verdict: 'adopt', sampled: 9 });
  for (const require of ['not-worse', 'no-harm']) {
    expect(await compare({ ...sides, require })).toMatchObject({
      verdict: 'adopt',
      gate: 'passed',
      met: true,
    });
    expect(await compare({ ...sides, candidate: 'c', require })).toMatchObject({
      met: false,
      plan: { question: require },
    });
  }
});

test('JUnit fails exactly when the requirement does, with a text, and every report lists the cases that a side lacks', async () => {
  const { dir, read } = makeProject();
  const baseline = rows(100, (n) => n % 2);
  const written = async (name, more) => {
    const { met } = await compareResults({
      baseline,
      candidate: baseline,
      report: `${dir}/${name}`,
      ...more,
    });
    return [met, read(name)];
  };
  expect(await written('a.xml', { require: 'adopt' })).toEqual([
    false,
    expect.stringMatching(/failures="1".*<failure message="Keep baseline[^>]*>NOT SHOWN\nKeep baseline/s),
  ]);
  expect(await written('b.xml', { require: 'not-worse' })).toEqual([
    true,
    expect.stringContaining('failures="0"'),
  ]);

  const lacking = { candidate: baseline.slice(20) };
  const [, junit] = await written('c.xml', lacking);
  expect(junit).toContain('tests="101" failures="0" skipped="20"');
  expect(junit).toMatch(/name="q19">\s*<skipped message="candidate lacks it"/);
  expect((await written('c.html', lacking))[1]).toContain('<td>q19</td><td>candidate lacks it</td>');
  expect((await written('c.md', lacking))[1]).toContain('| q0 | candidate lacks it |');
});

test('reports and exported stores start from the current folder, whatever -C says', async () => {
  const scores = (right) => `case,score\n${lines(20, (n) => `q${n},${Number(n < right)}`)}`;
  const { json, dir } = makeProject({
    't/old.csv': scores(5),
    't/new.csv': scores(15),
    't/cases.csv': 'input,expected\nterm 1,yes\nterm 2,yes',
    't/outputs.csv': 'input,output\nterm 1,yes\nterm 2,no',
    't/mihenk.yaml': { variants: { a: { decisions: 'outputs.csv' } } },
  });
  await importTable({ dir: `${dir}/t`, file: 'cases.csv' });
  await json('-C', 't', 'compare', 'old.csv', 'new.csv', '--report', 'files.md');
  await json('-C', 't', 'compare', 'a', 'a', '--report', 'variants.md');
  await json('-C', 't', 'store', 'export', 'replies.db');
  for (const name of ['files.md', 'variants.md', 'replies.db'])
    expect([existsSync(`${dir}/${name}`), existsSync(`${dir}/t/${name}`)]).toEqual([true, false]);
});

test('in files too, seven spellings of one input count once, while ids that look alike stay apart', async () => {
  const spellings = ['my card', 'My card', 'my card!', 'MY CARD', 'my  card', 'my card?', 'card, my'];
  const side = (score, row) => [
    ...spellings.map((text, at) => ({ ...row(text, at), score })),
    ...Array.from({ length: 20 }, (_, n) => ({ ...row(`term ${n}`, n + 7), score: 1 })),
  ];
  const judged = (row) => compareResults({ baseline: side(0, row), candidate: side(1, row) });
  expect(await judged((input, at) => ({ case: at, input }))).toMatchObject({
    verdict: 'not-shown',
    clusters: 21,
  });
  expect(await judged((text) => ({ case: text }))).toMatchObject({ verdict: 'adopt', clusters: 27 });
});

test('documents that share a question, and differ in their passage, are separate cases', async () => {
  const samples = (acc) =>
    lines(20, (doc_id) =>
      JSON.stringify({ doc_id, doc: { question: 'cause', premise: `p${doc_id}` }, resps: [['a']], acc }),
    );
  const { dir } = makeProject({ 'old.jsonl': samples(0), 'new.jsonl': samples(1) });
  expect(await compareResults({ dir, baseline: 'old.jsonl', candidate: 'new.jsonl' })).toMatchObject({
    clusters: 20,
  });
});

test('missing results cannot raise a rank', async () => {
  const result = await compareResults({
    baseline: rows(200, (n) => Number(n >= 19 && n < 119)),
    candidates: [
      rows(200, (n) => (n < 19 ? 1 : null)),
      rows(200, (n) => Number(n < 150)),
      rows(200, () => 1).slice(90),
    ],
  });
  expect(result.standings.map(({ variant, totals, holes }) => [variant, totals.score, holes])).toEqual([
    ['candidate 2', 150, 0],
    ['candidate 3', 110, 90],
    ['baseline', 100, 0],
    ['candidate 1', 19, 181],
  ]);
});

test('nor can accepting what has no label', async () => {
  const products = (head, cell) =>
    `query,id,${head}\n${lines(400, (n) => `term ${Math.floor(n / 10)},p${n % 10},${cell(n % 10)}`)}`;
  const accepting = (accepts) => products('decision', (at) => Number(accepts(at)));
  const { dir } = await recorded(
    products('label', (at) => (at < 4 ? 1 : at === 4 ? 0 : '')),
    {
      a: accepting((at) => at < 2),
      careful: accepting((at) => at < 3),
      greedy: accepting((at) => at !== 4),
    },
  );
  const { standings } = await compareMany({ dir, baseline: 'a', candidates: ['greedy', 'careful'] });
  expect(standings.map(({ variant, holes }) => [variant, holes])).toEqual([
    ['careful', 0],
    ['a', 0],
    ['greedy', 200],
  ]);
});

test('the published types say what is there', () => {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const { dir } = makeProject({
    'package.json': { type: 'module' },
    'tsconfig.json': {
      compilerOptions: { strict: true, module: 'nodenext', noEmit: true, skipLibCheck: true, types: [] },
    },
    'use.ts': `import { type Case, compare, compareFunctions, compareResults, type Scorer, type Verdict } from 'mihenk';

const cases: Case[] = [{ input: 'I was billed twice', expected: 'billing' }];
const short: Scorer = ({ output }) => output.length < 80;
const result = await compare({
  cases,
  baseline: (input) => input.toUpperCase(),
  candidate: { prompt: 'new.md', model: 'openai:gpt-5-mini' },
  scorers: { short, loud: ({ output }) => output.endsWith('!') },
});
const all: Verdict[] = [result, await compareResults({ baseline: 'a.csv', candidate: 'b.csv' })];
const totals: number[] = [result.baseline.short, result.candidate.misses, result.changes.loud?.difference ?? 0];
if (result.verdict === 'reject') result.reason satisfies 'worse' | 'slice-worse';

const doubled = await compareFunctions({ cases: [{ input: 1, expected: 2 }], baseline: (n) => n + 1, candidate: (n) => 2 * n });
doubled.baseline.mean satisfies number;
await compare({ cases: [{ input: { n: 1 } }], baseline: ({ n }) => [n], candidate: ({ n }) => [n], scorers: { one: ({ input, output }) => output[0] === input.n } });

// @ts-expect-error
result.baseline.anyTypo;
// @ts-expect-error
result.changes.shrot;
// @ts-expect-error
result.baseline.casesPassed satisfies number;
// @ts-expect-error
result.verdict === 'adopt' && result.reason === 'worse';
// @ts-expect-error
doubled.baseline.misses;
// @ts-expect-error
await compare({ cases, baseline: 'a', candidate: { promt: 'new.md' } });
// @ts-expect-error
await compare({ cases, baseline: (n: number) => n, candidate: 'b' });
`,
  });
  mkdirSync(`${dir}/node_modules`);
  symlinkSync(root, `${dir}/node_modules/mihenk`, 'junction');
  const { status, stdout } = spawnSync(
    process.execPath,
    [`${root}/node_modules/typescript/bin/tsc`, '-p', dir],
    { encoding: 'utf8' },
  );
  expect([status, stdout]).toEqual([0, '']);
});
