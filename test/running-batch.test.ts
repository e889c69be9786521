import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { batchServer } from './batch-server.ts';
import { labelledProject, largeSet, upTo } from './labelled-project.ts';
import { listen } from './model-server.ts';
import { makeSet } from './project.ts';
import { refusal, totals } from './running-project.ts';

const MODELS = { openai: 'openai:gpt-4o-mini', anthropic: 'anthropic:claude-haiku-4-5' };
/** Each reply has ten output tokens, so it costs a tenth of a cent live. */
const price = { input: 0, output: 100 };
const KEYS = 'OPENAI_API_KEY=test-key\nANTHROPIC_API_KEY=test-key';

/**
 * A project behind a gate that passes batch requests to the batch server, and the rest to a live one.
 * `gate.before` and `gate.after` are told of each request, and drop it or its response by returning true.
 */
async function batchProject(provider, answer, { a = {}, files = {}, ...options } = {}) {
  const server = await batchServer(provider, answer);
  const gate = {};
  const address = await listen((incoming, response) => {
    const { method, url, headers } = incoming;
    if (gate.before?.(`${method} ${url}`)) return;
    const target = new URL(url, /batches|files/.test(url) ? server.baseUrl : project.baseUrl);
    const passed = request(target, { method, headers }, (reply) => {
      if (!gate.after?.(`${method} ${url}`)) reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(passed.on('error', () => response.destroy()));
  });
  const project = await labelledProject(answer, {
    ...options,
    a: { model: MODELS[provider], baseUrl: `${address}/v1`, price, ...a },
    files: { '.env': KEYS, ...files },
  });
  return { ...project, server, gate, sizes: () => server.batches.map(({ requests }) => requests.length) };
}

const RUN = ['run', 'a', '--batch'];

describe.each(Object.keys(MODELS))('%s', (provider) => {
  test('a batch is submitted once, left, and collected at half price by the same command', async () => {
    const { run, json, server, sizes, calls } = await batchProject(provider, () => [1, 3]);
    // 24 calls, each guessed at 18 output tokens.
    expect((await json(...RUN, '--dry-run')).cost).toBeCloseTo((24 * 18 * 1e-4) / 2, 6);
    const first = await run(...RUN);
    expect(first).toMatchObject({ code: 3, stdout: '' });
    expect(first.stderr).toMatch(/Submitted 24 calls .* as batch batch_1.\n.*run the same command later/);
    expect(await run(...RUN)).toMatchObject({ code: 3, stderr: expect.stringContaining('0 of 24 calls') });
    expect((await json(...RUN, '--dry-run')).calls).toBe(0);
    expect((await json('store', 'prune', '--ledger-only')).pendingBatches).toBe(1);
    await server.finish();
    const half = expect.closeTo(0.012, 6);
    expect(await json(...RUN)).toMatchObject({ calls: 24, misses: 8, spent: half, cost: half });
    expect(await json('run', 'a')).toMatchObject({ calls: 0, cost: half });
    expect({ sizes: sizes(), calls }).toEqual({ sizes: [24], calls: [] });
  });

  test('failed and expired calls are submitted again, and only they', async () => {
    let faults = [{ expired: true }, refusal(500, 'Broken', { type: 'api_error' })];
    const { run, json, server, sizes } = await batchProject(
      provider,
      ({ serial }) => faults[serial] ?? [1, 2],
    );
    server.instant = true;
    await run(...RUN);
    faults = [];
    expect((await run(...RUN)).stderr).toMatch(/no reply to 6 of 24 calls.*Submitted 6 calls/s);
    expect(await json(...RUN)).toMatchObject({ casesPassed: 8, calls: 6 });
    expect(sizes()).toEqual([24, 6]);
  });

  test.each([
    ['before the provider has the batch', 'before', /^POST .*batches$/],
    ["before the batch's id has arrived", 'after', /^POST .*batches$/],
    ['while collecting', 'after', /(content|results)$/],
    ['while deleting', 'after', /^DELETE/],
  ])('kill -9 %s submits nothing twice', async (_, moment, route) => {
    const { start, server, sizes, gate } = await batchProject(provider, () => [1, 2]);
    let command = start(RUN);
    gate[moment] = (line) => route.test(line) && delete gate[moment] && command.child.kill('SIGKILL');
    const codes = [(await command.done).code];
    while (codes.at(-1) !== 0 && codes.length < 5) {
      // The first look after the kill finds the batch still running.
      if (codes.length > 1) await server.finish();
      command = start(RUN);
      codes.push((await command.done).code);
    }
    expect(codes).toContain(null);
    expect((await command.done).stdout).toMatch(/cases passed +8\b/);
    expect(sizes()).toEqual([24]);
  });
});

test('a submission that is refused leaves nothing pending, and one that lost its answer is found', async () => {
  const { run, server, sizes } = await batchProject('openai', () => [1, 2]);
  server.refuseNext = refusal(429, 'No credit', { code: 'insufficient_quota' });
  expect(await run(...RUN)).toMatchObject({ code: 3, stderr: expect.stringContaining('No credit') });
  server.loseNextId = true;
  expect((await run(...RUN)).code).toBe(3);
  await server.finish();
  expect((await run(...RUN)).code).toBe(0);
  expect(sizes()).toEqual([24]);
});

test('a live command does not buy what a pending batch has bought, unless it is told to', async () => {
  const { run, json, server, calls } = await batchProject('openai', () => [1, 2]);
  await run(...RUN);
  const waiting = await run('run', 'a');
  expect(waiting.code).toBe(3);
  expect(waiting.stderr).toMatch(/already bought 24 calls.*--no-batch/s);
  const forced = await run('run', 'a', '--repeats', '1', '--no-batch');
  expect(forced).toMatchObject({ code: 0, stderr: expect.stringContaining('They are bought again') });
  expect(calls.length).toBe(8);
  await server.finish();
  expect((await json('run', 'a')).casesPassed).toBe(8);
  expect(calls.length).toBe(8);
});

test('all of a batch must fit the cost limit, at half price', async () => {
  const { run, sizes } = await batchProject('openai', () => [1, 2], { a: { maxTokens: 100 } });
  // 24 replies of at most 100 tokens cost at most 24 cents live.
  expect((await run(...RUN, '--max-cost', '0.11')).stderr).toContain('Stopped at the cost limit');
  expect(sizes()).toEqual([]);
  await run(...RUN, '--max-cost', '0.12');
  expect(sizes()).toEqual([24]);
});

test('--batch on a model with no batch API is an error', async () => {
  const { run, calls } = await labelledProject(() => [1, 2], { set: makeSet(2) });
  expect(await run(...RUN)).toMatchObject({ code: 2, stderr: expect.stringContaining('has no batch API') });
  expect(calls).toEqual([]);
});

test('a comparison through batches gives the verdict of a live one, and its gate is a second batch', async () => {
  const set = largeSet();
  const answer = ({ prompt, serial }) => upTo(prompt[0] === 'a' && serial < 15 ? 22 : 20);
  const policies = { format: 1, policies: Object.fromEntries(set.cases.map(({ query }) => [query, 'Any.'])) };
  const options = { set, a: { policies: 'lines.json' }, files: { 'lines.json': policies } };
  const { run, json, server, sizes } = await batchProject('openai', answer, options);
  const compare = ['compare', 'a', 'b', '--batch'];
  server.instant = true;
  expect([(await run(...compare)).code, (await run(...compare)).code]).toEqual([3, 3]);
  const batched = await json(...compare);
  expect(sizes()).toEqual([840, 840]);
  expect(batched.verdict).toBe('adopt');
  const live = await batchProject('openai', answer, options);
  expect(totals(batched)).toEqual(totals(await live.json('compare', 'a', 'b', '--repeats', '7')));
});

test('a batch over the limit on waiting tokens is followed by smaller ones, one at a time', async () => {
  const { run, server, sizes } = await batchProject('openai', () => [1, 2]);
  await run(...RUN);
  server.batches[0].failure = { code: 'token_limit_exceeded', message: 'Limit: 90,000 enqueued tokens.' };
  expect((await run(...RUN)).stderr).toMatch(/in smaller batches.*Left for a later batch: 12 calls/s);
  await run(...RUN);
  expect(sizes()).toEqual([24, 12]);
  server.instant = true;
  await server.finish();
  expect([(await run(...RUN)).code, (await run(...RUN)).code, sizes()]).toEqual([3, 0, [24, 12, 12]]);
});
