import type { ModelRef } from '../models/model-ref.ts';
import type { Price } from '../models/price.ts';
import type { Call } from './call.ts';
import { guessUsage } from './call.ts';

/** What the calls that are not stored yet would take. Tokens are guessed from the text's length. */
export interface Estimate {
  calls: number;
  tokens: { input: number; output: number };
  /** US dollars; null when a price is unknown. */
  cost: number | null;
}

/** It opens no model, so it needs no key. */
export async function estimateOf(
  calls: Call[],
  priceOf: (modelRef: ModelRef) => Promise<Price | undefined> = (modelRef) => modelRef.price(),
): Promise<Estimate> {
  const prices = new Map<ModelRef, Price | undefined>();
  const estimate: Estimate = { calls: calls.length, tokens: { input: 0, output: 0 }, cost: 0 };
  for (const { modelRef, body } of calls) {
    if (!prices.has(modelRef)) prices.set(modelRef, await priceOf(modelRef));
    const price = prices.get(modelRef);
    const usage = guessUsage(body);
    estimate.tokens.input += usage.input;
    estimate.tokens.output += usage.output;
    estimate.cost = price && estimate.cost !== null ? estimate.cost + price(usage) : null;
  }
  return estimate;
}
