import { signFlip } from '../stats/sign-flip.ts';
import { looksSoFar } from './looks.ts';
import { caseDifferences } from './pairs.ts';
import { decidingScales, type Scale, SUM_SCALE } from './scale.ts';
import type { PairedCase, Plan } from './trial.ts';

/**
 * Whether errors fell in too many cases for luck, so that the gain should carry over to new ones.
 * A gain shown at one look stands. `strictest` tightens the test of the kind that gained.
 */
export function showsGain(plan: Plan, cases: readonly PairedCase[], strictest = 1): boolean {
  return looksSoFar(plan, cases).some(({ repeats, chance }) => {
    const p = (scale: Scale) => signFlip(caseDifferences(cases, scale, repeats)).lower;
    if (!decidingScales(plan, cases).some((scale) => p(scale) <= Math.min(chance, strictest))) return false;
    // The sum keeps out a change that only swaps one kind for the other. An exchange rate prices that itself.
    return plan.exchangeRate !== undefined || p(SUM_SCALE) <= 2 * chance;
  });
}
