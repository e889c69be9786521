import type { Case } from '../cases/case.ts';
import { sum } from '../stats/descriptive.ts';
import { isAnswer } from '../tasks/answer/case.ts';
import { classesOf } from '../tasks/answer/classes.ts';
import { countLabels, type LabelCounts } from '../tasks/index.ts';

/** The size of the whole set. */
export interface SetTotals extends LabelCounts {
  cases: number;
  holdoutCases: number;
  /** For a set of answer cases alone: its checks, and its classes if it has any. */
  answers?: { checks: number; classes?: number };
}

export function totalsOf(cases: Case[]): SetTotals {
  const holdoutCases = cases.filter(({ standing }) => standing === 'holdout').length;
  const own = cases.filter(isAnswer);
  const answers =
    own.length > 0 && own.length === cases.length
      ? { checks: sum(own.map(({ checks }) => checks.length)), classes: classesOf(own)?.names.length }
      : undefined;
  return { cases: cases.length, holdoutCases, answers, ...countLabels(cases) };
}
