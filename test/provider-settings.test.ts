import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { describe, expect, test } from 'vitest';
import { fromLanguageModel } from '../src/models/language-model.ts';
import { listen, modelServer } from './model-server.ts';
import { makeProject, makeSet } from './project.ts';
import { ask, failureOf, KEY, modelAt, modelGiving, REQUEST, USAGE } from './provider-model.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

const schema = {
  type: 'object',
  properties: { accept: { type: 'array', items: { type: 'integer' } } },
  required: ['accept'],
  additionalProperties: false,
};
const tools = [{ name: 'pick', parameters: schema }];
const error = (status, message, more) => ({ status, body: { error: { message, ...more } } });

async function sent(provider, request, settings) {
  const { model, received } = await modelGiving(provider, { text: 'ok' }, settings);
  await ask(model, request);
  return received[0];
}

describe('what is sent', () => {
  const common = { temperature: 0, maxTokens: 2000, schema };
  const chat = { temperature: 0, max_tokens: 2000, response_format: { json_schema: { schema } } };

  test.each([
    ['openai', { seed: 7, topP: 0.5 }, '/chat/completions', { ...chat, seed: 7, top_p: 0.5, store: false }],
    [
      'openai',
      { tools, options: { toolChoice: 'pick' } },
      '/chat/completions',
      { tool_choice: { function: { name: 'pick' } } },
    ],
    ['azure', {}, '/openai/v1/chat/completions', chat],
    [
      'compatible',
      { topK: 0, options: { min_p: 0, a: { b: 1 } } },
      '/chat/completions',
      { ...chat, top_k: 0, min_p: 0, a: { b: 1 } },
    ],
    [
      'openrouter',
      { options: { provider: { order: ['a'] } } },
      '/api/v1/chat/completions',
      {
        provider: { order: ['a'], require_parameters: true, allow_fallbacks: false },
        plugins: [{ id: 'context-compression', enabled: false }],
      },
    ],
    [
      'anthropic',
      { topK: 5 },
      '/v1/messages',
      { temperature: 0, top_k: 5, max_tokens: 2000, output_config: { format: { schema } } },
    ],
    [
      'anthropic',
      { temperature: undefined, options: { thinking: { type: 'enabled', budgetTokens: 1500 } } },
      '/v1/messages',
      { max_tokens: 2000, thinking: { budget_tokens: 1500 } },
    ],
    [
      'google',
      { seed: 7, options: { thinkingConfig: { thinkingBudget: 0 } } },
      '/v1beta/models/gemini-2.5-flash:generateContent',
      {
        generationConfig: {
          temperature: 0,
          maxOutputTokens: 2000,
          seed: 7,
          thinkingConfig: { thinkingBudget: 0 },
          responseSchema: { required: ['accept'] },
        },
      },
    ],
    [
      'ollama',
      { seed: 7, options: { num_ctx: 8192, think: false } },
      '/api/chat',
      {
        format: schema,
        truncate: false,
        shift: false,
        think: false,
        options: { temperature: 0, num_predict: 2000, seed: 7, num_ctx: 8192 },
      },
    ],
  ])('%s with %j', async (provider, request, url, body) => {
    expect(await sent(provider, { ...common, ...request })).toMatchObject({ url, body });
  });

  test.each(Object.keys(WIRE_FORMATS))('%s gets the prompts exactly', async (provider) => {
    const prompt = 'Çay {#1} {{x}} M&M\'s 10\'lu "Mini" \\n\n__proto__ ';
    const { body } = await sent(provider, { prompt, system: 'Be a grocer.' });
    expect(WIRE_FORMATS[provider].promptOf(body)).toBe(prompt);
    expect(JSON.stringify(body)).toContain('"Be a grocer."');
  });

  test("a reasoning model gets OpenAI's newer limit, also behind an Azure deployment's name", async () => {
    const options = { reasoningEffort: 'low', forceReasoning: true };
    const { url, body } = await sent(
      'azure',
      { maxTokens: 9, options },
      { name: 'prod', apiVersion: '2024-10-21', path: '/openai/' },
    );
    expect(url).toBe('/openai/deployments/prod/chat/completions?api-version=2024-10-21');
    expect([body.max_completion_tokens, body.max_tokens, body.reasoning_effort]).toEqual([
      9,
      undefined,
      'low',
    ]);
  });
});

