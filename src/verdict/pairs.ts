import { differenceOf, mean, sum } from '../stats/descriptive.ts';
import type { Measure } from './measure.ts';
import { byMeasure, type Scale, type Values, weigh } from './measure.ts';
import { remembered } from './remembered.ts';

export type Sides<T> = { baseline: T; candidate: T };

export const SIDES = ['baseline', 'candidate'] as const;

export function bySide<T>(make: (side: keyof Sides<T>) => T): Sides<T> {
  return { baseline: make('baseline'), candidate: make('candidate') };
}

/** One case's errors on both sides, one entry a repeat. Lower is better in every measure. */
export interface Pair extends Sides<Values[]> {
  id: string;
  /** The most errors that one reply can make in each measure. */
  maxima: Values;
  /** Both variants send the same request, so the case is evidence of nothing. */
  identical: boolean;
  /** Whether each side's decision differs between its repeats. */
  varies: Sides<boolean>;
  /** The baseline's replies were not fetched for this comparison, and its model may since have changed. */
  aged: boolean;
  /** The same of the candidate's replies. */
  agedCandidate?: boolean;
  /** Cases that share this are one piece of evidence. */
  cluster?: string;
  slices?: string[];
  /** Slices that hold only a part of the case, such as one field, with the errors in that part. */
  parts?: ({ name: string } & Errors)[];
  /** The candidate's new text names the case, so a gain here says nothing about new ones. */
  named?: boolean;
  /** Where the sides differ on what has no label: in how many things, and the errors were the candidate wrong, or right, on all. */
  unlabelled?: { count: number; worst: Errors; best: Errors };
  /** The places of the repeats that have no result, which the sides' lists leave out. A side may have no result at all. */
  missing?: Sides<number[]>;
  /** Where people can check the scorer: each reply with their grade. It is seldom needed, and so made on demand. */
  graded?: () => Sides<GradedReply[]>;
  hasGrades?: boolean;
  /** What each repeat took of what the plan wants to save; NaN where that is unknown. */
  spent?: Sides<number[]>;
}

export type Errors = Pick<Pair, 'maxima' | 'baseline' | 'candidate'>;

/** A reply as a person sees it. */
export interface GradedReply {
  text: string;
  good?: boolean;
  /** The review that asked for the grade. */
  reviewId?: string;
}

/**
 * - `main`: the comparison itself.
 * - `recheck`: the same, with aged replies asked again. From then on it takes the place of `main`.
 * - `shipped`: both variants as they ship, when `main` measured them otherwise.
 * - `general`: both as they would meet a new input, when `main` measured them as they ship.
 * - `target`: fresh pairs on the cases that a fix is aimed at.
 */
export type Stage = 'main' | 'recheck' | SecondStage | 'target';

export type SecondStage = 'shipped' | 'general';

/** Everything measured so far. A verdict is a pure function of this and the plan. */
export type Stages<P = Pair> = Partial<Record<Stage, P[]>>;

/** What to measure next: this stage, with this many repeats in all. */
export interface Need {
  stage: Stage;
  repeats: number;
  /** Only the cases with these ids. */
  cases?: string[];
  /** Only the first so many cases of the comparison's random order. */
  size?: number;
}

/** The pairs that the verdict is on: the fresh ones, where there are any. */
export function currentPairs<P extends { id: string }>({ main = [], recheck }: Stages<P>): P[] {
  if (!recheck) return main;
  return [...new Map([...main, ...recheck].map((pair) => [pair.id, pair])).values()];
}

/** The cases that can tell the two variants apart. */
export const informative = remembered((pairs: readonly Pair[]): Pair[] => {
  return pairs.filter((pair) => !pair.identical && pair.baseline.length > 0 && pair.candidate.length > 0);
});

/** The repeats that the candidate was asked for in every informative case; 0 when there is none. */
export const repeatsDone = remembered((pairs: readonly Pair[]): number => {
  const counts = informative(pairs).map(
    ({ candidate, missing }) => candidate.length + (missing?.candidate.length ?? 0),
  );
  return counts.reduce((a, b) => Math.min(a, b), counts[0] ?? 0);
});

/** The sides whose repeats never differ. A cache would give the same, so they count as one repeat. */
export const copiedSides = remembered((pairs: readonly Pair[]): (keyof Sides<unknown>)[] => {
  const some = informative(pairs);
  return SIDES.filter(
    (side) => some.some((pair) => pair[side].length > 1) && !some.some(({ varies }) => varies[side]),
  );
});

