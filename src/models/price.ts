import { sum } from '../stats/descriptive.ts';
import type { Usage } from './model.ts';
import { type ModelSettings, splitModel } from './settings.ts';

/** US dollars for a call's tokens. */
export type Price = (usage: Usage) => number;

/** US dollars a million tokens. */
interface Rates {
  input: number;
  output: number;
  cached?: number;
  cacheWrite?: number;
  cacheWriteForHour?: number;
}

/** Each hosted provider's name in the price table. */
const HOSTED: Record<string, string> = {
  openai: 'openai',
  anthropic: 'anthropic',
  azure: 'azure',
  openrouter: 'openrouter',
  google: 'google',
  vertex: 'google',
  bedrock: 'aws',
};

/** What the cost limit assumes of a model that may bill and has no known price. Few models cost more. */
export const DEAR_RATES = { input: 15, output: 75 };

/** Unless they are given, cache writes cost what Anthropic and OpenAI charge for them. */
export function costAt(
  rates: Rates,
  { input, cached, written = 0, writtenForHour = 0, output }: Usage,
): number {
  const parts = [
    Math.max(0, input - cached - written) * rates.input,
    cached * (rates.cached ?? rates.input),
    (written - writtenForHour) * (rates.cacheWrite ?? 1.25 * rates.input),
    writtenForHour * (rates.cacheWriteForHour ?? 2 * rates.input),
    output * rates.output,
  ];
  return sum(parts) / 1e6;
}

/** A server that is sent no credential cannot tell whom to bill. */
export function mayBill({ model, baseUrl, keyVariable, headers }: ModelSettings): boolean {
  const { password, search } = new URL(baseUrl ?? 'http://localhost');
  return (
    Object.hasOwn(HOSTED, splitModel(model).provider) || Boolean(keyVariable || headers || password || search)
  );
}

/** Undefined when the price is unknown, which is not zero. */
export async function findPrice({ model, price }: ModelSettings): Promise<Price | undefined> {
  if (price) return (usage) => costAt(price, usage);
  const { provider, name } = splitModel(model);
  if (provider === 'builtin') return () => 0;
  if (!Object.hasOwn(HOSTED, provider)) return undefined;
  // The library answers from its bundled table; it would fetch only after `updatePrices`.
  const { calcPrice } = await import('@pydantic/genai-prices');
  const listed = calcPrice({ input_tokens: 1, output_tokens: 1 }, name, {
    providerId: HOSTED[provider],
  })?.model_price;
  if (listed?.input_mtok === undefined || listed.output_mtok === undefined) return undefined;
  // `calcPrice` searches the whole table each time, so its rates are applied here.
  return (usage) => {
    const [input = 0, output = 0, cached, cacheWrite, cacheWriteForHour] = (
      ['input', 'output', 'cache_read', 'cache_write', 'cache_write_1h'] as const
    ).map((kind) => {
      const rate = listed[`${kind}_mtok`];
      return typeof rate === 'object'
        ? (rate.tiers.findLast(({ start }) => usage.input > start)?.price ?? rate.base)
        : rate;
    });
    return costAt({ input, output, cached, cacheWrite, cacheWriteForHour }, usage);
  };
}
