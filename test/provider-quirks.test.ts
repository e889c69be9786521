// What real providers do beyond the common contract. Every body here is written for the test.
import { createHmac, generateKeyPairSync, hash, verify } from 'node:crypto';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { costAt, findPrice } from '../src/models/price.ts';
import { listen } from './model-server.ts';
import { makeProject } from './project.ts';
import { ask, failureOf, modelAt, modelGiving, REQUEST, USAGE } from './provider-model.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

const error = (status, message, more) => ({ status, body: { error: { message, ...more } } });
const whole = (choice, usage) => ({
  status: 200,
  body: {
    choices: [{ index: 0, message: { content: 'ok' }, finish_reason: 'stop', ...choice }],
    usage: { prompt_tokens: 100, completion_tokens: 9, ...usage },
  },
});
const events =
  (...chunks) =>
  (response) =>
    response.end(chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join(''));
const delta = (content, finish_reason) => ({ choices: [{ index: 0, delta: { content }, finish_reason }] });
const tools = [
  { name: 'pick', parameters: { type: 'object', properties: { n: { type: 'integer', maximum: 7 } } } },
];

test.each([
  [
    'compatible',
    error(500, 'The output does not match the expected peg-native format'),
    { status: 'invalid' },
  ],
  [
    'ollama',
    { status: 500, body: { error: 'prediction aborted, token repeat limit reached' } },
    { status: 'invalid' },
  ],
  ['ollama', { status: 500, body: { error: "error parsing tool call: raw='{'" } }, { status: 'invalid' }],
  [
    'ollama',
    { status: 200, body: { message: { content: 'la la la' }, done: false } },
    { status: 'invalid', text: 'la la la' },
  ],
  [
    'compatible',
    error(400, 'No', { code: 'tool_use_failed', failed_generation: 'the prompt is too long' }),
    { status: 'invalid', text: 'the prompt is too long' },
  ],
  [
    'compatible',
    error(400, 'Failed to validate JSON', { code: 'json_validate_failed' }),
    { status: 'invalid' },
  ],
  [
    'compatible',
    error(400, 'No', { code: 'json_validate_failed', failed_generation: 'max completion tokens reached' }),
    { status: 'truncated' },
  ],
  [
    'openai',
    error(400, 'Stopped because max_tokens or model output limit was reached'),
    { status: 'truncated' },
  ],
  ['compatible', error(400, 'The total length of all messages is too long.'), { status: 'overflow' }],
  ['compatible', whole({ finish_reason: '' }), { status: 'complete', text: 'ok' }],
  ['compatible', whole({ finish_reason: '' }, { completion_tokens: 50 }), { status: 'truncated' }],
  [
    'openrouter',
    whole({ message: { tool_calls: [{ function: { name: 'pick' } }] } }),
    { toolCalls: [{ name: 'pick', input: {} }] },
  ],
  [
    'openrouter',
    whole({}, { cost: 0, is_byok: true, cost_details: { upstream_inference_cost: 0.5 } }),
    { cost: 0.5 },
  ],
  [
    'openrouter',
    whole({}, { cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 0.5 } }),
    { cost: 0.75 },
  ],
  [
    'openrouter',
    whole({}, { cost: 0.5, is_byok: false, cost_details: { upstream_inference_cost: 0.5 } }),
    { cost: 0.5 },
  ],
  [
    'openrouter',
    whole({}, { prompt_tokens_details: { cache_write_tokens: 80 } }),
    { usage: { input: 100, written: 80 } },
  ],
])('%s: %j', async (provider, reply, expected) => {
  expect(await ask((await modelGiving(provider, reply)).model, { maxTokens: 50, tools })).toMatchObject(
    expected,
  );
});

test.each([
  [
    'an error after "length"',
    [delta('a', 'length'), { ...delta(''), error: { code: 400, message: 'Token limit reached' } }],
    'truncated',
  ],
  [
    'usage and no stop reason',
    [delta('a'), { choices: [], usage: { prompt_tokens: 3, completion_tokens: 1 } }],
    'complete',
  ],
])('a stream that ends with %s', async (_, chunks, status) => {
  expect(
    await ask((await modelGiving('openrouter', events(...chunks))).model, {}, { stream: true }),
  ).toMatchObject({ status });
});

