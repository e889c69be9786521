import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { labelledProject } from './labelled-project.ts';
import { makeProject, makeSet } from './project.ts';
import { crowded, refusal, storedReplies } from './running-project.ts';

const withoutWarnings = (stderr) => stderr.replace(/^Warning: .*\n/gm, '');

test('Retry-After is waited for by every call, and stays out of the latency', async () => {
  const times = [];
  const { json } = await labelledProject(
    () =>
      times.push(Date.now()) === 1 ? refusal(429, 'Slow down', { headers: { 'retry-after': '2' } }) : [1, 2],
    { set: makeSet(2), settings: { concurrency: 1 } },
  );
  const result = await json('run', 'a', '--repeats', '1');
  expect(result).toMatchObject({ calls: 2, casesPassed: 2 });
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1990);
  // With the wait in it, the slower of the two would be over 2,000 ms.
  expect(result.latency.last.p95).toBeLessThan(1900);
});

test('concurrency halves after a 429 and then recovers', async () => {
  let count = 0;
  const answer = crowded(() => (++count <= 8 ? refusal(429, 'Slow down') : [1, 2]), 60);
  const { json } = await labelledProject(answer, { set: makeSet(100) });
  expect((await json('run', 'a', '--repeats', '1')).calls).toBe(100);
  expect(Math.max(...answer.seen.slice(8, 16))).toBeLessThanOrEqual(6);
  expect(Math.max(...answer.seen.slice(40))).toBe(8);
});

test.each([
  ['a wait of a day', refusal(429, 'Later', { headers: { 'retry-after': '86400' } }), '1,440 minutes'],
  ['an exhausted quota', refusal(429, 'No credit', { code: 'insufficient_quota' }), 'No credit'],
])('%s stops at once, keeps everything and says how to resume', async (_, refused, said) => {
  let allowed = 5;
  const { run, json, calls } = await labelledProject(() => (allowed-- > 0 ? [1, 2] : refused), {
    settings: { concurrency: 1 },
  });
  const { code, stdout, stderr } = await run('run', 'a');
  expect({ code, stdout, calls: calls.length }).toEqual({ code: 3, stdout: '', calls: 6 });
  expect(stderr).toContain(said);
  expect(stderr).toContain('5 of 24 calls arrived and are stored. Run the same command');
  allowed = 100;
  expect((await json('run', 'a')).calls).toBe(19);
});

test('two variants share one limit on tokens a minute', async () => {
  const times = [];
  const usage = { prompt_tokens: 90, completion_tokens: 10 };
  const { json } = await labelledProject(() => times.push(Date.now()) && { text: '[1,2]', usage }, {
    settings: { concurrency: 1, limits: { compatible: { tokensPerMinute: 30_000 } } },
  });
  await json('compare', 'a', 'b', '--repeats', '1');
  // 100 tokens take 200 ms. Sixteen calls span 3 s under one limiter, and 1.4 s under one each.
  expect(times.at(-1) - times[1]).toBeGreaterThan(2400);
});

test('a limit on requests holds however many calls may be in flight', async () => {
  const times = [];
  const { json } = await labelledProject(() => times.push(Date.now()) && [1, 2], {
    settings: { limits: { 'compatible:test': { requestsPerMinute: 300 } } },
  });
  const started = Date.now();
  await json('run', 'a', '--repeats', '2');
  expect(times.at(-1) - started).toBeGreaterThan(15 * 200);
});

test('a limit that matches no provider or model is an error', async () => {
  const { run, calls } = await labelledProject(() => [1, 2], {
    settings: { limits: { 'compatible:tset': { requestsPerMinute: 10 } } },
  });
  for (const command of [['run', 'a'], ['check']]) {
    const { code, stderr } = await run(...command);
    expect(code).toBe(2);
    expect(stderr).toMatch(/mihenk.yaml: limits.compatible:tset would limit nothing.*"compatible:test"/);
  }
  expect(calls).toEqual([]);
});

test.each([
  ['key', refusal(401, 'Incorrect API key'), 'Access was refused'],
  ['model name', refusal(404, 'The model does not exist'), "Check the model's name"],
])('a wrong %s is one error at once', async (_, refused, said) => {
  const { run, calls } = await labelledProject(() => refused, { set: makeSet(50) });
  const { code, stderr } = await run('run', 'a');
  expect(code).toBe(2);
  expect(withoutWarnings(stderr).trim().split('\n')).toEqual([expect.stringContaining(said)]);
  expect(calls.length).toBeLessThanOrEqual(8);
});

test('a server that is down gives one message', async () => {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  await new Promise((resolve) => server.close(resolve));
  const { run } = await labelledProject(() => [], { set: makeSet(500), a: { baseUrl } });
  const { code, stderr } = await run('run', 'a');
  expect(code).toBe(3);
  expect(withoutWarnings(stderr)).toMatch(/^mihenk: No server is listening at \S+\.\nIncomplete.*\n$/);
});

test('a model that fails every call stops the command, even while the other side is well', async () => {
  const { run, calls } = await labelledProject(
    ({ side }) => (side === 'b' ? refusal(500, 'Broken') : [1, 2]),
    {
      set: makeSet(200),
      b: { model: 'compatible:other' },
      settings: { retries: 0 },
    },
  );
  expect((await run('compare', 'a', 'b')).code).toBe(3);
  expect(calls.length).toBeLessThan(60);
});

