import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { differenceOf, mean, sum } from './descriptive.ts';

const MOST_DEGREES = 1000;

/** Two independent samples of one thing. Each has at least two values. */
export type Samples = readonly [before: readonly number[], after: readonly number[]];

/** A sum of differences between means, and how uncertain it is. */
export interface SumEstimate {
  difference: number;
  variance: number;
  /** The degrees of freedom of a total variance that includes `variance`. */
  degrees: (total: number) => number;
}

/** Sums `after − before` over independent pairs of samples, with Welch and Satterthwaite's variance. */
export function welchSum(pairs: readonly Samples[]): SumEstimate {
  const differences = pairs.map(([before, after]) => differenceOf(mean(before), mean(after)));
  const difference = sum(differences);

  let variance = 0;
  let doubt = 0;
  for (const pair of pairs) {
    for (const sample of pair) {
      const part = varianceOfMean(sample);
      variance += part;
      doubt += part ** 2 / (sample.length - 1);
    }
  }
  return { difference, variance, degrees: (total) => (doubt === 0 ? MOST_DEGREES : total ** 2 / doubt) };
}

/** A sum of independent differences, with the variance that their own spread shows. */
export function sumAcross(differences: readonly number[]): SumEstimate {
  const { length } = differences;
  const difference = sum(differences);
  // One difference has no spread, so all of it is taken for noise.
  const variance = length > 1 ? length ** 2 * varianceOfMean(differences) : difference ** 2;
  return { difference, variance, degrees: () => length - 1 };
}

/** How far the truth may lie to one side, leaving a chance of `tail`, with a known variance added. */
export function halfWidth(estimate: SumEstimate, tail: number, addedVariance = 0): number {
  const total = estimate.variance + addedVariance;
  // Without the allowance, rounding can turn exactly 4 degrees into 3.
  const degrees = Math.floor(estimate.degrees(total) + 1e-9);
  return critical(tail, Math.max(1, Math.min(MOST_DEGREES, degrees))) * Math.sqrt(total);
}

/** The half-width for each standard deviation when the variance is known. */
export function leastHalfWidth(tail: number): number {
  return critical(tail, MOST_DEGREES);
}

function varianceOfMean(sample: readonly number[]): number {
  const centre = mean(sample);
  let squares = 0;
  for (const value of sample) squares += (value - centre) ** 2;
  return squares / (sample.length - 1) / sample.length;
}

const criticals = new Map<string, number>();

/** Student's t. It is found by iteration, and a comparison asks for the same few again and again. */
function critical(tail: number, degrees: number): number {
  const key = `${tail} ${degrees}`;
  if (!criticals.has(key)) criticals.set(key, tQuantile(1 - tail, degrees));
  return criticals.get(key) as number;
}
