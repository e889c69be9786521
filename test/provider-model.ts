import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createModel } from '../src/models/create-model.ts';
import { listen } from './model-server.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

export const KEY = 'sk-test-0123456789abcdef';
export const USAGE = { input: 30, cached: 10, reasoning: 5, output: 12 };
export const REQUEST = {
  input: { query: 'süt', candidates: [], policy: null },
  prompt: 'Which of these are süt?',
};

const NAMES = { openai: 'gpt-4.1-mini', anthropic: 'claude-haiku-4-5', google: 'gemini-2.5-flash' };

/** A provider's model, pointed at a server on loopback and closed after the test. */
export async function modelAt(
  provider,
  baseUrl,
  { name = NAMES[provider] ?? 'small', env, ...settings } = {},
) {
  const model = await createModel(
    { model: `${provider}:${name}`, baseUrl, ...(!env && { keyVariable: 'MY_CREDENTIAL' }), ...settings },
    { dir: '.', env: env ?? { MY_CREDENTIAL: KEY } },
  );
  onTestFinished(() => model.close());
  return model;
}

export function ask(model, request = {}, options = {}) {
  return model.call(
    { ...REQUEST, ...request },
    { signal: new AbortController().signal, stream: false, ...options },
  );
}

/** What a call fails with. */
export function failureOf(call) {
  return call.then(
    (reply) => Promise.reject(new Error(`The call gave a reply: ${JSON.stringify(reply)}`)),
    (error) => error,
  );
}

/**
 * A model whose server always gives `reply` in the provider's own format. `reply` may also be
 * `{ status, headers, body }`, or a function that writes the response itself.
 */
export async function modelGiving(provider, reply, settings = {}) {
  const format = WIRE_FORMATS[provider];
  const received = [];
  const address = await listen(async (request, response) => {
    const body = await json(request);
    received.push({ body, headers: request.headers, url: request.url });
    if (typeof reply === 'function') return reply(response);
    const type = { 'content-type': 'application/json' };
    if (reply.status)
      return response.writeHead(reply.status, { ...type, ...reply.headers }).end(JSON.stringify(reply.body));

    const whole = { text: '', stop: 'complete', usage: USAGE, ...reply };
    const streams = (body.stream || request.url.includes('alt=sse')) && !reply.unstreamed;
    if (!streams)
      return response.writeHead(200, reply.unstreamed ? {} : type).end(JSON.stringify(format.whole(whole)));
    const { output, ending } = format.stream(whole);
    response.writeHead(200, { 'content-type': format.streamType ?? 'text/event-stream' });
    response.write(output.join(''), () =>
      (reply.afterOutput ?? (() => response.end(ending.join(''))))(response, ending),
    );
  });
  const { path = '', ...rest } = settings;
  return { model: await modelAt(provider, address + path, rest), received };
}
