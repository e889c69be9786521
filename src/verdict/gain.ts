import { signFlip } from '../stats/sign-flip.ts';
import { allowedChance } from './chance.ts';
import { caseDifferences, gainRepeats } from './pairs.ts';
import { decidingScales, type Scale, SUM_SCALE } from './scale.ts';
import type { PairedCase, Plan } from './trial.ts';

/** Whether errors fell in too many cases for luck, so that the gain should carry over to new ones. */
export function showsGain(plan: Plan, cases: readonly PairedCase[], chance = allowedChance(plan)): boolean {
  const p = (scale: Scale) => signFlip(caseDifferences(cases, scale, gainRepeats(plan))).lower;
  if (!decidingScales(plan, cases).some((scale) => p(scale) <= chance)) return false;
  // The sum keeps out a change that only swaps one kind for the other. An exchange rate prices that itself.
  return plan.exchangeRate !== undefined || p(SUM_SCALE) <= 2 * allowedChance(plan);
}
