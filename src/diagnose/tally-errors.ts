import { caseId } from '../golden/cases.ts';
import type { Case, Label } from '../golden/schema.ts';
import { describeCheck } from '../score/checks.ts';
import type { ErrorKind } from '../score/errors.ts';
import { scoreCase } from '../score/score-case.ts';
import type { Decision } from '../variants/decision.ts';
import type { Product } from './finding.ts';

/** A labelled candidate or a check, and how one variant fared on it. */
export interface Assertion extends Product {
  label: Label;
  /** The error that getting it wrong is. */
  kind: ErrorKind;
  /** The usable repeats of its case, and those in which it was wrong. */
  repeats: number;
  wrong: number;
}

/** Every assertion of a case. Unusable replies are left out: they fail all alike, and so point to no cause. */
export function assertionsOf(found: Case, decisions: Decision[]): Assertion[] {
  const usable = decisions.filter(({ kind }) => kind !== 'unusable');
  const items: Omit<Product, 'case'>[] =
    found.kind === 'select'
      ? found.candidates.map(({ id, name = id, label, price, group }) => ({ id, name, label, price, group }))
      : found.checks.map((check) => ({
          id: describeCheck(check),
          name: describeCheck(check),
          label: check.label,
        }));
  const counts = new Uint16Array(items.length);
  for (const decision of usable) {
    for (const position of scoreCase(found, decision).wrong) (counts[position] as number)++;
  }
  const assertions: Assertion[] = [];
  for (const [position, { id, name, label, price, group }] of items.entries()) {
    if (!label) continue;
    const kind = label === 'accept' ? 'misses' : 'falseAccepts';
    const wrong = counts[position] as number;
    assertions.push({
      case: caseId(found),
      id,
      name,
      label,
      price,
      group,
      kind,
      repeats: usable.length,
      wrong,
    });
  }
  return assertions;
}

/** The share of repeats in which it was wrong. */
export function wrongShare({ wrong, repeats }: Pick<Assertion, 'wrong' | 'repeats'>): number {
  return repeats === 0 ? 0 : wrong / repeats;
}

export function isSteady({ wrong, repeats }: Pick<Assertion, 'wrong' | 'repeats'>): boolean {
  return wrong > 0 && wrong === repeats;
}