test('an Ollama stream that stops in a loop is the fault of the model', async () => {
  const looping = (response) =>
    response
      .writeHead(200, { 'content-type': 'application/x-ndjson' })
      .end('{"message":{"content":" la"},"done":false}\n'.repeat(31));
  expect(await ask((await modelGiving('ollama', looping)).model, {}, { stream: true })).toMatchObject({
    status: 'invalid',
  });
});

test('cache writes are priced', async () => {
  const usage = {
    input_tokens: 1e6,
    output_tokens: 0,
    cache_creation_input_tokens: 3e6,
    cache_creation: { ephemeral_1h_input_tokens: 1e6 },
  };
  const body = { type: 'message', content: [], stop_reason: 'end_turn', usage };
  const reply = await ask((await modelGiving('anthropic', { status: 200, body })).model);
  // A million fresh tokens at $1, two million written at $1.25, and one kept for an hour at $2.
  expect((await findPrice({ model: 'anthropic:claude-haiku-4-5' }))(reply.usage)).toBeCloseTo(5.5);
  expect(costAt({ input: 1, output: 0, cacheWrite: 3 }, { ...reply.usage, writtenForHour: 0 })).toBeCloseTo(
    10,
  );
});

test("Gemini is sent a schema's and a tool's constraints, and Ollama Cloud is sent no schema", async () => {
  const schema = { type: 'object', properties: { pattern: { type: 'string', pattern: '^a' } } };
  const { model, received } = await modelGiving('google', { text: '{}' });
  await ask(model, { schema, tools });
  const [
    {
      generationConfig,
      tools: [{ functionDeclarations }],
    },
  ] = received.map(({ body }) => body);
  expect(generationConfig).toEqual({ responseMimeType: 'application/json', responseJsonSchema: schema });
  expect(functionDeclarations).toEqual([
    { name: 'pick', description: '', parametersJsonSchema: tools[0].parameters },
  ]);
  const cloud = await modelAt('ollama', 'http://127.0.0.1:1', { name: 'gpt-oss:120b-cloud' });
  expect(await cloud.whyUnsupported({ ...REQUEST, schema })).toContain('"schema: none"');
  expect(await cloud.whyUnsupported(REQUEST)).toBeUndefined();
});

