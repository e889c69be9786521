import { caseId } from '../golden/cases.ts';
import type { Edit } from '../golden/label/edit.ts';
import type { Candidate, Label, SelectCase } from '../golden/schema.ts';
import { digest } from '../text/digest.ts';

/**
 * - `dissent`: a case decides a facet against most others.
 * - `blanket`: a facet was decided only by "all" or "none", with no majority behind it.
 * - `buried`: cases in which a facet was never asked.
 * - `twins`: near-identical products of one case with opposite labels.
 * - `duplicates`: cases with nearly the same query.
 * - `contradicted`: a label that the variants decide against.
 */
export type FindingKind = 'dissent' | 'blanket' | 'buried' | 'twins' | 'duplicates' | 'contradicted';

/** A candidate, or a check of an answer case. */
export interface Product {
  case: string;
  id: string;
  name: string;
  label?: Label;
  price?: number;
  /** The letter of its group. */
  group?: string;
}

export interface Choice {
  /** `leave` changes no label and keeps the finding from coming back. */
  id: string;
  text: string;
}

/** A finding before it is weighed against a verdict. */
export interface Suspicion {
  /** The same for as long as the labels concerned are. */
  id: string;
  kind: FindingKind;
  text: string;
  facet?: string;
  cases: string[];
  products: Product[];
  /** How strongly the labels are doubted, from 0 to 1. It orders findings and is no probability. */
  doubt: number;
  /** The products whose labels would turn over if the doubt were right. */
  suspects: Product[];
  choices: (Choice & { edits: { case: string; edit: Edit }[] })[];
}

export const LEAVE = { id: 'leave', text: 'Leave as it is', edits: [] };

export function opposite(label: Label): Label {
  return label === 'accept' ? 'reject' : 'accept';
}

export function productOf(found: SelectCase, { id, name = id, label, price, group }: Candidate): Product {
  return { case: caseId(found), id, name, label, price, group };
}

/** `scope` tells findings of one kind apart, such as by facet or case. */
export function findingId(kind: FindingKind, scope: unknown, products: Product[]): string {
  const labels = products.map((product) => [product.case, product.id, product.label].join('\n')).sort();
  return `${kind}-${digest([scope, labels]).replace(/[-_]/g, '').slice(0, 10)}`;
}

/** The choice that gives these products a label: through their groups if `letters` are given, else one by one. */
export function relabelling(found: SelectCase, products: Candidate[], label: Label, letters?: string[]) {
  const edits: Edit[] = letters
    ? [
        { type: 'decide', letters, label },
        ...products.flatMap(({ id, overruled }): Edit[] =>
          overruled ? [{ type: 'overrule', id, label: null }] : [],
        ),
      ]
    : products.filter((one) => one.label !== label).map(({ id }) => ({ type: 'overrule', id, label }));
  const text = `${label === 'accept' ? 'Accept' : 'Reject'} ${products.length === 1 ? 'it' : 'them'}`;
  return { id: label, text, edits: edits.map((edit) => ({ case: caseId(found), edit })) };
}
