import { requirementOf } from '../verdict/decide.ts';
import type { Plan } from '../verdict/plan.ts';

/** A plan as format 1 of the ledger and the store spells it. */
export interface StoredPlan extends Omit<Plan, 'secondStage' | 'reviewId'> {
  policiesLeftOut: boolean;
  alsoWithout?: boolean;
  between?: string;
}

export function storedPlan({ secondStage, reviewId, ...plan }: Plan): StoredPlan {
  return {
    ...plan,
    policiesLeftOut: secondStage === 'shipped',
    alsoWithout: secondStage === 'general' || undefined,
    between: reviewId,
  };
}

export function planFromStored({ policiesLeftOut, alsoWithout, between, ...plan }: StoredPlan): Plan {
  const second = policiesLeftOut ? 'shipped' : alsoWithout ? 'general' : undefined;
  return {
    ...plan,
    // A gate is only ever asked for by --require, which a stored plan need not say.
    require: requirementOf(plan) === 'adopt' ? plan.require : requirementOf(plan),
    secondStage: plan.question === 'probe' ? undefined : second,
    reviewId: between,
  };
}
