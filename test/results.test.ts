// The files in results/ are what promptfoo 0.126, Inspect 0.3 and lm-evaluation-harness 0.4 wrote for made-up sums, cut down.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { compareFunctions, compareResults } from '../src/index.ts';
import { makeProject } from './project.ts';

const dir = resolve('test/results');
const rows = (scores, more = (_at) => ({})) => scores.map((score, at) => ({ case: at, score, ...more(at) }));
const ones = (right, all) => Array.from({ length: all }, (_, at) => Number(at < right));
const csv = (scores) =>
  `case,score,output\n${scores.map((score, at) => `q${at},${score ?? ''},said ${score}`).join('\n')}`;

test('promptfoo: a failed call and a check that threw are holes, and repeats are repeats', async () => {
  const result = await compareResults({ dir, baseline: 'promptfoo.json' });
  expect(result).toMatchObject({
    baseline: { variant: 'openai:chat:old', cases: 6, repeats: 2, mean: 2.5 / 6 },
    candidate: { variant: 'openai:chat:new', mean: 5 / 6 },
    paired: { cases: 6, of: 8, failed: { baseline: 2, candidate: 4 } },
  });
  expect(result.slices.map(({ name }) => name).sort()).toEqual(['size: large', 'size: small']);
  expect(
    await compareResults({ dir, baseline: 'promptfoo.json#new', candidate: 'promptfoo.json#1' }),
  ).toMatchObject({ candidate: { mean: 2.5 / 6 } });
});

test('Inspect, in either form, and lm-evaluation-harness', async () => {
  expect(
    await compareResults({ dir, baseline: 'inspect-old.eval', candidate: 'inspect-new.json' }),
  ).toMatchObject({
    baseline: { repeats: 2, mean: 4.5 / 7 },
    candidate: { mean: 6 / 7 },
    paired: { cases: 7, of: 8, failed: { baseline: 0, candidate: 2 } },
  });
  expect(
    await compareResults({ dir, baseline: 'lm-eval-old.jsonl', candidate: 'lm-eval-new.jsonl' }),
  ).toMatchObject({
    baseline: { cases: 8, mean: 5 / 8 },
    candidate: { mean: 6 / 8 },
    warnings: [expect.stringContaining('1 reply is empty')],
  });
});

test('the order of rows changes nothing, and turning the scale round turns the change', async () => {
  const scores = fc.array(fc.integer({ min: 0, max: 10 }), { minLength: 12, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(scores, scores, async (a, b) => {
      const plain = await compareResults({ baseline: rows(a), candidate: rows(b) });
      const turned = await compareResults({
        baseline: rows(b),
        candidate: rows(a).reverse(),
        lowerIsBetter: true,
      });
      expect([turned.verdict, turned.changes.score.p]).toEqual([plain.verdict, plain.changes.score.p]);
      expect(plain.changes.score.difference).toBeCloseTo(12 * (plain.candidate.mean - plain.baseline.mean));
    }),
    { numRuns: 40 },
  );
});

test('a verdict stands on missing results only if it holds whichever way they fall', async () => {
  const judged = (candidate, more = {}) =>
    compareResults({ baseline: rows(ones(50, 100)), candidate, ...more });
  const withHoles = (right, holes) => rows(ones(right, 100).map((score, at) => (at < holes ? null : score)));
  expect((await judged(withHoles(80, 3))).verdict).toBe('adopt');
  expect((await judged(withHoles(20, 3))).verdict).toBe('reject');
  expect(await judged(withHoles(60, 8))).toMatchObject({ verdict: 'not-shown', reason: 'missing-results' });
  // It leaves out the cases that it would fail.
  expect((await judged(rows(ones(60, 100)).slice(20))).reason).toBe('missing-results');
  for (const require of ['no-harm', 'not-worse'])
    expect((await judged(withHoles(50, 30), { require })).met).toBe(false);
});

test('slices, clusters and costs count as in a live comparison', async () => {
  const baseline = rows(ones(20, 100), (at) => ({ slice: at < 20 ? 'fraud' : 'other', cost: 2 }));
  const candidate = rows(
    ones(20, 100).map((score) => 1 - score),
    (at) => ({ slice: at < 20 ? 'fraud' : 'other' }),
  );
  expect(await compareResults({ baseline, candidate })).toMatchObject({
    verdict: 'trade-off',
    reason: 'slice-worse',
  });
  expect((await compareResults({ baseline, candidate, waive: ['fraud'] })).verdict).toBe('adopt');
  const inFour = (right) => rows(ones(right, 100), (at) => ({ cluster: String(at % 4) }));
  expect((await compareResults({ baseline: inFour(20), candidate: inFour(80) })).verdict).toBe('not-shown');
  expect(
    (await compareResults({ baseline, candidate: rows(ones(20, 100), () => ({ cost: 1 })), for: 'cost' }))
      .reason,
  ).toBe('cheaper');
});

test('the cases that it asks for would show the gain that was seen', async () => {
  const sides = (times) => ({
    baseline: rows(
      Array(times)
        .fill([...ones(4, 12), ...ones(40, 88)])
        .flat(),
    ),
    candidate: rows(
      Array(times)
        .fill([...ones(4, 12).map((score) => 1 - score), ...ones(40, 88)])
        .flat(),
    ),
  });
  const { reach } = (await compareResults(sides(1))).paired;
  expect(reach).toMatchObject({ aim: 0.04, change: expect.closeTo(0.097, 2) });
  expect((await compareResults(sides(Math.ceil(reach.cases / 100)))).verdict).toBe('adopt');
});

test('the command needs no project, writes none, gates, and reports the worst case first', async () => {
  const project = makeProject({ 'old.csv': csv(ones(40, 50)), 'new.csv': csv(ones(20, 50)) });
  const { code, stdout } = await project.run(
    'compare',
    'old.csv',
    'new.csv',
    '--require',
    'no-harm',
    '--report',
    'out.md',
  );
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^HARM FOUND.*\n.*50 of 50 cases paired/)]);
  expect(project.read('out.md')).toMatch(/q20.*said 1 → said 0/);
  expect(readdirSync(project.dir).sort()).toEqual(['new.csv', 'old.csv', 'out.md']);
});

