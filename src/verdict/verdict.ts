import type { Changes } from './change.ts';
import type { Saving, TargetTotals } from './gain.ts';
import type { Review } from './grades.ts';
import type { Sides, Stage } from './pairs.ts';

export type Reason =
  | 'one-better-one-worse'
  | 'slice-worse'
  | 'worse'
  | 'gain'
  | 'fixed-on-targets'
  | 'cheaper'
  | 'faster'
  | 'harm-not-ruled-out'
  | 'harm-as-shipped'
  | 'harm-without-policies'
  | 'unlabelled-differences'
  | 'review-open'
  | 'scorer-contradicted'
  | 'missing-results'
  | 'baseline-changed'
  | 'no-saving'
  | 'not-fixed'
  | 'may-not-carry-over'
  | 'probe'
  | 'stopped-early'
  | 'identical'
  | 'no-difference';

export type GateAnswer = 'passed' | 'harm-found' | 'could-not-tell';

export interface Verdict extends Changes {
  verdict: 'adopt' | 'reject' | 'trade-off' | 'not-shown';
  reason: Reason;
  /** The gate's answer, when the question had a gate. */
  gate?: GateAnswer;
  /** For `--require no-harm`: whether the gate passed. */
  noHarm?: boolean;
  /** The gate on the variants as they ship, or without their policies: whichever `changes` is not. */
  shipped?: Changes & { noHarm: boolean };
  general?: Changes & { noHarm: boolean };
  saving?: Saving;
  /** It stopped before the planned repeats or the last case, so harm was not fully measured. */
  stoppedEarly?: boolean;
  /** How many pieces of evidence the cases are. */
  clusters: number;
  /** Cases that the candidate's new text names. They count for harm, and not for a gain. */
  named?: string[];
  /** The sides whose repeats were all alike, and so count as one. */
  copies?: (keyof Sides<unknown>)[];
  /** Unlabelled items or replies on which the sides differ. */
  unlabelledDifferences?: number;
  /** Set when labels on those could change the answer: the stage that has them. */
  needsLabels?: Stage;
  /** Set when the answer and its figures are from a random sample of the cases, whose differences are labelled: its size. */
  sampled?: number;
  review?: Review;
  /** Older stored replies were asked again, and the verdict is on the new ones. */
  rechecked?: true;
  /** For a trade-off: the measure that got worse, and its new errors for each one removed from the other. */
  breakEven?: { worse: string; better: string; rate: number };
  /** Where harm is not ruled out: the repeats that would likely settle it, if any would. */
  repeatsNeeded?: number;
  /** For `may-not-carry-over`: about how many cases would settle it; absent with no sign of a gain. */
  casesNeeded?: number;
  /** For `adopt`: a problem in a smaller share of cases than this may be absent from the set. */
  blindSpot?: number;
  /** Each target's errors over its fresh pairs. */
  targets?: TargetTotals[];
  /** Checks that the answer still awaits. The loop runs them, so only a verdict scored again can show any. */
  unchecked?: ('recheck' | 'shipped' | 'general')[];
}

/** Whether harm could not have been shown, so that its absence passes no gate. */
export function lacksEvidence({
  reason,
  needsLabels,
  differencesOnly,
}: {
  reason?: string;
  needsLabels?: Stage;
  differencesOnly?: boolean;
}): boolean {
  return (
    reason === 'missing-results' ||
    (reason === 'unlabelled-differences' && needsLabels !== undefined && differencesOnly === true)
  );
}