test.each([
  ['openai', 'gpt-5-mini', { temperature: 0.2 }, 'temperature is not supported'],
  ['openai', 'gpt-4.1', { topK: 5 }, 'topK is not supported'],
  [
    'openai',
    'gpt-5-mini',
    { options: { reasoning_effort: 'low' } },
    'options.reasoning_effort is not an option',
  ],
  ['openai', 'gpt-5-mini', { options: { reasoningEffort: 'lots' } }, 'options.reasoningEffort: Invalid'],
  ['openai', 'gpt-4.1', { options: { toolChoice: 'required' } }, 'needs tools'],
  ['anthropic', 'claude-opus-4-7', { temperature: 0 }, 'temperature is not supported'],
  ['anthropic', 'claude-haiku-4-5', { temperature: 1.5 }, 'exceeds'],
  ['anthropic', 'claude-haiku-4-5', { seed: 1 }, 'seed is not supported'],
  [
    'anthropic',
    'claude-haiku-4-5',
    { maxTokens: 500, options: { thinking: { type: 'enabled' } } },
    'above the budget',
  ],
  ['google', 'gemini-3.6-flash', { temperature: 0 }, 'ignores temperature'],
  [
    'google',
    'gemini-2.5-flash',
    { options: { thinkingConfig: { budget: 0 } } },
    'options.thinkingConfig.budget',
  ],
  ['openrouter', 'google/gemini-3.5-flash-lite', { topP: 0.5 }, 'ignores topP'],
  ['ollama', 'qwen3', { options: { numCtx: 8192 } }, 'options.numCtx'],
  ['compatible', 'qwen3', { options: { n: 2 } }, 'options.n'],
  ['compatible', 'qwen3', { options: { messages: 'x' } }, 'options.messages'],
])('%s:%s objects to %j without a key or a call', async (provider, name, request, words) => {
  const { model, received } = await modelGiving(provider, { text: 'ok' }, { name, env: {} });
  expect(await model.whyUnsupported(REQUEST)).toBeUndefined();
  expect(await model.whyUnsupported({ ...REQUEST, ...request })).toContain(words);
  expect(await failureOf(ask(model, request))).toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(words),
  });
  expect(received).toEqual([]);
});