/** A server that notes each request, and answers with what `reply` makes of it. */
async function recording(reply) {
  const received = [];
  const address = await listen(async (request, response) => {
    const raw = await text(request);
    received.push({ url: request.url, headers: request.headers, raw, body: JSON.parse(raw) });
    const { status = 200, body } = reply(received.at(-1));
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  return { address, received };
}
const inFormat = (format) => ({
  body: WIRE_FORMATS[format].whole({ text: 'ok', stop: 'complete', usage: USAGE }),
});

describe("OpenAI's two APIs", () => {
  const response = (more) => ({
    body: {
      object: 'response',
      status: 'completed',
      output: [
        {
          type: 'message',
          role: 'assistant',
          id: 'm',
          content: [{ type: 'output_text', text: 'ok', annotations: [] }],
        },
      ],
      usage: { input_tokens: 3, output_tokens: 1 },
      ...more,
    },
  });
  const either = ({ url }) => (url.endsWith('/responses') ? response() : inFormat('openai'));
  const effort = (reasoningEffort) => ({ options: { reasoningEffort } });

  test.each([
    ['gpt-5.4', { tools }, '/chat/completions', {}],
    ['gpt-5.4', { tools, ...effort('low') }, '/responses', { store: false, reasoning: { effort: 'low' } }],
    ['gpt-5.6-terra', { tools }, '/responses', {}],
    ['gpt-5.6-terra', { tools, ...effort('none') }, '/chat/completions', {}],
    ['gpt-5.2', { tools, ...effort('high') }, '/chat/completions', {}],
    ['gpt-5-pro', { maxTokens: 99 }, '/responses', { max_output_tokens: 99 }],
    ['gpt-5.1-codex', {}, '/responses', {}],
    ['gpt-5.2', { temperature: 0.2 }, '/chat/completions', { temperature: 0.2 }],
    ['gpt-5.4-mini', { temperature: 0 }, '/chat/completions', { temperature: 0 }],
  ])('%s with %j', async (name, request, url, body) => {
    const { address, received } = await recording(either);
    expect(await ask(await modelAt('openai', address, { name }), request)).toMatchObject({
      status: 'complete',
      text: 'ok',
    });
    expect(received).toMatchObject([{ url, body }]);
  });

  test('commentary is no part of the answer', async () => {
    const [answer] = response().body.output;
    const { address } = await recording(() =>
      response({
        output: [
          { ...answer, phase: 'commentary' },
          { ...answer, phase: 'final_answer' },
        ],
      }),
    );
    expect((await ask(await modelAt('openai', address, { name: 'gpt-5-codex' }))).text).toBe('ok');
  });

  test('a deployment is sent on to Responses once, and a gateway without it back to Chat Completions', async () => {
    const azure = await recording((sent) =>
      sent.url.endsWith('/responses') ? response() : error(400, 'Please use /v1/responses instead.'),
    );
    const deployment = await modelAt('azure', azure.address, { name: 'prod' });
    for (const _ of [1, 2]) expect((await ask(deployment, { tools })).text).toBe('ok');
    expect(azure.received.map(({ url }) => url)).toEqual([
      '/openai/v1/chat/completions',
      '/openai/v1/responses',
      '/openai/v1/responses',
    ]);
    const gateway = await recording((sent) =>
      sent.url.endsWith('/responses') ? error(404, 'Not Found') : inFormat('openai'),
    );
    expect((await ask(await modelAt('openai', gateway.address, { name: 'gpt-5.6' }), { tools })).text).toBe(
      'ok',
    );
  });

  test('an unfinished response is never complete', async () => {
    const call = async (more) =>
      ask(await modelAt('openai', (await recording(() => response(more))).address, { name: 'o3-pro' }));
    for (const reason of ['max_output_tokens', 'reasoning_deadline_exceeded']) {
      expect(await call({ status: 'incomplete', incomplete_details: { reason } })).toMatchObject({
        status: 'truncated',
      });
    }
    expect(await failureOf(call({ status: 'cancelled' }))).toMatchObject({ failure: 'passing' });
  });
});

describe('Bedrock', () => {
  const converse = {
    body: {
      output: { message: { role: 'assistant', content: [{ text: 'ok' }] } },
      stopReason: 'end_turn',
      usage: { inputTokens: 3, outputTokens: 1, totalTokens: 4 },
    },
  };
  const open = (address, env) =>
    modelAt('bedrock', address, { name: 'us.amazon.nova-micro-v1:0', region: 'eu-west-1', env });

  /** Signature Version 4, step by step as AWS documents it. */
  function signatureOf({ url, headers, raw }, secret) {
    const [, scope, names] = /Credential=\w+\/(\S+), SignedHeaders=(\S+),/.exec(headers.authorization);
    const lines = names
      .split(';')
      .map((name) => `${name}:${headers[name]}\n`)
      .join('');
    const canonical = ['POST', url.replaceAll('%', '%25'), '', lines, names, hash('sha256', raw)].join('\n');
    const signed = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, hash('sha256', canonical)].join('\n');
    return [...scope.split('/'), signed]
      .reduce((key, part) => createHmac('sha256', key).update(part).digest(), `AWS4${secret}`)
      .toString('hex');
  }

  test('signs with keys from the environment or a profile, or sends an API key', async () => {
    const { address, received } = await recording(() => converse);
    const file = join(
      makeProject({ credentials: '[shop]\naws_access_key_id=MADEUPTWO\naws_secret_access_key=second' }).dir,
      'credentials',
    );
    for (const env of [
      { AWS_ACCESS_KEY_ID: 'MADEUPONE', AWS_SECRET_ACCESS_KEY: 'first', AWS_SESSION_TOKEN: 'session' },
      { AWS_PROFILE: 'shop', AWS_SHARED_CREDENTIALS_FILE: file, AWS_CONFIG_FILE: file },
      { AWS_BEARER_TOKEN_BEDROCK: 'made-up' },
    ]) {
      expect(await ask(await open(address, env), { maxTokens: 9 })).toMatchObject({
        status: 'complete',
        text: 'ok',
        usage: { input: 3 },
      });
    }
    const [first, second, third] = received;
    expect(first).toMatchObject({
      url: '/model/us.amazon.nova-micro-v1%3A0/converse',
      headers: { 'x-amz-security-token': 'session' },
      body: { inferenceConfig: { maxTokens: 9 } },
    });
    expect(first.headers.authorization).toMatch(
      new RegExp(`MADEUPONE/\\d{8}/eu-west-1/bedrock/.*Signature=${signatureOf(first, 'first')}$`),
    );
    expect(second.headers.authorization).toMatch(
      new RegExp(`MADEUPTWO/.*Signature=${signatureOf(second, 'second')}$`),
    );
    expect(third.headers.authorization).toBe('Bearer made-up');
  });

  test('a refusal names the credentials, and hides the token that it echoes', async () => {
    const { address } = await recording(({ headers }) => ({
      status: 403,
      body: { message: `Bad signature for ${headers['x-amz-security-token']}` },
    }));
    const model = await open(address, {
      AWS_ACCESS_KEY_ID: 'MADEUP',
      AWS_SECRET_ACCESS_KEY: 'first',
      AWS_SESSION_TOKEN: 'session',
    });
    expect((await failureOf(ask(model))).message).toMatch(/check your AWS credentials.*for \[hidden\]$/);
  });
});

test('Vertex serves Gemini and Claude to a service account', async () => {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const account = {
    type: 'service_account',
    client_email: 'made-up@example.com',
    private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
  };
  const env = {
    GOOGLE_APPLICATION_CREDENTIALS: join(makeProject({ 'key.json': account }).dir, 'key.json'),
    GOOGLE_CLOUD_PROJECT: 'shop',
  };
  const { address, received } = await recording(({ url }) =>
    inFormat(url.includes('claude') ? 'anthropic' : 'google'),
  );
  for (const name of ['gemini-2.5-flash', 'claude-haiku-4-5@20251001']) {
    expect(await ask(await modelAt('vertex', address, { name, env, region: 'us-east5' }))).toMatchObject({
      text: 'ok',
      usage: USAGE,
    });
  }
  const publishers = '/v1/projects/shop/locations/us-east5/publishers';
  expect(received.map(({ url }) => url)).toEqual([
    `${publishers}/google/models/gemini-2.5-flash:generateContent`,
    `${publishers}/anthropic/models/claude-haiku-4-5@20251001:rawPredict`,
  ]);
  expect([received[1].body.anthropic_version, received[1].body.model]).toEqual([
    'vertex-2023-10-16',
    undefined,
  ]);
  const [, signed, signature] = /^Bearer (.+)\.(.+)$/.exec(received[0].headers.authorization);
  expect(verify('sha256', Buffer.from(signed), publicKey, Buffer.from(signature, 'base64url'))).toBe(true);
});

test('a reply keeps a word that is also in the environment, and loses what looks like a key', async () => {
  const env = {
    PARTITION_KEY: 'subscription',
    SORT_KEY: 'customer_id_2024',
    TENANT: 'northwind-traders',
    OPENAI_API_KEY: 'placeholder',
    OTHER_TOKEN: 'ghp_a1B2c3D4e5F6g7',
  };
  const { model } = await modelGiving(
    'openai',
    { text: Object.values(env).join(' ') },
    { env, headers: { 'x-tenant': '$TENANT' } },
  );
  expect((await ask(model)).text).toBe(
    'subscription customer_id_2024 northwind-traders placeholder [hidden]',
  );
});
