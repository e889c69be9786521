import { expect, test } from 'vitest';
import { run as runJob } from '../dist/index.js';
import { labelledProject } from './labelled-project.ts';
import { makeSet } from './project.ts';
import { crowded } from './running-project.ts';
import { warmProject } from './warm-command.ts';

/** A reply of 1,000 tokens costs one cent. */
const price = { input: 0, output: 10 };
const lasting = (tokens) => ({ text: '[1,2]', usage: { prompt_tokens: 20, completion_tokens: tokens } });
const wide = { set: makeSet(100), settings: { concurrency: 64 } };

test('with an output limit the cost limit is never passed, however short the first replies are', async () => {
  let tokens = 0;
  const answer = crowded(() => {
    const length = tokens < 50 ? 10 : 1000;
    tokens += length;
    return lasting(length);
  }, 50);
  const { run, json, calls } = await labelledProject(answer, { ...wide, a: { price, maxTokens: 1000 } });
  const { code, stdout, stderr } = await run('run', 'a', '--repeats', '1', '--max-cost', '0.2');
  expect({ code, stdout }).toEqual({ code: 3, stdout: '' });
  expect(stderr).toContain('Stopped at the cost limit of $0.20, with $0.19 spent');
  expect(tokens).toBe(19_050);
  expect(Math.max(...answer.seen)).toBeGreaterThan(4);
  expect((await json('run', 'a', '--repeats', '1')).calls).toBe(100 - 24);
  expect(calls.length).toBe(100);
});

test('with no output limit, replies that turn a thousand times longer do not pass it either', async () => {
  let tokens = 0;
  const answer = crowded(() => {
    const length = tokens < 100 ? 10 : 10_000;
    tokens += length;
    return lasting(length);
  });
  const { run } = await labelledProject(answer, { ...wide, a: { price } });
  expect((await run('run', 'a', '--max-cost', '2')).code).toBe(3);
  expect(tokens).toBe(190_100);
});

test('a failed call whose tokens the server stated counts against the limit', async () => {
  const { run, calls } = await labelledProject(() => ({ ...lasting(1000), finish: 'error' }), {
    a: { price, maxTokens: 1000 },
  });
  expect((await run('run', 'a', '--max-cost', '0.05')).stderr).toContain('with $0.0500 spent');
  expect(calls.length).toBe(5);
});

test('a run that just fits is finished, and the default limit is five dollars', async () => {
  const { run, json, calls } = await labelledProject(() => lasting(25_000), { a: { price } });
  expect((await json('run', 'a', '--repeats', '1', '--max-cost', '2')).spent).toBeCloseTo(2);
  expect((await run('run', 'b')).stderr).toContain('cost limit of $5.00, with $5.00 spent');
  expect(calls.length).toBe(8 + 20);
  expect((await json('run', 'a', '--repeats', '1', '--max-cost', '0')).calls).toBe(0);
});

test('a system that reports its own cost is held to the limit', async () => {
  const { run, read } = warmProject({
    'golden.json': makeSet(20),
    'mihenk.yaml': { variants: { own: { module: 'own.mjs' } } },
    'own.mjs': `import { appendFileSync } from 'node:fs';
      export default async () => (appendFileSync('asked', '.'), { accept: [], cost: 0.3 });`,
  });
  expect((await run('run', 'own', '--max-cost', '1')).code).toBe(3);
  expect(read('asked')).toBe('...');
});

test('a hosted model with no price is held to the limit at a dear one, and a server that takes no key is not', async () => {
  const hosted = await labelledProject(() => lasting(10_000), {
    a: { model: 'azure:prod' },
    files: { '.env': 'AZURE_API_KEY=test' },
  });
  const stopped = await hosted.run('run', 'a');
  // Each reply counts as 75 cents.
  expect([stopped.code, hosted.calls.length]).toEqual([3, 6]);
  expect(stopped.stderr).toMatch(/Stopped at the cost limit of \$5.00.*\nThe price of azure:prod is unknown/);
  const { run, json } = await labelledProject(() => lasting(10_000));
  expect((await run('run', 'a', '--max-cost', '0')).code).toBe(2);
  expect(await json('run', 'a')).toMatchObject({ calls: 24, spent: null, cost: null });
});

test('very long replies pass the limit by one at the most', async () => {
  const { run, calls } = await labelledProject(
    crowded(() => lasting(100_000)),
    { a: { price } },
  );
  expect([(await run('run', 'a')).code, calls.length]).toEqual([3, 5]);
});

test('whoever is asked can raise the limit, and is asked once for all the calls that wait', async () => {
  const { dir } = await labelledProject(() => lasting(1000), { a: { price } });
  const questions = [];
  const confirmCost = async (question) => questions.push(question) > 0;
  const result = await runJob({ dir, variant: 'a', maxCost: 0.05, confirmCost });
  expect(result.spent).toBeCloseTo(0.24);
  expect(questions).toEqual([{ limit: 0.05, spent: expect.closeTo(0.05), wanted: 0.29 }]);
});
