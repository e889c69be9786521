import type { SetTotals } from '../set/totals.ts';
import { count, grouped } from '../text/phrases.ts';
/** Such as "84 cases (22 in the holdout): 900 to accept, 3,500 to reject, 12 unlabelled". */
export function describeTotals({ cases, holdoutCases, assertions, unlabelled, answers }: SetTotals): string {
  const holdout = holdoutCases > 0 ? ` (${grouped(holdoutCases)} in the holdout)` : '';
  if (answers)
    return `${count(cases, 'case')}${holdout} ${answers.classes ? `in ${answers.classes} classes` : `with ${count(answers.checks, 'check')}`}`;
  const labels = `${grouped(assertions.accept)} to accept, ${grouped(assertions.reject)} to reject`;
  return `${count(cases, 'case')}${holdout}: ${labels}, ${grouped(unlabelled)} unlabelled`;
}
