import type { Case } from '../cases/case.ts';
import { countLabels, type LabelCounts } from '../tasks/index.ts';

/** The size of the whole set. */
export interface SetTotals extends LabelCounts {
  cases: number;
  holdoutCases: number;
}

export function totalsOf(cases: Case[]): SetTotals {
  const holdoutCases = cases.filter(({ standing }) => standing === 'holdout').length;
  return { cases: cases.length, holdoutCases, ...countLabels(cases) };
}
