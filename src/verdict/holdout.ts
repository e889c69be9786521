import { deciding } from './change.ts';
import { showsGain } from './gain.ts';
import type { Pair } from './pairs.ts';
import type { Plan } from './plan.ts';
import { blockingSlices } from './slices.ts';
import { isYes, stageResult } from './stage-result.ts';
import { withUnlabelledAt } from './unlabelled.ts';
import type { HoldoutAnswer } from './verdict.ts';

/** Stricter than on train, because a holdout gets five looks. */
const CONFIRMING_CHANCE = 0.005;

/** The one word that a look at the holdout gives. Totals would let a user tune to it. */
export function judgeHoldout(pairs: Pair[], plan: Plan): HoldoutAnswer {
  const look: Plan = { ...plan, fixed: true, candidates: 1, sizes: undefined };
  const result = stageResult(look, pairs);
  if (plan.saving) {
    if (result.gate === 'harm-found') return 'contradicted';
    return isYes(look, result) ? 'confirmed' : 'inconclusive';
  }
  if (deciding(result).some(({ worse }) => worse) || blockingSlices(result).length > 0) return 'contradicted';
  const gains = (some: Pair[]) => showsGain(look, some, CONFIRMING_CHANCE);
  return gains(pairs) && gains(withUnlabelledAt(pairs, 'worst')) ? 'confirmed' : 'inconclusive';
}
