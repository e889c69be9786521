import type { Changes } from './change.ts';
import type { Saving, TargetTotals } from './gain.ts';
import type { Review } from './grades.ts';
import type { SecondStage, Sides, Stage } from './pairs.ts';

/** The reasons that each verdict can have. docs/reference/results.md says when each applies. */
export interface Reasons {
  adopt: 'gain' | 'fixed-on-targets' | 'cheaper' | 'faster';
  reject: 'worse' | 'slice-worse';
  'trade-off': 'one-better-one-worse' | 'slice-worse';
  'not-shown':
    | 'missing-results'
    | 'holdout-contradicted'
    | 'scorer-contradicted'
    | 'review-open'
    | 'checks-pending'
    | (typeof SECOND_STAGE_REASONS)[SecondStage]
    | 'baseline-changed'
    | 'unlabelled-differences'
    | 'harm-not-ruled-out'
    | 'no-saving'
    | 'not-fixed'
    | 'may-not-carry-over'
    | 'probe'
    | 'stopped-early'
    | 'identical'
    | 'no-difference';
}

export const SECOND_STAGE_REASONS = { shipped: 'harm-as-shipped', general: 'harm-without-policies' } as const;

export type Reason = Reasons[keyof Reasons];

export type HoldoutAnswer = 'confirmed' | 'contradicted' | 'inconclusive';

export type GateAnswer = 'passed' | 'harm-found' | 'could-not-tell';

/** What is said of a candidate, without the figures. */
export interface Claim {
  verdict: keyof Reasons;
  reason: Reason;
  /** The gate's answer, when the question had a gate. */
  gate?: GateAnswer;
}

export interface Verdict extends Claim, Changes {
  /** Whether what was required holds. Where nothing was: whether to adopt. */
  met: boolean;
  /** What `holdout confirm` said of these two variants, if it was asked. */
  holdout?: HoldoutAnswer;
  /** For `--require no-harm`: whether the gate passed. */
  noHarm?: boolean;
  /** The gate on the second stage: the variants as they ship, or as they would meet a new input. */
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
  /** Checks that a claim still awaits. The loop runs them, unless it is out of calls or the labels changed afterwards. */
  unchecked?: ('recheck' | SecondStage)[];
}
