import { type Scale, weigh } from './scale.ts';
import type { PairedCase } from './trial.ts';

/** The cases that can tell the two variants apart. */
export function informative(cases: readonly PairedCase[]): PairedCase[] {
  return cases.filter((each) => !each.identical && pairCount(each) > 0);
}

/** The repeats that both sides of a case have. */
export function pairCount({ baseline, candidate }: PairedCase): number {
  return Math.min(baseline.length, candidate.length);
}

/** The repeats that the candidate has in every informative case; 0 when there is none. */
export function rounds(cases: readonly PairedCase[]): number {
  const counts = informative(cases).map((each) => each.candidate.length);
  return counts.reduce((a, b) => Math.min(a, b), counts[0] ?? 0);
}

/**
 * Each informative case's candidate total minus its baseline total, over the first `repeats`.
 * Both sides count the same repeats: with unequal ones, a case's sign is no longer a coin toss.
 */
export function caseDifferences(cases: readonly PairedCase[], scale: Scale, repeats?: number): number[] {
  return informative(cases).map((each) => caseDifference(each, scale, repeats));
}

export function caseDifference(paired: PairedCase, scale: Scale, repeats = Number.POSITIVE_INFINITY): number {
  let difference = 0;
  for (let repeat = 0; repeat < repeats; repeat++) {
    const before = paired.baseline[repeat];
    const after = paired.candidate[repeat];
    if (!before || !after) break;
    difference += weigh(after, scale) - weigh(before, scale);
  }
  return difference;
}
