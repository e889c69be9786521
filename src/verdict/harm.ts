import { mean, sum } from '../stats/descriptive.ts';
import { type Estimate, welchSum } from '../stats/welch.ts';
import { informative, pairCount } from './pairs.ts';
import { type Scale, weigh } from './scale.ts';
import type { PairedCase, Plan } from './trial.ts';

/** What the replies say about the change in errors on these very cases, in a scale's weights. */
export interface Harm extends Estimate {
  assertions: number;
  margin: number;
  /** The errors in one whole-case failure; 0 when none can be hiding. */
  collapse: number;
}

export function estimateHarm(plan: Plan, cases: readonly PairedCase[], scale: Scale): Harm {
  const changed = informative(cases);
  const counts = (side: PairedCase['baseline']) => side.map((errors) => weigh(errors, scale));
  const certain = plan.deterministic && changed.every((each) => each.steady && pairCount(each) >= 2);
  const room = roomForHarm(plan, cases, scale);
  return {
    ...welchSum(changed.map((each) => [counts(each.baseline), counts(each.candidate)])),
    ...room,
    collapse: certain ? 0 : room.collapse,
  };
}

/** The part of the estimate that is known before any reply. */
export function roomForHarm(
  plan: Plan,
  cases: readonly Pick<PairedCase, 'assertions' | 'identical'>[],
  scale: Scale,
): Pick<Harm, 'assertions' | 'margin' | 'collapse'> {
  const sizes = (some: typeof cases) => some.map((each) => weigh(each.assertions, scale));
  const assertions = sum(sizes(cases));
  return {
    assertions,
    // Rounded, so that 29% of 100 tolerates 29 errors.
    margin: Number((plan.margin * assertions).toPrecision(12)),
    collapse: mean(sizes(cases.filter((each) => !each.identical))),
  };
}

/**
 * Allows for whole-case failures too rare to have shown in so few repeats: two of them, and more
 * among several candidates, where one is likely to have been lucky.
 */
export function unseenVariance(plan: Plan, collapse: number, repeats: number): number {
  return (2 + Math.log(Math.max(1, plan.candidates))) * (collapse / Math.max(1, repeats)) ** 2;
}
