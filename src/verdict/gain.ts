import { sum } from '../stats/descriptive.ts';
import { signFlip } from '../stats/sign-flip.ts';
import { decidingScales, measureNames, type Scale, sumScale, type Values } from './measure.ts';
import { caseDifferences, type Need, type Pair, pairCount, type Sides } from './pairs.ts';
import { checkpointsSoFar, type Plan } from './plan.ts';

/**
 * Whether errors fell in too many cases for luck, so that the gain should carry over to new ones.
 * A gain shown at one checkpoint stands. `strictest` tightens the test of the measure that gained.
 */
export function showsGain(plan: Plan, cases: readonly Pair[], strictest = 1): boolean {
  return checkpointsSoFar(plan, cases).some(({ repeats, chance }) => {
    const p = (scale: Scale) => signFlip(caseDifferences(cases, scale, repeats)).lower;
    if (!decidingScales(plan, cases).some((scale) => p(scale) <= Math.min(chance, strictest))) return false;
    // The sum keeps out a change that only swaps one measure for another. An exchange rate prices that itself.
    return plan.exchangeRate !== undefined || p(sumScale(cases)) <= 2 * chance;
  });
}

/** Fresh pairs of replies on each target. */
export function targetNeed(cases: string[]): Need {
  return { stage: 'target', repeats: Math.max(5, Math.ceil(30 / cases.length)), cases };
}

/** The gain test with each pair of replies as its unit, which says nothing about other cases. */
export function fixesTargets(plan: Plan, targets: readonly Pair[]): boolean {
  const pairs = targets.flatMap((target) =>
    target.candidate.map((errors, at) => ({
      ...target,
      baseline: target.baseline.slice(at, at + 1),
      candidate: [errors],
    })),
  );
  return showsGain(plan, pairs);
}

/** One target's errors, summed over its fresh pairs. */
export interface TargetTotals extends Sides<Values> {
  id: string;
  pairs: number;
}

export function targetTotals(target: Pair): TargetTotals {
  const pairs = pairCount(target);
  const total = (side: Values[]) =>
    Object.fromEntries(
      measureNames([target]).map((name) => [
        name,
        sum(side.slice(0, pairs).map((errors) => errors[name] ?? 0)),
      ]),
    );
  return { id: target.id, pairs, baseline: total(target.baseline), candidate: total(target.candidate) };
}