describe('keys', () => {
  test('a missing key is named at the first call', async () => {
    const { model, received } = await modelGiving(
      'anthropic',
      { text: 'ok' },
      { env: { ANTHROPIC_API_KEY: '' } },
    );
    expect(await failureOf(ask(model))).toMatchObject({
      name: 'InputError',
      message: expect.stringContaining('ANTHROPIC_API_KEY'),
    });
    expect(received).toEqual([]);
  });

  test.each(['compatible', 'ollama'])("%s never gets another provider's key", async (provider) => {
    const { headers } = await sent(provider, {}, { env: { OPENAI_API_KEY: KEY, OLLAMA_API_KEY: KEY } });
    expect(JSON.stringify(headers)).not.toContain(KEY);
  });

  test.each(['openai', 'azure', 'anthropic', 'google'])(
    "%s sends the variant's own authorization, and no empty key beside it",
    async (provider) => {
      const { headers } = await sent(provider, {}, { env: {}, headers: { Authorization: 'Bearer mine' } });
      expect(headers).toMatchObject({ authorization: 'Bearer mine', 'user-agent': 'mihenk' });
      expect(Object.keys(headers).filter((name) => name.includes('key'))).toEqual([]);
    },
  );

  test('a key that the server echoes reaches no file and no output', async () => {
    let refusing = false;
    const server = await modelServer(({ headers: { authorization }, serial }) => {
      if (refusing) return error(401, `Bad key: ${authorization}`);
      if (serial === 0) return error(400, `prompt is too long for ${authorization}`);
      return { text: `{"accept": [1]} for ${authorization}`, model: authorization };
    });
    const a = { prompt: 'a.md', model: 'openai:gpt-4.1', baseUrl: server.baseUrl };
    const project = makeProject({
      'mihenk.yaml': { variants: { a, b: { ...a, temperature: 0 } } },
      'golden.json': makeSet(12),
      'a.md': '{{ query }} {% for c in candidates %}{{ c.n }}. {{ c.name }} {% endfor %}',
    });
    const run = (...args) => project.start(args, { OPENAI_API_KEY: KEY }).done;
    const compared = await run('compare', 'a', 'b', '--repeats', '2', '--json');
    refusing = true;
    const refused = await run('run', 'a', '--repeats', '9');
    expect([compared.code, refused.code]).toEqual([0, 2]);

    const files = readdirSync(project.dir, { recursive: true, withFileTypes: true }).filter((file) =>
      file.isFile(),
    );
    const written = files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join('');
    expect(written).toContain('for Bearer [hidden]');
    expect(written + JSON.stringify([compared, refused])).not.toContain(KEY);
  });

  test('a redirect is not followed', async () => {
    const other = await modelServer(() => 'ok');
    const { model } = await modelGiving('openai', {
      status: 307,
      headers: { location: `${other.baseUrl}/chat/completions` },
      body: {},
    });
    expect(await failureOf(ask(model))).toMatchObject({
      name: 'InputError',
      message: expect.stringContaining(other.baseUrl),
    });
    expect(other.calls).toEqual([]);
  });
});

describe('proxies', () => {
  const through = async (host, env) => {
    const proxied = [];
    const proxy = await listen((request, response) => {
      proxied.push(request.url);
      response.end(
        JSON.stringify(WIRE_FORMATS.openai.whole({ text: 'proxy', stop: 'complete', usage: USAGE })),
      );
    });
    const baseUrl = (await modelServer(() => 'direct')).baseUrl.replace('127.0.0.1', host);
    const model = await modelAt('compatible', baseUrl, { env: { HTTP_PROXY: proxy, ...env } });
    return ask(model, {}, { signal: AbortSignal.timeout(3000) }).then(
      ({ text }) => text,
      () => proxied,
    );
  };

  test('are used, except for this machine and NO_PROXY', async () => {
    expect(await through('127.0.0.2')).toBe('proxy');
    expect(await through('127.0.0.1')).toBe('direct');
    expect(await through('127.0.0.2', { NO_PROXY: '127.0.0.2' })).toEqual([]);
  });
});

