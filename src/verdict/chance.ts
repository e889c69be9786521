import type { Plan } from './trial.ts';

/** How often one one-sided test may be fooled by luck, when a single candidate is tried. */
export const CHANCE = 0.025;

/** The same, shared between all the comparisons that are made at once (Bonferroni's correction). */
export function allowedChance(plan: Plan): number {
  return CHANCE / Math.max(1, plan.candidates);
}
