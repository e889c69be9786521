import { byKind } from '../score/errors.ts';
import { signFlipScore } from '../stats/sign-flip.ts';
import { type Look, strictness } from './looks.ts';
import { caseDifference, informative, rounds } from './pairs.ts';
import { decidingScales, KIND_SCALES, weigh } from './scale.ts';
import type { PairedCase, Plan } from './trial.ts';

/** Before the planned repeats: whether enough more cases are better than worse to pay for another round. */
export function earnsAnotherRound(plan: Plan, cases: readonly PairedCase[]): boolean {
  const bar = Math.min(1.5, 0.5 * rounds(cases));
  const leads = caseSigns(plan, cases).map(lead);
  if (plan.question === 'either') return leads.some((each) => Math.abs(each) >= bar);
  return leads.some((each) => each >= bar + strictness(plan));
}

/** After them: whether a gain that isn't shown yet may only be hidden by a few noisy replies. */
export function earnsAnotherLook(plan: Plan, cases: readonly PairedCase[], look: Look): boolean {
  if (informative(cases).every((each) => each.steady)) return false;
  return caseSigns(plan, cases).some((signs) => {
    const bestP = 0.5 ** signs.filter((sign) => sign < 0).length;
    return bestP <= look.chance && lead(signs) >= 2 + strictness(plan);
  });
}

/** Which way each case moved. An exchange rate weights the two kinds' directions. */
function caseSigns(plan: Plan, cases: readonly PairedCase[]): number[][] {
  const signs = informative(cases).map((paired) =>
    byKind((kind) => Math.sign(caseDifference(paired, KIND_SCALES[kind]))),
  );
  return decidingScales(plan, cases).map((scale) => signs.map((sign) => weigh(sign, scale)));
}

/** (cases better − cases worse) / √(cases changed). One wild reply can't move it far, as it can a total. */
function lead(signs: number[]): number {
  return -signFlipScore(signs);
}
