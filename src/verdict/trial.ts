import type { ByKind } from '../score/errors.ts';

/** One case's error counts on both sides, one entry a repeat. */
export interface PairedCase {
  id: string;
  /** How many errors of each kind the case has room for. */
  assertions: ByKind<number>;
  /** Both variants send the same request, so the case is evidence of nothing. */
  identical: boolean;
  baseline: ByKind<number>[];
  candidate: ByKind<number>[];
  /** The baseline's replies were not fetched for this comparison, and its model may since have changed. */
  aged: boolean;
  /** The same of the candidate's replies. */
  agedCandidate?: boolean;
  /** Each side decided the same in all of its repeats. */
  steady: boolean;
}

/**
 * - `main`: the comparison itself.
 * - `recheck`: the aged side asked afresh, against the other's `main` replies.
 * - `shipped`: both variants with their policies, when `main` left them out.
 * - `target`: fresh pairs on the cases that a fix is aimed at.
 */
export type Stage = 'main' | 'recheck' | 'shipped' | 'target';

/** Everything measured so far. A verdict is a pure function of this and the plan. */
export type Trial = Partial<Record<Stage, PairedCase[]>>;

/** How a comparison is to be decided. Fixed before any reply is seen, and recorded in the ledger. */
export interface Plan {
  /**
   * - `gain`: is the candidate better?
   * - `no-harm`: did it break anything?
   * - `either`: is it better or worse? Stops early only when neither shows.
   * - `probe`: a cheap look at part of the set, which never adopts.
   */
  question: 'gain' | 'no-harm' | 'either' | 'probe';
  /** The repeats at which to decide. */
  repeats: number;
  /** The user or a recording fixed the repeats: no early stop and no extension. */
  fixed: boolean;
  /** The repeats that each side has, when it is a recording. */
  recorded?: { baseline?: number; candidate?: number };
  /** The harm that may be tolerated, as a share of each kind's assertions. */
  margin: number;
  /** How many misses one false accept costs. */
  exchangeRate?: number;
  /** Both variants are declared deterministic. */
  deterministic: boolean;
  /** How many candidates are tried against this baseline at once. */
  candidates: number;
  /** `main` leaves out the policies that both variants share, so adopting also needs `shipped`. */
  policiesLeftOut: boolean;
  /** The ids of the cases that a fix is aimed at. */
  targets?: string[];
}

/** What to measure next: this stage, with this many repeats in all. */
export interface Need {
  stage: Stage;
  repeats: number;
  /** Case ids; all compared cases when absent. */
  cases?: string[];
  /** The sides whose stored replies will not do. */
  fresh?: { baseline: boolean; candidate: boolean };
}
