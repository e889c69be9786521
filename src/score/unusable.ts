import { sum } from '../stats/descriptive.ts';
import type { Scores } from './scores.ts';

export function countUnusable({ unusable }: Pick<Scores, 'unusable'>): number {
  return sum(Object.values(unusable));
}

/** Whether the numbers say more about broken replies than about the variant. */
export function isMostlyUnusable(scores: Pick<Scores, 'unusable' | 'cases' | 'repeats'>): boolean {
  return 2 * countUnusable(scores) > scores.cases * scores.repeats;
}
