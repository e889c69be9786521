import { type Case, caseId } from '../../cases/case.ts';
import { digest } from '../../text/digest.ts';
import { examples } from '../../text/phrases.ts';
import type { Subject } from './assertions.ts';

/**
 * - `dissent`: a case decides a facet against most others.
 * - `blanket`: a facet was decided only by "all" or "none", with no majority behind it.
 * - `buried`: cases in which a facet was never asked.
 * - `twins`: near-identical items of one case with opposite labels.
 * - `duplicates`: cases with nearly the same query.
 * - `contradicted`: a label that the variants decide against.
 * - `misclassed`: a case that the variants put in one other class.
 */
export type FindingKind =
  'dissent' | 'blanket' | 'buried' | 'twins' | 'duplicates' | 'contradicted' | 'misclassed';

/** An item or a check, with the case that it is in. */
export interface CaseSubject extends Subject {
  case: string;
  name: string;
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
  /** The items or checks that it is about. */
  products: CaseSubject[];
  /** How strongly the labels are doubted, from 0 to 1. It orders findings and is no probability. */
  doubt: number;
  /** The subjects whose labels would turn over if the doubt were right. */
  suspects: CaseSubject[];
  /** An edit is in the form that the case's task takes. */
  choices: (Choice & { edits: { case: string; edit: unknown }[] })[];
}

export const LEAVE = { id: 'leave', text: 'Leave as it is', edits: [] };

export function inCase(testCase: Case, { id, name = id, label, price, group }: Subject): CaseSubject {
  return { case: caseId(testCase), id, name, label, price, group };
}

/** `scope` tells findings of one kind apart, such as by facet or case. */
export function findingId(kind: FindingKind, scope: unknown, subjects: CaseSubject[]): string {
  const labels = subjects.map((subject) => [subject.case, subject.id, subject.label].join('\n')).sort();
  return `${kind}-${digest([scope, labels]).replace(/[-_]/g, '').slice(0, 10)}`;
}

/** A finding that the variants go against these labels. The audit adds how they did, and how sure it is. */
export interface Contradiction {
  positions: number[];
  /** What a variant that goes against them does, such as "rejected". */
  verb: string;
  finding: Suspicion;
}

/** `claim` follows the case's name, as in `accepts "Ayran"`. */
export function contradicted(testCase: Case, subjects: CaseSubject[], claim: string): Suspicion {
  const id = `${findingId('contradicted', null, subjects)}-${testCase.serial}`;
  const text = `${examples([caseId(testCase)])} ${claim}`;
  const cases = [caseId(testCase)];
  return {
    id,
    kind: 'contradicted',
    text,
    cases,
    products: subjects,
    doubt: 0,
    suspects: [],
    choices: [LEAVE],
  };
}
