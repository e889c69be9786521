import { leastHalfWidth } from '../stats/welch.ts';
import { roomForHarm, unseenVariance } from './harm.ts';
import { lookAt } from './looks.ts';
import { decidingScales } from './scale.ts';
import type { PairedCase, Plan } from './trial.ts';

/** The repeats at which to decide: about 400 replies a side, which is what ruling out harm takes. */
export function plannedRepeats(cases: number, deterministic: boolean): number {
  return deterministic ? 2 : Math.min(20, Math.max(2, Math.ceil(400 / cases)));
}

/**
 * The fewest repeats at which a noiseless gain in one kind of error, with the other unchanged, is adopted.
 * Undefined when no number would do: too few cases differ, or the margin is zero.
 */
export function leastRepeatsToAdopt(
  plan: Plan,
  cases: readonly Pick<PairedCase, 'assertions' | 'identical'>[],
): number | undefined {
  const { chance } = lookAt(plan, 1);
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