describe("providers' own ways", () => {
  const whole = (message, more) => ({
    status: 200,
    body: { choices: [{ index: 0, message, finish_reason: 'stop' }], ...more },
  });

  test.each([
    ['openai', whole({ content: null, refusal: 'I cannot.' }), { status: 'refused' }],
    ['azure', error(400, 'The response was filtered', { code: 'content_filter' }), { status: 'refused' }],
    [
      'azure',
      whole(
        { content: 'ok' },
        { prompt_filter_results: [{ content_filter_results: { error: { code: 'x' } } }] },
      ),
      { status: 'complete' },
    ],
    ['openrouter', error(403, 'Moderated', { metadata: { flagged_input: 'x' } }), { status: 'refused' }],
    [
      'openrouter',
      whole({ content: 'ok' }, { usage: { prompt_tokens: 3, completion_tokens: 1, cost: 0.25 } }),
      { cost: 0.25 },
    ],
    [
      'google',
      { status: 200, body: { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } } },
      { status: 'refused' },
    ],
    ['google', { stop: 'MALFORMED_FUNCTION_CALL' }, { status: 'invalid' }],
    ['google', { stop: 'CONTINUATION' }, { status: 'truncated' }],
    ['anthropic', { stop: 'pause_turn' }, { status: 'truncated' }],
    ['anthropic', { stop: 'model_context_window_exceeded' }, { status: 'truncated' }],
    ['anthropic', { stop: 'schema_enforcement_failed' }, { status: 'invalid' }],
    ['compatible', { stop: 'repetition' }, { status: 'invalid' }],
    ['compatible', { stop: 'eos' }, { status: 'complete' }],
    ['compatible', { stop: 'truncated' }, { stopReason: 'length: the context was full after 12 tokens' }],
    ['compatible', whole({ content: 'ok' }), { status: 'complete', usage: undefined }],
    [
      'compatible',
      whole(
        {},
        {
          usage: {
            prompt_tokens: 3,
            completion_tokens: 1,
            total_tokens: 54,
            completion_tokens_details: { reasoning_tokens: 50 },
          },
        },
      ),
      { usage: { output: 51, reasoning: 50 } },
    ],
  ])('%s: %j', async (provider, reply, expected) => {
    const got = await ask((await modelGiving(provider, reply)).model, { maxTokens: 1000 });
    expect({ usage: undefined, ...got }).toMatchObject(expected);
  });

  test.each([
    ['compatible', { stop: 'abort' }, { failure: 'passing' }],
    [
      'compatible',
      error(400, "'response_format' of type 'json_schema' is not supported"),
      { message: expect.stringContaining('"schema: none"') },
    ],
    ['compatible', error(400, 'Something else'), { failure: 'final' }],
    ['compatible', { ...error(500, 'No'), headers: { 'x-should-retry': 'false' } }, { failure: 'final' }],
    ['compatible', { text: 'x'.repeat(9e6) }, { failure: 'final', message: expect.stringContaining('8 MB') }],
    ['openai', error(400, "Unsupported value: 'temperature' does not support 0.2"), { name: 'InputError' }],
    ['openai', error(429, 'Request too large for gpt-4.1 on tokens per min'), { failure: 'final' }],
    ['anthropic', error(529, 'Overloaded'), { failure: 'throttled' }],
    [
      'anthropic',
      error(400, 'Your credit balance is too low to access the Anthropic API.'),
      { failure: 'exhausted' },
    ],
    [
      'openrouter',
      { ...error(402, 'Budget is in flight'), headers: { 'retry-after': '1' } },
      { failure: 'throttled' },
    ],
    ['openrouter', error(200, 'Slow down', { code: 429 }), { failure: 'throttled' }],
    [
      'openrouter',
      {
        status: 200,
        body: {
          choices: [
            { message: { content: 'a' }, finish_reason: 'stop', error: { code: 502, message: 'Lost' } },
          ],
        },
      },
      { failure: 'passing' },
    ],
  ])('%s fails: %#', async (provider, reply, expected) => {
    expect(await failureOf(ask((await modelGiving(provider, reply)).model, { schema }))).toMatchObject(
      expected,
    );
  });
});

test('any AI SDK language model can be measured', async () => {
  const replies = {
    fine: [1],
    busy: { ...error(429, 'Wait'), headers: { 'retry-after': '2' } },
    long: WIRE_FORMATS.openai.errors.tooLong,
  };
  const server = await modelServer(({ prompt }) => replies[prompt]);
  const model = fromLanguageModel(createOpenAICompatible({ name: 'mine', baseURL: server.baseUrl })('small'));
  expect(await ask(model, { prompt: 'fine', options: { min_p: 0 } })).toMatchObject({
    status: 'complete',
    text: '{"accept":[1]}',
  });
  expect(server.calls[0].body.min_p).toBe(0);
  expect(await ask(model, { prompt: 'long' })).toMatchObject({ status: 'overflow' });
  expect(await failureOf(ask(model, { prompt: 'busy' }))).toMatchObject({
    failure: 'throttled',
    retryAfterMs: 2000,
  });
  expect(await failureOf(ask(model, { prompt: 'fine', topK: 3 }))).toMatchObject({ name: 'InputError' });
  expect(server.calls).toHaveLength(4);
});
