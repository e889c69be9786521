import type { Usage } from '../models/model.ts';

/** Each step reads the input and the tokens made so far. */
export function comparisonsOf({ input, output }: Usage): number {
  return output * input + (output * (output - 1)) / 2;
}

export interface Projection {
  inputTokens: number;
  outputTokens: number;
  /** m·n + m(m + 1)/2: unlike a row's, this also counts each step's own token. */
  comparisons: number;
  /** The part of them that the output causes. */
  outputShare: number;
  /** US dollars a reply; null when the price is unknown. */
  cost: number | null;
}

/** What longer replies to the same prompts would take. */
export function project(inputTokens: number, rates: { input: number; output: number } | null): Projection[] {
  return [8, 32, 128, 512].map((outputTokens) => {
    const own = (outputTokens * (outputTokens + 1)) / 2;
    const comparisons = outputTokens * inputTokens + own;
    const cost = rates && inputTokens * rates.input + outputTokens * rates.output;
    return { inputTokens, outputTokens, comparisons, outputShare: own / comparisons, cost };
  });
}
