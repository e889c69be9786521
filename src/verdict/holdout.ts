import { deciding, measureChanges } from './change.ts';
import { showsGain } from './gain.ts';
import type { PairedCase, Plan } from './trial.ts';

/** Stricter than on train, because a holdout gets five looks. */
const CONFIRMING_CHANCE = 0.005;

/** The one word that a look at the holdout gives. Totals would let a user tune to it. */
export function judgeHoldout(cases: PairedCase[], plan: Plan): 'confirmed' | 'contradicted' | 'inconclusive' {
  const look: Plan = { ...plan, question: 'gain', fixed: true, candidates: 1 };
  if (deciding(measureChanges(look, cases)).some((change) => change.worse)) return 'contradicted';
  return showsGain(look, cases, CONFIRMING_CHANCE) ? 'confirmed' : 'inconclusive';
}
