import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { sum } from './descriptive.ts';

/** Past this many table cells the t tail takes over. It takes a great many differences to get there. */
const EXACT_CELLS = 1e6;

/** One-sided p-values: the chance of a total this low, or this high, if every sign were a coin toss. */
export interface Tails {
  lower: number;
  higher: number;
}

/** The sign-flip test on paired differences. */
export function signFlip(given: readonly number[]): Tails {
  const differences = wholeNumbers(given);
  const sizes = differences.filter((difference) => difference !== 0).map(Math.abs);
  const total = sum(differences);
  const minority = (sum(sizes) - Math.abs(total)) / 2;
  if (sizes.length * minority > EXACT_CELLS) {
    const z = signFlipScore(differences);
    return { lower: tCdf(z, sizes.length - 1), higher: tCdf(-z, sizes.length - 1) };
  }
  // The distribution is symmetric, so the table of its shorter tail gives both.
  const chances = subsetSumChances(sizes, minority);
  const near = Math.min(1, sum(chances));
  const far = Math.min(1, 1 - near + (chances[minority] ?? 0));
  return total <= 0 ? { lower: near, higher: far } : { lower: far, higher: near };
}

/** The total in standard deviations of its sign-flip distribution; 0 when nothing differs. */
export function signFlipScore(differences: readonly number[]): number {
  const spread = Math.sqrt(sum(differences.map((difference) => difference ** 2)));
  return spread === 0 ? 0 : sum(differences) / spread;
}

/** For each sum up to `limit`, the chance that a random subset of `sizes` has it. */
function subsetSumChances(sizes: number[], limit: number): number[] {
  const chances = new Float64Array(limit + 1);
  chances[0] = 1;
  let reach = 0;
  for (const size of Float64Array.from(sizes).sort()) {
    reach = Math.min(limit, reach + size);
    for (let at = reach; at >= 0; at--) {
      chances[at] = ((chances[at] ?? 0) + (at >= size ? (chances[at - size] ?? 0) : 0)) / 2;
    }
  }
  return Array.from(chances);
}

/**
 * The exact count needs whole numbers, so fractions are rounded to three digits of the largest. That treats
 * a difference and its opposite alike, so the test stays valid.
 */
function wholeNumbers(differences: readonly number[]): readonly number[] {
  if (differences.every(Number.isInteger)) return differences;
  const largest = differences.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
  const unit = 10 ** (Math.floor(Math.log10(largest)) - 2);
  const sizes = differences.map((each) => Math.round(Math.abs(each) / unit));
  const divisor = sizes.reduce(greatestCommonDivisor);
  return sizes.map((size, at) => (Math.sign(differences[at] as number) * size) / divisor);
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
