import { signFlipScore } from '../stats/sign-flip.ts';
import { caseDifferences, rounds } from './pairs.ts';
import { decidingScales } from './scale.ts';
import type { PairedCase, Plan } from './trial.ts';

/** Whether enough more cases are better than worse, so far, to be worth another round of calls. */
export function looksPromising(plan: Plan, cases: readonly PairedCase[]): boolean {
  const bar = Math.min(1.2, 0.4 * rounds(cases));
  return decidingScales(plan, cases).some((scale) => {
    const lead = -signFlipScore(caseDifferences(cases, scale).map(Math.sign));
    return (plan.question === 'either' ? Math.abs(lead) : lead) >= bar;
  });
}
