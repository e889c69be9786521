import { describe, expect, test } from 'vitest';
import { batchServer } from './batch-server.ts';
import { ask, failureOf, KEY, modelAt, modelGiving, REQUEST } from './provider-model.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

const callsFor = (size, settings = {}) =>
  Array.from({ length: size }, (_, n) => ({
    id: `call-${n}`,
    request: { ...REQUEST, prompt: `term ${n}`, ...settings },
  }));

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

describe.each(['openai', 'anthropic'])('%s', (provider) => {
  const { errors } = WIRE_FORMATS[provider];
  const open = async (answer = () => [1]) => {
    const server = await batchServer(provider, answer);
    return { server, batch: (await modelAt(provider, server.baseUrl)).batch };
  };

  test('a batch is submitted, polled and collected, with every kind of result', async () => {
    const answers = [
      [1, 2],
      { text: '{"acc', stop: 'truncated' },
      errors.tooLong,
      { expired: true },
      `I saw ${KEY}`,
    ];
    const { server, batch } = await open(({ serial }) => answers[serial]);
    const calls = callsFor(5);
    const [prepared] = await all(batch.prepare(calls));
    expect(server.batches).toHaveLength(0);

    const id = await prepared.submit();
    expect(await batch.poll(id)).toEqual({ ended: false, done: 0, total: 5 });
    await server.finish();
    expect(await batch.poll(id)).toEqual({ ended: true, done: 5, total: 5 });

    const results = await all(
      batch.collect(id, (callId) => calls.find((call) => call.id === callId).request),
    );
    expect(results.toSorted((a, b) => a.id.localeCompare(b.id))).toMatchObject([
      {
        id: 'call-0',
        reply: { status: 'complete', text: '{"accept":[1,2]}', batched: true, usage: { output: 10 } },
      },
      { id: 'call-1', reply: { status: 'truncated', batched: true } },
      { id: 'call-2', reply: { status: 'overflow' } },
      { id: 'call-3', error: { failure: 'passing' } },
      { id: 'call-4', reply: { text: 'I saw [hidden]' } },
    ]);
    expect(results.filter(({ reply }) => reply?.latency)).toEqual([]);

    await batch.discard(id);
    expect(provider === 'openai' ? server.files.size === 0 : server.batches[0].deleted).toBe(true);
  });

  test('a batch holds the very body of a live call', async () => {
    const schema = { type: 'object', properties: { accept: { type: 'array', items: { type: 'integer' } } } };
    const [call] = callsFor(1, { system: 'Be "brief".\n', schema, temperature: 0.3, maxTokens: 50 });
    const live = await modelGiving(provider, { text: 'ok' });
    await ask(live.model, call.request);
    const { server, batch } = await open();
    await (await all(batch.prepare([call])))[0].submit();
    expect(server.batches[0].requests[0].body).toEqual(live.received[0].body);
  });

  test('a batch whose id was lost is found among others of its size, and one never sent is not', async () => {
    const { server, batch } = await open();
    const prepare = async () => (await all(batch.prepare(callsFor(2))))[0];
    const [lost, unsent] = [await prepare(), await prepare()];
    server.loseNextId = true;
    expect(await failureOf(lost.submit())).toMatchObject({ failure: 'passing' });
    for (let others = 0; others < 4; others++) await (await prepare()).submit();

    const found = { state: 'found', id: 'batch_1' };
    expect(await batch.find(lost.ticket)).toEqual(provider === 'openai' ? found : { state: 'unsure' });
    await server.finish();
    expect(await batch.find(lost.ticket)).toEqual(found);
    expect(await batch.find(unsent.ticket)).toEqual({ state: 'absent' });
  });

  test('calls are split at the size limit', async () => {
    const { batch } = await open();
    const parts = [];
    // Each call is a little over 12 MB: 16 fit in OpenAI's 200 MB and 21 in Anthropic's 256 MB.
    for await (const { callIds } of batch.prepare(callsFor(23, { prompt: 'x'.repeat(12e6) })))
      parts.push(callIds.length);
    expect(parts).toEqual(provider === 'openai' ? [16, 7] : [21, 2]);
  });

  test('a refused submission fails as a live call does, and a dropped setting stops it sooner', async () => {
    const { server, batch } = await open();
    server.refuseNext = errors.outOfQuota;
    expect(await failureOf((await all(batch.prepare(callsFor(1))))[0].submit())).toMatchObject({
      failure: 'exhausted',
    });
    await expect(all(batch.prepare(callsFor(1, { options: { nonesuch: 1 } })))).rejects.toThrow(
      /options\.nonesuch/,
    );
  });
});

test('OpenAI takes 50,000 calls a batch', async () => {
  const { batch } = await modelAt('openai', (await batchServer('openai', () => [1])).baseUrl);
  expect((await all(batch.prepare(callsFor(50_001)))).map(({ ticket }) => ticket.size)).toEqual([50_000, 1]);
});
