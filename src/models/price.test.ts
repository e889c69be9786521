import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { findPrice } from './price.ts';

const usage = { input: 3_000_000, cached: 1_000_000, reasoning: 100, output: 500_000 };

test("the user's price wins, and cached tokens cost the input price unless it says otherwise", async () => {
  const price = { input: 2, output: 10 };
  expect((await findPrice({ model: 'openai:gpt-4o', price }))(usage)).toBe(6 + 5);
  expect((await findPrice({ model: 'ollama:x', price: { ...price, cached: 0.5 } }))(usage)).toBe(4 + 0.5 + 5);
});

test.each([
  'openai:gpt-5-mini',
  'anthropic:claude-sonnet-4-5',
  'google:gemini-2.5-pro',
  'azure:gpt-4o',
  'openrouter:openai/gpt-4o',
])("%s costs what the price library says, on both sides of a long prompt's tier", async (model) => {
  const [providerId, name] = model.split(':');
  const price = await findPrice({ model });
  for (const input of [1000, 200_000, 200_001, 900_000]) {
    const { total_price } = calcPrice(
      { input_tokens: input, cache_read_tokens: 400, output_tokens: 700 },
      name,
      { providerId },
    );
    expect(price({ input, cached: 400, reasoning: 0, output: 700 })).toBeCloseTo(total_price, 10);
  }
});

test('an unknown price is not zero', async () => {
  for (const model of ['openai:nonesuch', 'compatible:gpt-4o', 'ollama:llama3'])
    expect(await findPrice({ model })).toBeUndefined();
  expect((await findPrice({ model: 'builtin:keywords' }))(usage)).toBe(0);
});
