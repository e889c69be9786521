import type { ByKind, ErrorKind } from '../score/errors.ts';
import type { Stage } from './trial.ts';

/** How one kind of error changed. Negative is better. Counts are means per repeat. */
export interface Change {
  assertions: number;
  difference: number;
  /** The 95% range of the difference on these cases. */
  range: [low: number, high: number];
  /** The most harm that the replies leave possible. */
  ceiling: number;
  /** The harm that may be tolerated, in errors. */
  margin: number;
  better: boolean;
  worse: boolean;
  /** The gain is spread over enough cases to carry over to new ones. */
  carriesOver: boolean;
  /** One-sided sign-flip test across cases, for a gain. */
  p: number;
  /** Case ids, the largest change first. */
  betterCases: string[];
  worseCases: string[];
}

export type Reason =
  | 'one-better-one-worse'
  | 'worse'
  | 'gain'
  | 'fixed-on-targets'
  | 'harm-not-ruled-out'
  | 'harm-as-shipped'
  | 'baseline-changed'
  | 'gain-unchecked'
  | 'not-fixed'
  | 'may-not-carry-over'
  | 'probe'
  | 'stopped-early'
  | 'identical'
  | 'no-difference';

export interface Verdict {
  verdict: 'adopt' | 'reject' | 'trade-off' | 'not-shown';
  reason: Reason;
  /** Absent for a kind of error that has no assertions. */
  changes: Partial<ByKind<Change>>;
  /** With an exchange rate: both kinds together, counted in misses. The verdict then rests on this alone. */
  cost?: Change;
  /** Fewer repeats were run than planned, so harm was not fully measured. */
  stoppedEarly?: boolean;
  /** The no-harm gate's answer, when that was the question. */
  noHarm?: boolean;
  /** The no-harm gate with the policies in. */
  shipped?: { noHarm: boolean; changes: Partial<ByKind<Change>>; cost?: Change };
  /** For a trade-off: the kind that got worse, and its new errors for each one of the other kind removed. */
  breakEven?: { worse: ErrorKind; rate: number };
  /** For `harm-not-ruled-out`: the repeats that would likely settle it; absent if more than 50. */
  repeatsNeeded?: number;
  /** For `may-not-carry-over`: about how many cases would settle it; absent with no sign of a gain. */
  casesNeeded?: number;
  /** For `adopt`: a problem in a smaller share of cases than this may be absent from the set. */
  blindSpot?: number;
  /** Each target's errors over its fresh pairs. */
  targets?: { id: string; pairs: number; baseline: ByKind<number>; candidate: ByKind<number> }[];
  /** Checks that an `adopt` still awaits. Only a past trial re-scored under new labels can have any. */
  unchecked?: Stage[];
}