test('files that cannot be judged are refused with the cause', async () => {
  const huge = Buffer.from(zipSync({ 'header.json': strToU8('{}') }));
  huge.writeUInt32LE(3e9, huge.indexOf('PK\x01\x02', 0, 'latin1') + 24);
  const { dir } = makeProject({
    'a.csv': 'case,input,score\n1,tea,1\n2,rice,0',
    'other.csv': 'case,input,score\n1,salt,1\n2,oil,0',
    'word.csv': 'case,score\n1,good',
    'comma.csv': 'case;score\n1;1,200',
    'cut.json': readFileSync('test/results/promptfoo.json').subarray(0, 900),
    'huge.eval': huge,
  });
  const causes = {
    'other.csv': 'not the same test',
    'word.csv': 'word.csv:2: the score "good"',
    'cut.json': 'cut short',
    'comma.csv': 'could be 1.2 or 1200',
    'huge.eval': 'more than the limit',
  };
  for (const [candidate, cause] of Object.entries(causes))
    await expect(compareResults({ dir, baseline: 'a.csv', candidate })).rejects.toThrow(cause);
});

test('two functions are compared on inline cases, and a lost call is no wrong answer', async () => {
  const cases = Array.from({ length: 40 }, (_, input) => ({ input, expected: { double: 2 * input } }));
  const result = await compareFunctions({
    cases,
    baseline: (n) => ({ double: n < 20 ? 2 * n : n }),
    candidate: async (n) =>
      n === 39
        ? Promise.reject(Object.assign(new Error('down'), { status: 503 }))
        : JSON.stringify({ double: 2 * n }),
    require: 'adopt',
  });
  expect(result).toMatchObject({ met: true, candidate: { mean: 1 }, paired: { failed: { candidate: 1 } } });
});

test.each([[[]], [['--no-experimental-require-module']]])(
  'require loads the library, with the flags %j',
  (flags) => {
    const script =
      "require('mihenk').compareResults({ baseline: 'test/results/promptfoo.json' }).then(({ paired }) => console.log(paired.cases))";
    expect(execFileSync(process.execPath, [...flags, '-e', script], { encoding: 'utf8' })).toMatch(/6/);
  },
);

test('what a file leaves out, or one wild score, cannot flatter a side', async () => {
  const runs = (scoresOf) =>
    ones(0, 60).flatMap((_, at) => scoresOf(at).map((score) => ({ case: at, score })));
  const trimmed = await compareResults({
    baseline: runs(() => [1, 0, 0]),
    candidate: runs((at) => (at < 40 ? [1] : [1, 0, 0])),
  });
  expect(trimmed).toMatchObject({
    reason: 'missing-results',
    paired: { failed: { baseline: 0, candidate: 80 } },
  });
  const holed = (holes, more) =>
    compareResults({
      baseline: rows(ones(50, 100)),
      candidate: rows(ones(50, 100).map((score, at) => (at < holes || at >= 100 - holes ? null : score))),
      ...more,
    });
  expect(await holed(1, { require: 'not-worse' })).toMatchObject({ met: true, gate: 'could-not-tell' });
  expect((await holed(20, {})).reason).toBe('missing-results');
  const wild = (right) => rows([5000, ...ones(right, 99)]);
  expect((await compareResults({ baseline: wild(90), candidate: wild(10), require: 'no-harm' })).met).toBe(
    false,
  );
  expect((await compareResults({ baseline: rows([-2, -1]), candidate: rows([-1, 1]) })).baseline.score).toBe(
    -3,
  );
  const sets = await compareFunctions({
    cases: [{ input: 1, expected: new Set([1]) }],
    baseline: () => new Set([1]),
    candidate: () => new Set([2]),
  });
  expect([sets.baseline.mean, sets.candidate.mean]).toEqual([1, 0]);
});

test('a loss of lm-evaluation-harness is turned round, and a score on some cases is judged on those', async () => {
  const samples = (wer) =>
    ones(0, 20)
      .map((_, doc_id) =>
        JSON.stringify({
          doc_id,
          doc: { question: `q${doc_id}` },
          resps: [['a']],
          ...(doc_id < 10 ? { wer } : { acc: 1 }),
        }),
      )
      .join('\n');
  const { dir } = makeProject({
    'old.jsonl': samples(0.1),
    'new.jsonl': samples(0.9),
    'results_1.json': '{"higher_is_better":{"asr":{"wer":false}}}',
  });
  expect(await compareResults({ dir, baseline: 'old.jsonl', candidate: 'new.jsonl' })).toMatchObject({
    verdict: 'reject',
    paired: { cases: 10, of: 10 },
  });
});