/** One piece of evidence: a cluster's errors on one scale, summed for each repeat. */
export interface Cluster extends Sides<number[]> {
  /** The most errors that one repeat can make. */
  maximum: number;
  named: boolean;
}

/** `count` gives a case's errors on a scale. A case with identical requests adds only to the maximum. */
export function clustersOf(pairs: readonly Pair[], count: (errors: Values, pair: Pair) => number): Cluster[] {
  const clusters: Cluster[] = [];
  const shared = new Map<string | undefined, Cluster>();
  for (const pair of pairs) {
    const totalsOf = (side: Values[]) => (pair.identical ? [] : side.map((errors) => count(errors, pair)));
    const own = {
      maximum: count(pair.maxima, pair),
      named: pair.named === true,
      baseline: totalsOf(pair.baseline),
      candidate: totalsOf(pair.candidate),
    };
    const cluster = shared.get(pair.cluster);
    if (cluster) addTo(cluster, own, pair.identical);
    else if (clusters.push(own) && pair.cluster !== undefined) shared.set(pair.cluster, own);
  }
  return clusters.map(rotated);
}

function addTo(cluster: Cluster, own: Cluster, identical: boolean): void {
  cluster.maximum += own.maximum;
  cluster.named ||= own.named;
  for (const side of identical ? [] : SIDES) {
    const totals = cluster[side];
    // Only a repeat that all of a cluster's cases have is a repeat of the cluster.
    cluster[side] =
      totals.length > 0
        ? own[side].slice(0, totals.length).map((total, repeat) => (totals[repeat] as number) + total)
        : own[side];
  }
}

/** Of unequal repeats a test counts the first ones, so each cluster starts at another and no recording is left out. */
function rotated(cluster: Cluster, index: number): Cluster {
  if (cluster.baseline.length === cluster.candidate.length) return cluster;
  const from = (totals: number[]) => totals.map((_, at) => totals[(at + index) % totals.length] as number);
  return { ...cluster, ...bySide((side) => from(cluster[side])) };
}

const clustersByScale = remembered((_: readonly Pair[]) => new Map<string, Cluster[]>());

export function clustersOn(pairs: readonly Pair[], scale: Scale): Cluster[] {
  const [known, key] = [clustersByScale(pairs), JSON.stringify(scale)];
  return known
    .set(key, known.get(key) ?? clustersOf(pairs, (errors) => weigh(errors, scale)))
    .get(key) as Cluster[];
}

/**
 * The candidate's total less the baseline's, over the first `repeats`. Both sides count the same
 * repeats: with unequal ones, its sign would no longer be a coin toss.
 */
export function totalDifference(
  { baseline, candidate }: Sides<number[]>,
  repeats = Number.POSITIVE_INFINITY,
): number {
  const shared = Math.min(repeats, baseline.length, candidate.length);
  const total = (side: number[]) => sum(side.length === shared ? side : side.slice(0, shared));
  return differenceOf(total(baseline), total(candidate));
}

export function meanDifference({ baseline, candidate }: Sides<number[]>): number {
  return baseline.length > 0 && candidate.length > 0 ? differenceOf(mean(baseline), mean(candidate)) : 0;
}

/** One side's errors in a measure, summed over the cases and a mean per repeat. */
export function totalErrors(pairs: readonly Pair[], side: keyof Sides<unknown>, name: string): number {
  return sum(pairs.map((pair) => mean(pair[side].map((values) => values[name] ?? 0)) || 0));
}

/** The same with the two variants' places changed. */
export function swapped<T extends Sides<unknown>>(sides: T): T {
  return { ...sides, baseline: sides.candidate, candidate: sides.baseline };
}

/** How many cases there are, and the most errors that one repeat of them can make in each measure. */
export interface Extent {
  cases: number;
  most: Values;
}

export function extentOf(pairs: readonly Pair[], measures: readonly Measure[]): Extent {
  return {
    cases: pairs.length,
    most: byMeasure(measures, (name) => sum(pairs.map(({ maxima }) => maxima[name] ?? 0))),
  };
}

/** Errors summed over some cases, as totals on each measure's own scale. */
export function asTotals(errors: Values, measures: readonly Measure[], { cases, most }: Extent): Values {
  const totals = measures.map(({ name, better, low = 0 }) => {
    const height = better === 'lower' ? (errors[name] ?? 0) : (most[name] ?? 0) - (errors[name] ?? 0);
    return [name, Number((low * cases + height).toFixed(10))];
  });
  return Object.fromEntries(totals);
}
