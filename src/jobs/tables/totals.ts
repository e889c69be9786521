import { countAssertions } from '../../golden/cases.ts';
import type { Case } from '../../golden/schema.ts';

/** The size of the whole set. */
export interface SetTotals {
  cases: number;
  holdoutCases: number;
  assertions: { accept: number; reject: number };
  unlabelled: number;
}

export function totalsOf(cases: Case[]): SetTotals {
  const counts = cases.map(countAssertions);
  const sum = (key: keyof (typeof counts)[number]) => counts.reduce((total, each) => total + each[key], 0);
  return {
    cases: cases.length,
    holdoutCases: cases.filter(({ standing }) => standing === 'holdout').length,
    assertions: { accept: sum('accept'), reject: sum('reject') },
    unlabelled: sum('unlabelled'),
  };
}
