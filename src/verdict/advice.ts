import { signFlipScore } from '../stats/sign-flip.ts';
import { estimateHarm, unseenVariance } from './harm.ts';
import { strictness } from './looks.ts';
import { caseDifferences, rounds } from './pairs.ts';
import { leastRepeatsToAdopt } from './plan.ts';
import { decidingScales, type Scale, SUM_SCALE } from './scale.ts';
import type { PairedCase, Plan } from './trial.ts';

const MOST_REPEATS_ADVISED = 50;

/** The repeats that would likely rule harm out, if the difference stays as it is. */
export function repeatsNeeded(plan: Plan, cases: readonly PairedCase[]): number | undefined {
  const done = rounds(cases);
  const harms = decidingScales(plan, cases).map((scale) => estimateHarm(plan, cases, scale));
  const clearance = deviationsToSettle(plan);
  for (
    let repeats = Math.max(done + 1, leastRepeatsToAdopt(plan, cases) ?? 1);
    repeats <= MOST_REPEATS_ADVISED;
    repeats++
  ) {
    const settled = harms.every(({ difference, variance, collapse, margin }) => {
      const total = (variance * done) / repeats + unseenVariance(plan, collapse, repeats);
      return difference + clearance * Math.sqrt(total) <= margin;
    });
    if (settled) return repeats;
  }
  return undefined;
}

/** About how many cases like these would show the gain; undefined when there is no sign of one. */
export function casesNeeded(plan: Plan, cases: readonly PairedCase[]): number | undefined {
  const score = (scale: Scale) => -signFlipScore(caseDifferences(cases, scale));
  const best = Math.max(...decidingScales(plan, cases).map(score));
  // The sum's test is the more lenient one, by this factor.
  const z = plan.exchangeRate === undefined ? Math.min(best, 1.12 * score(SUM_SCALE)) : best;
  if (z < 1) return undefined;
  return Math.max(cases.length + 1, Math.ceil(cases.length * (deviationsToSettle(plan) / z) ** 2));
}

/** A problem in a smaller share of cases than this has over a 5% chance of being absent from the set. */
export function blindSpot(cases: number): number {
  return 1 - 0.05 ** (1 / cases);
}

/** An effect of 2.8 standard deviations passes a test at 2.5% four times in five. A stricter test needs more. */
function deviationsToSettle(plan: Plan): number {
  return 2.8 + strictness(plan);
}
