import { differenceOf } from '../stats/descriptive.ts';
import { type Scale, type Values, weigh } from './measure.ts';

export type Sides<T> = { baseline: T; candidate: T };

export const SIDES = ['baseline', 'candidate'] as const;

/** One case's errors on both sides, one entry a repeat. Lower is better in every measure. */
export interface Pair extends Sides<Values[]> {
  id: string;
  /** The most errors that one reply can make in each measure. */
  maxima: Values;
  /** Both variants send the same request, so the case is evidence of nothing. */
  identical: boolean;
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
 * - `shipped`: both variants as they ship, when `main` measured them otherwise.
 * - `target`: fresh pairs on the cases that a fix is aimed at.
 */
export type Stage = 'main' | 'recheck' | 'shipped' | 'target';

/** What to measure next: this stage, with this many repeats in all. */
export interface Need {
  stage: Stage;
  repeats: number;
  /** Case ids; all compared cases when absent. */
  cases?: string[];
  /** The sides whose stored replies will not do. */
  fresh?: { baseline: boolean; candidate: boolean };
}

/** Everything measured so far. A verdict is a pure function of this and the plan. */
export type Stages<P = Pair> = Partial<Record<Stage, P[]>>;

/** The cases that can tell the two variants apart. */
export function informative(cases: readonly Pair[]): Pair[] {
  return cases.filter((each) => !each.identical && pairCount(each) > 0);
}

/** The repeats that both sides of a case have. */
export function pairCount({ baseline, candidate }: Pair): number {
  return Math.min(baseline.length, candidate.length);
}

/** The repeats that the candidate has in every informative case; 0 when there is none. */
export function rounds(cases: readonly Pair[]): number {
  const counts = informative(cases).map((each) => each.candidate.length);
  return counts.reduce((a, b) => Math.min(a, b), counts[0] ?? 0);
}

/**
 * Each informative case's candidate total minus its baseline total, over the first `repeats`.
 * Both sides count the same repeats: with unequal ones, a case's sign is no longer a coin toss.
 */
export function caseDifferences(cases: readonly Pair[], scale: Scale, repeats?: number): number[] {
  return informative(cases).map((each) => caseDifference(each, scale, repeats));
}

export function caseDifference(pair: Pair, scale: Scale, repeats = Number.POSITIVE_INFINITY): number {
  const totals = { before: 0, after: 0 };
  for (let repeat = 0; repeat < repeats; repeat++) {
    const before = pair.baseline[repeat];
    const after = pair.candidate[repeat];
    if (!before || !after) break;
    totals.before += weigh(before, scale);
    totals.after += weigh(after, scale);
  }
  return differenceOf(totals.before, totals.after);
}

/** The fresh replies that `main` calls for. */
export function recheckNeed({ main = [] }: Stages): Need {
  const cases = casesToRecheck(main);
  return {
    stage: 'recheck',
    repeats: cases.reduce((most, each) => Math.max(most, pairCount(each)), 0),
    cases: cases.map(({ id }) => id),
    fresh: { baseline: cases.some((each) => each.aged), candidate: cases.some((each) => each.agedCandidate) },
  };
}

/** `main` with the re-check's replies in place of the aged ones; undefined while any are lacking. */
export function withFreshReplies({ main = [], recheck = [] }: Stages): Pair[] | undefined {
  const fresh = new Map(recheck.map((pair) => [pair.id, pair]));
  const renewed = (pair: Pair) => {
    const again = fresh.get(pair.id);
    return again && pairCount(again) >= pairCount(pair) ? again : undefined;
  };
  if (!casesToRecheck(main).every(renewed)) return undefined;
  return fresh.size === 0 ? main : main.map((pair) => renewed(pair) ?? pair);
}

/**
 * The cases in which old replies may flatter the candidate. An old baseline does so wherever it erred: had the
 * provider mended that since, a gain would be none, and a tie would be harm. An old candidate may do so anywhere.
 */
function casesToRecheck(main: readonly Pair[]): Pair[] {
  return informative(main).filter(
    ({ aged, agedCandidate, baseline }) =>
      agedCandidate || (aged && baseline.some((errors) => Object.values(errors).some(Boolean))),
  );
}
