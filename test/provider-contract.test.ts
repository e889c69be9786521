import { describe, expect, test } from 'vitest';
import { ask, failureOf, KEY, modelGiving, USAGE } from './provider-model.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

const TEXT = '{"accept": [1], "why": "süt 🥛"}';
const TOOL = {
  name: 'pick',
  parameters: { type: 'object', properties: { ids: { type: 'array', items: { type: 'integer' } } } },
};

describe.each(Object.keys(WIRE_FORMATS))('%s', (provider) => {
  const { errors, keyHeader, streamError } = WIRE_FORMATS[provider];
  const counted = (usage) => (provider === 'ollama' ? { ...usage, cached: 0, reasoning: 0 } : usage);

  describe.each([false, true])('stream: %s', (stream) => {
    const call = async (reply, request) =>
      ask((await modelGiving(provider, reply)).model, request, { stream });

    test('complete', async () => {
      const { model, received } = await modelGiving(provider, { text: TEXT });
      const reply = await ask(model, {}, { stream });
      expect(reply).toMatchObject({
        status: 'complete',
        text: TEXT,
        usage: counted(USAGE),
        version: 'version-1',
      });
      expect(Object.keys(reply.latency)).toEqual(stream ? ['first', 'last'] : ['last']);
      expect(received[0].headers[keyHeader]).toContain(KEY);
      expect(JSON.stringify(received[0].body)).not.toMatch(/temperature|top_?p|top_?k|seed|"n"/i);
    });

    test('a tool call', async () => {
      const toolCall = { name: 'pick', input: { ids: [1, 4] } };
      expect(await call({ toolCall }, { tools: [TOOL] })).toMatchObject({
        status: 'complete',
        toolCalls: [toolCall],
      });
    });

    test('truncated, even though the text parses', async () => {
      expect(await call({ text: TEXT, stop: 'truncated' })).toMatchObject({
        status: 'truncated',
        text: TEXT,
      });
    });

    test('empty after reasoning is truncated and billed', async () => {
      const usage = { input: 30, cached: 0, reasoning: 256, output: 256 };
      expect(await call({ stop: 'truncated', usage })).toMatchObject({
        status: 'truncated',
        text: '',
        usage: counted(usage),
      });
    });

    test.skipIf(provider === 'ollama')('refused', async () => {
      expect(await call({ stop: 'refused' })).toMatchObject({ status: 'refused' });
    });

    test('an unknown stop reason is invalid, and none is a failed call', async () => {
      expect(await call({ text: TEXT, stop: 'NOVEL' })).toMatchObject({
        status: 'invalid',
        stopReason: 'NOVEL',
      });
      expect(await failureOf(call({ text: TEXT, stop: null }))).toMatchObject({ failure: 'passing' });
    });

    test('too long', async () => {
      expect(await call(errors.tooLong)).toMatchObject({ status: 'overflow', text: '' });
    });

    test('2,050 tokens counted for a prompt of about 8,000', async () => {
      const prompt = 'Is this whole milk, or a drink that only looks like it? '.repeat(620);
      const counting = (input) => call({ text: TEXT, usage: { ...USAGE, input } }, { prompt });
      expect(await counting(2050)).toMatchObject({ status: 'overflow', usage: { input: 2050 } });
      expect(await counting(8060)).toMatchObject({ status: 'complete' });
    });

    test('rate-limited', async () => {
      expect(await failureOf(call(errors.rateLimited))).toMatchObject({
        failure: 'throttled',
        retryAfterMs: 2000,
      });
    });

    test('out of quota', async () => {
      expect(await failureOf(call(errors.outOfQuota))).toMatchObject({ failure: 'exhausted' });
    });

    test('a wrong key or model is an input error', async () => {
      const wrongKey = await failureOf(call(errors.wrongKey(KEY)));
      expect(wrongKey).toMatchObject({
        name: 'InputError',
        message: expect.stringContaining('MY_CREDENTIAL'),
      });
      expect(await failureOf(call(errors.wrongModel))).toMatchObject({
        name: 'InputError',
        message: expect.stringContaining("model's name"),
      });
    });

    test('an error inside a 200, a proxy page and a reset are tried again', async () => {
      const inside = await failureOf(call({ status: 200, body: { error: { message: 'Upstream failed' } } }));
      expect(inside).toMatchObject({
        failure: 'passing',
        message: expect.stringContaining('Upstream failed'),
      });
      const page = (response) =>
        response.writeHead(200, { 'content-type': 'text/html' }).end('<html>Log in</html>');
      expect(await failureOf(call(page))).toMatchObject({ failure: 'passing' });
      expect(await failureOf(call((response) => response.destroy()))).toMatchObject({ failure: 'passing' });
    });

    test('an echoed key is hidden', async () => {
      expect((await call({ text: `Your key is ${KEY}.` })).text).toBe('Your key is [hidden].');
      const long = { status: 500, body: { error: { message: `${'x'.repeat(850)} ${KEY} `.repeat(2) } } };
      for (const echo of [errors.wrongKey(KEY), long, (response) => response.end(`data: ${KEY}\n\n`)]) {
        const error = await failureOf(call(echo));
        expect(`${error.stack} ${error.cause}`).not.toContain(KEY.slice(0, 9));
      }
    });

    test('a stopped call ends with the reason for stopping', async () => {
      const stop = new AbortController();
      const { model } = await modelGiving(provider, () => stop.abort(new Error('Timed out')));
      expect(await failureOf(ask(model, {}, { stream, signal: stop.signal }))).toBe(stop.signal.reason);
    });
  });

  const streamed = async (reply) =>
    ask((await modelGiving(provider, { text: TEXT, ...reply })).model, {}, { stream: true });

  test.each([
    ['closed early', (response) => response.end()],
    ['reset', (response) => response.destroy()],
    ['ended by an error', (response) => response.end(streamError.join(''))],
    [
      'ended by an error and then as if all were well',
      (response, ending) => response.end([...streamError, ...ending].join('')),
    ],
  ])('a stream that is %s is a failed call', async (_, afterOutput) => {
    expect(await failureOf(streamed({ afterOutput }))).toMatchObject({
      name: 'CallError',
      failure: 'passing',
    });
  });

  test('a stream request answered with plain JSON is read, with one call and no time to first token', async () => {
    const { model, received } = await modelGiving(provider, { text: TEXT, unstreamed: true });
    const reply = await ask(model, {}, { stream: true });
    expect(reply).toMatchObject({ status: 'complete', text: TEXT, usage: counted(USAGE) });
    expect([received.length, reply.latency.first]).toEqual([1, undefined]);
  });
});