test('a prompt that the server cut is an overflow, until the server has a larger context', async () => {
  let context = 2050;
  const { json, calls } = await labelledProject(
    () => ({ text: '[1,2]', usage: { prompt_tokens: context, completion_tokens: 5 } }),
    { files: { 'a.md': `${'Judge each product with care. '.repeat(1350)}{{ query }}` } },
  );
  const run = () => json('run', 'a', '--repeats', '1');
  expect(await run()).toMatchObject({ unusable: { overflow: 8 }, casesPassed: 0, calls: 8 });
  expect(await run()).toMatchObject({ unusable: { overflow: 8 }, calls: 0 });
  expect(calls.length).toBe(9);
  context = 8100;
  expect(await run()).toMatchObject({ unusable: { overflow: 0 }, casesPassed: 8, calls: 8 });
  expect((await run()).calls).toBe(0);
  expect(calls.length).toBe(17);
});

test('a reply that filled the context is not replaced by a luckier one', async () => {
  let reply = { text: '[1,', finish: 'length', usage: { prompt_tokens: 30, completion_tokens: 40 } };
  const { json } = await labelledProject(() => reply, { a: { maxTokens: 200 } });
  const truncated = async () => (await json('run', 'a', '--repeats', '1')).unusable.truncated;
  expect(await truncated()).toBe(8);
  reply = { text: '[1,2]', usage: { prompt_tokens: 30, completion_tokens: 5 } };
  expect(await truncated()).toBe(8);
  reply = { text: '[1,2]', usage: { prompt_tokens: 30, completion_tokens: 90 } };
  expect(await truncated()).toBe(0);
});

test('a temperature that the provider would drop is an error before any call', async () => {
  const { start, calls } = await labelledProject(() => [1, 2], {
    a: { model: 'openai:gpt-5-mini', temperature: 0.2 },
  });
  const { code, stderr } = await start(['run', 'a'], { OPENAI_API_KEY: 'test-key' }).done;
  expect({ code, calls }).toEqual({ code: 2, calls: [] });
  expect(stderr).toMatch(/"a" cannot run as written.*temperature/);
});

test('a model that goes back to an earlier version is not bought again and again', async () => {
  let model = 'january';
  const { json, run } = await labelledProject(({ serial }) =>
    model === 'june' && serial > 3 ? refusal(400, 'No') : { model, text: '[1,2]' },
  );
  await json('run', 'a', '--repeats', '1');
  model = 'june';
  expect((await run('run', 'a', '--repeats', '2')).code).toBe(3);
  model = 'january';
  await json('run', 'a', '--repeats', '1');
  expect((await json('run', 'a', '--repeats', '1')).calls).toBe(0);
});

const SYSTEM = `import { appendFileSync, existsSync } from 'node:fs';
export default ({ query, candidates }) => {
  if (query === 'term 3' && existsSync('broken')) throw new Error('accepted ' + candidates[0].name);
  appendFileSync('asked', '.');
  return { accept: [candidates[0].id] };
};`;

test('code that can change unseen resumes an unfinished command and is asked afresh after a finished one', async () => {
  const { run, json, read, dir } = makeProject({
    'golden.json': makeSet(8),
    'mihenk.yaml': { variants: { own: { module: 'own.mjs' } } },
    'own.mjs': SYSTEM,
    broken: '',
  });
  const command = ['run', 'own', '--repeats', '1'];
  expect(await run(...command)).toMatchObject({ code: 3, stderr: expect.stringContaining('product 3-1') });
  rmSync(`${dir}/broken`);
  expect((await json(...command, '--dry-run')).calls).toBe(1);
  expect((await run(...command)).stderr).toContain('Going on with 7 results');
  expect(read('asked').length).toBe(8);
  expect((await json(...command)).calls).toBe(8);
  expect((await json('store', 'prune')).removed.replies).toBe(16);
  expect(storedReplies(dir)).toBe(0);
});

test("an error on a holdout case shows nothing of it, from the user's code or from a server", async () => {
  const { run } = await labelledProject(
    ({ serial, prompt, side }) =>
      serial === 3 ? refusal(side === 'a' ? 400 : 403, `I would accept 1 of ${prompt}`) : [1, 2],
    {
      set: makeSet(8, { standing: (serial) => ([3, 4].includes(serial) ? 'holdout' : 'train') }),
      settings: { variants: { own: { module: 'own.mjs' } } },
      files: { 'own.mjs': SYSTEM, broken: '' },
    },
  );
  for (const [variant, exit, said] of [
    ['own', 3, 'A call ended in an error'],
    ['a', 3, 'compatible:test answered 400'],
    ['b', 2, 'Access was refused'],
  ]) {
    const { code, stdout, stderr } = await run('holdout', 'gap', variant);
    expect(code).toBe(exit);
    expect(stderr).toContain(`${said}. The details are kept back`);
    expect(stdout + stderr).not.toMatch(/accept|term 3|product/);
  }
});

test('calls that were retried are shown for their variant, with the cause, also after a resumed command', async () => {
  const failed = new Set();
  const { run, json, read } = await labelledProject(
    ({ side, serial }) =>
      side === 'b' && serial < 3 && failed.size < failed.add(serial).size
        ? refusal(500, `Odd fault req_${serial}a1b2c3d4e5f6`)
        : [1, 2],
    { settings: { retries: 0 } },
  );
  const command = ['compare', 'a', 'b', '--repeats', '1'];
  expect((await run(...command)).code).toBe(3);
  const { baseline, candidate } = await json(...command);
  expect([baseline.retried, candidate.retried]).toEqual([
    undefined,
    { calls: 3, of: 8, reasons: [{ calls: 3, reason: 'compatible:test answered 500: Odd fault …' }] },
  ]);
  await json('report', 'r.md');
  expect(read('r.md')).toMatch(
    /3 of the 8 calls of b were retried: 3 after .*Odd fault.*its figures are too good/,
  );
});
