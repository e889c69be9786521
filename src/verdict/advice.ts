import { signFlipScore } from '../stats/sign-flip.ts';
import { leastHalfWidth } from '../stats/welch.ts';
import { estimateHarm, roomForHarm, unseenVariance } from './change.ts';
import { decidingScales, type Scale, sumScale } from './measure.ts';
import { caseDifferences, type Pair, rounds } from './pairs.ts';
import { checkpointAt, type Plan, strictness } from './plan.ts';

const MOST_REPEATS_ADVISED = 50;

/** The repeats that would likely rule harm out, if the difference stays as it is. */
export function repeatsNeeded(plan: Plan, cases: readonly Pair[]): number | undefined {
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
export function casesNeeded(plan: Plan, cases: readonly Pair[]): number | undefined {
  const score = (scale: Scale) => -signFlipScore(caseDifferences(cases, scale));
  const best = Math.max(...decidingScales(plan, cases).map(score));
  // The sum's test is the more lenient one, by this factor.
  const z = plan.exchangeRate === undefined ? Math.min(best, 1.12 * score(sumScale(cases))) : best;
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

/**
 * The fewest repeats at which a noiseless gain in one measure, with the other unchanged, is adopted.
 * Undefined when no number would do: too few cases differ, or the margin is zero.
 */
export function leastRepeatsToAdopt(
  plan: Plan,
  cases: readonly Pick<Pair, 'maxima' | 'identical'>[],
): number | undefined {
  const { chance } = checkpointAt(plan, 1);
  const changed = cases.filter((each) => !each.identical).length;
  const canShowGain = plan.targets?.length ? changed > 0 : 0.5 ** changed <= chance;
  if (plan.question === 'probe' || !canShowGain) return undefined;
  const scales = decidingScales(plan, cases);
  // With one thing to count, a large enough gain rules out harm by itself.
  if (scales.length < 2) return 1;
  const needs = scales.map((scale) => {
    const { collapse, margin } = roomForHarm(plan, cases, scale);
    const ceilingAtOne = leastHalfWidth(chance) * Math.sqrt(unseenVariance(plan, collapse, 1));
    return collapse === 0 ? 1 : Math.ceil(ceilingAtOne / margin);
  });
  const least = Math.min(Math.max(...needs), plan.deterministic ? 2 : Number.POSITIVE_INFINITY);
  return Number.isFinite(least) ? least : undefined;
}
