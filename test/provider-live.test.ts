import { describe, expect, test } from 'vitest';
import { splitModel } from '../src/models/settings.ts';
import { ask, modelAt } from './provider-model.ts';

// The provider contract against a real server with a context of at most 4,096 tokens. See docs/measurements.md.
const { MIHENK_CONTRACT_MODEL: model, MIHENK_CONTRACT_URL: baseUrl } = process.env;

describe.skipIf(!model || !baseUrl).each([false, true])('a real server, stream: %s', (stream) => {
  const call = async (request) => {
    const { provider, name } = splitModel(model);
    return ask(await modelAt(provider, baseUrl, { name }), { temperature: 0, ...request }, { stream });
  };

  test('complete', async () => {
    const reply = await call({ prompt: 'What is the capital of France?', maxTokens: 100 });
    expect(reply).toMatchObject({ status: 'complete', text: expect.stringContaining('Paris') });
    expect(reply.usage.input).toBeGreaterThan(7);
    expect(reply.latency.first < reply.latency.last).toBe(stream);
  });

  test('truncated', async () => {
    const reply = await call({ prompt: 'Write a long story about a lighthouse.', maxTokens: 5 });
    expect(reply).toMatchObject({ status: 'truncated', usage: { output: 5 } });
  });

  test('too long', async () => {
    const prompt = 'Is this whole milk, or a drink that only looks like it? '.repeat(620);
    expect(await call({ prompt, maxTokens: 5 })).toMatchObject({ status: 'overflow' });
  });

  test.skipIf(model?.startsWith('anthropic:'))('a schema is obeyed', async () => {
    const city = { type: 'string', enum: ['Paris', 'Rome'] };
    const schema = { type: 'object', properties: { city }, required: ['city'], additionalProperties: false };
    const { text } = await call({ prompt: 'What is the capital of France?', schema, maxTokens: 60 });
    expect(Object.keys(JSON.parse(text))).toEqual(['city']);
  });
});
