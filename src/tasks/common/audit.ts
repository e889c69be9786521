import type { Case, GoldenSet, Stamp } from '../../cases/case.ts';
import type { CaseSubject, Contradiction, Suspicion } from './finding.ts';
import type { Facets } from './task.ts';

/** What a task adds for `audit` to doubt its labels, and for a person to settle the doubts. */
export interface Auditing<C extends Case = Case> {
  /** The findings that doubting these positions would make, the widest first. */
  contradictions(testCase: C, doubted: (position: number) => boolean): Contradiction[];
  /** What its labels say about one another, the holdout's included. It needs no reply. */
  labelFindings?(set: GoldenSet, facets: Facets): LabelFindings;
  /** What its cases in a cluster of near-duplicates label differently, if anything. */
  dispute?(cluster: C[]): Dispute | undefined;
  /** A copy of the case, as it would be if the doubt about this subject were right. */
  turnedOver(testCase: C, suspect: CaseSubject): C | undefined;
  editor(testCase: C): LabelEditor;
}

export interface LabelFindings {
  suspicions: Suspicion[];
  facets: FacetAudit[];
}

export interface Dispute extends Pick<Suspicion, 'text' | 'suspects' | 'choices'> {
  subjects: CaseSubject[];
}

/** Changes one case's labels in place. Edits and snapshots are JSON, in a form that is the task's own. */
export interface LabelEditor {
  /** It changes whenever the labels do. */
  digest(): string;
  apply(edit: unknown, stamp: Stamp): void;
  snapshot(): unknown;
  restore(snapshot: unknown): void;
}

/** How the cases have treated one facet. The lists hold queries. */
export interface FacetAudit {
  name: string;
  pattern: string;
  /** Made from the names, because the settings give no facet. */
  proposed: boolean;
  /** Cases in which it occurs. */
  cases: number;
  /** Cases in which it is a group of its own, and how those were decided. */
  asked: number;
  accepted: number;
  rejected: number;
  /** Decided against the majority. */
  dissenters: string[];
  /** Decided by "all" or "none". */
  blanket: string[];
  /** Buried in other groups. */
  neverAsked: string[];
}
