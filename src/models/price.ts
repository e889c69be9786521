import type { Usage } from './model.ts';
import { type ModelSettings, splitModel } from './settings.ts';

const HOSTED = ['openai', 'anthropic', 'google', 'azure', 'openrouter'];

/** What a call's tokens cost in US dollars. Undefined when the price is unknown, which is not zero. */
export async function findPrice(settings: ModelSettings): Promise<((usage: Usage) => number) | undefined> {
  if (settings.price) {
    const { input, output, cached = input } = settings.price;
    return (usage) =>
      ((usage.input - usage.cached) * input + usage.cached * cached + usage.output * output) / 1e6;
  }
  const { provider, name } = splitModel(settings.model);
  if (provider === 'builtin') return () => 0;
  if (!HOSTED.includes(provider)) return undefined;

  // The library answers from its bundled table; it would fetch only after `updatePrices`.
  const { calcPrice } = await import('@pydantic/genai-prices');
  const found = calcPrice({ input_tokens: 1, output_tokens: 1 }, name, { providerId: provider });
  if (!found || Object.keys(found.model_price).length === 0) return undefined;
  const { input_mtok: input, output_mtok: output, cache_read_mtok: cached = input } = found.model_price;
  if (input === undefined || output === undefined || cached === undefined) return undefined;

  // `calcPrice` searches the whole table each time, so its rates are applied here.
  return (usage) => {
    const rate = (price: typeof input) =>
      typeof price === 'number'
        ? price
        : (price.tiers.findLast(({ start }) => usage.input > start)?.price ?? price.base);
    const fresh = usage.input - usage.cached;
    return (fresh * rate(input) + usage.cached * rate(cached) + usage.output * rate(output)) / 1e6;
  };
}
