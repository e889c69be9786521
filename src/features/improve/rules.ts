import type { Case } from '../../cases/case.ts';
import { isUnusable } from '../../tasks/common/decision.ts';
import type { IsAllowed, Rule } from '../../tasks/common/improve.ts';
import type { DecidedCase, Facets } from '../../tasks/common/task.ts';
import { loadByKind, passes } from '../../tasks/index.ts';
import { explainErrors } from '../explain/explanation.ts';
import { addRule, type PromptEdit } from './edits.ts';

/** Rules for the causes of these errors. They need no model. `labelled` are all the cases that may be read. */
export async function rulesFor(
  decided: DecidedCase[],
  labelled: Case[],
  facets: Facets,
  isAllowed: IsAllowed,
): Promise<PromptEdit[]> {
  const { causes, others } = explainErrors(decided, undefined, facets);
  const wrong = [...causes.flatMap(({ products }) => products), ...others];
  const failures = decided.flatMap(({ case: testCase, decisions: [decision] }) =>
    decision && !isUnusable(decision) && !passes(testCase, decision) ? { testCase, decision } : [],
  );
  const rules: Rule[] = [];
  for (const [kind, improving] of await loadByKind((task) => task.improve?.())) {
    const errors = {
      labelled: labelled.filter((testCase) => testCase.kind === kind),
      wrong,
      failures: failures.filter(({ testCase }) => testCase.kind === kind),
    };
    rules.push(...(await improving.rules(errors, isAllowed)));
  }
  return rules.map(({ name, lines }) =>
    name ? { kind: 'add-rule', name, rules: lines } : addRule(lines.join(' ')),
  );
}
