import { differenceOf, mean, sum } from '../stats/descriptive.ts';
import { harmChance } from '../verdict/gain.ts';
import { byMeasure, type Measure, type Values, weigh } from '../verdict/measure.ts';
import { isPaired } from '../verdict/missing.ts';
import { asTotals, clustersOn, currentPairs, mostErrors, type Pair, type Sides } from '../verdict/pairs.ts';
import { remembered } from '../verdict/remembered.ts';
import type { Judged } from './comparison.ts';
import { type Repeat, scorePairs } from './pairs.ts';

/** One variant's place among several. */
export interface Placing {
  variant: string;
  /** The cases that it was asked. One that stopped early has its totals estimated for all the others' cases. */
  cases: number;
  /** Each measure's total, a mean per repeat. With labels on the differences alone, its change from the baseline. */
  totals: Values;
  /** Its missing results and unlabelled differences. `totals` has each at its worst, so that none can raise its rank. */
  holes: number;
  /** US dollars a case; null when a price is unknown. */
  cost: number | null;
  /** It is not shown worse than the first. */
  nearBest: boolean;
  /** No other variant is at least as good on both axes of the frontier, and better on one. */
  onFrontier: boolean;
}

export interface Ranking {
  /** The variants' names, the fewest errors first. Two measures are weighed at the exchange rate, or else alike. */
  ranking: string[];
  standings: Placing[];
  /** The two measures, or the one and `cost`; null when there is no second axis. */
  frontier: [string, string] | null;
}

type Side = keyof Sides<unknown>;

/** A variant before it has its place. */
interface Entrant extends Pick<Placing, 'variant' | 'cases' | 'holes' | 'cost'> {
  errors: Values;
  /** By case id. */
  repeats: Map<string, Repeat[]>;
}

/** Orders a baseline and its candidates. `judged` has one entry a candidate. */
export function rank(judged: Judged[]): Ranking {
  const size = (each: Judged) => rankedPairs(each).length * 1000 + each.comparison.baseline.repeats;
  const fullest = judged.reduce((most, each) => (size(each) > size(most) ? each : most));
  const { plan, changes, measures: all } = fullest.comparison;
  const measures = all.filter(({ name }) => changes[name]);
  const weights = byMeasure(all, (name) => (name === all[0]?.name && plan.exchangeRate) || 1);
  const isRelative = judged.some(({ comparison }) => comparison.differencesOnly);

  const baselineErrors = errorsAtWorst(rankedPairs(fullest), 'baseline', measures);
  const start = isRelative ? byMeasure(measures, () => 0) : baselineErrors;
  const entrants = [
    entrantOf(fullest, 'baseline', start),
    ...judged.map((each) => {
      const change = changeOnAll(each, fullest, measures);
      const errors = byMeasure(measures, (name) => (start[name] ?? 0) + (change[name] ?? 0));
      return entrantOf(each, 'candidate', isRelative ? errors : withinScale(errors, fullest, measures));
    }),
  ].sort((a, b) => differenceOf(weigh(b.errors, weights), weigh(a.errors, weights)));

  const [best] = entrants as [Entrant];
  const isNearBest = ({ repeats }: Entrant) => {
    const pairs = [...repeats]
      .map(([id, candidate]) => ({
        id,
        identical: false,
        aged: false,
        baseline: best.repeats.get(id) ?? [],
        candidate,
      }))
      .filter(isPaired);
    // The best was picked from all of them, so the bar allows for every pair that could have been tested.
    const allowed = 0.05 / (entrants.length * (entrants.length - 1));
    return harmChance(clustersOn(scorePairs(pairs, fullest.cases), weights)) > allowed;
  };

  const [x, y] = measures.map(({ name }) => name);
  const priced = entrants.every(({ cost }) => cost !== null) && entrants.some(({ cost }) => cost);
  const frontier: Ranking['frontier'] = x && y ? [x, y] : x && priced ? [x, 'cost'] : null;
  const point = ({ errors, cost }: Entrant) =>
    (frontier ?? [x ?? '']).map((axis) => errors[axis] ?? cost ?? 0);
  const beats = (a: number[], b: number[]) =>
    a.every((value, at) => value <= (b[at] as number)) && a.join() !== b.join();
  const totalsOf = ({ errors }: Entrant) =>
    asTotals(errors, measures, isRelative ? [] : rankedPairs(fullest));
  return {
    ranking: entrants.map(({ variant }) => variant),
    standings: entrants.map((each) => ({
      variant: each.variant,
      cases: each.cases,
      totals: totalsOf(each),
      holes: each.holes,
      cost: each.cost,
      nearBest: each === best || isNearBest(each),
      onFrontier: !entrants.some((other) => beats(point(other), point(each))),
    })),
    frontier,
  };
}

/** The cases that the baseline was asked. They are what all the candidates have in common. */
const rankedPairs = remembered(({ scored }: Judged): Pair[] =>
  currentPairs(scored).filter(({ baseline, missing }) => baseline.length > 0 || missing?.baseline.length),
);

function entrantOf(judged: Judged, side: Side, errors: Values): Entrant {
  const { variant, cost, repeats, cases } = judged.comparison[side];
  const pairs = rankedPairs(judged);
  const countsUnlabelled = side === 'candidate' && !judged.comparison.sampled;
  const holesIn = (pair: Pair) =>
    (pair.missing?.[side].length || Number(pair[side].length === 0)) +
    (countsUnlabelled ? (pair.unlabelled?.count ?? 0) : 0);
  return {
    variant,
    cases: pairs.length,
    holes: sum(pairs.map(holesIn)),
    cost: cost && cost / repeats / cases,
    errors,
    repeats: new Map(currentPairs(judged.evidence.stages).map((pair) => [pair.id, pair[side]])),
  };
}

/** A side's errors, a mean per repeat, were each missing result a failure and the candidate wrong wherever there is no label. */
function errorsAtWorst(pairs: Pair[], side: Side, measures: Measure[]): Values {
  const errorsIn = (pair: Pair, name: string) => {
    const known = ((side === 'candidate' && pair.unlabelled?.worst) || pair)[side];
    const lost = pair.missing?.[side].length || Number(known.length === 0);
    const all = [...known, ...Array.from({ length: lost }, () => pair.maxima)];
    return mean(all.map((errors) => errors[name] ?? 0));
  };
  return byMeasure(measures, (name) => sum(pairs.map((pair) => errorsIn(pair, name))));
}

/** The candidate's errors less the baseline's, scaled up where it was judged on a sample of the cases. */
function changeOnAll(own: Judged, fullest: Judged, measures: Measure[]): Values {
  const { sampled, changes } = own.comparison;
  const pairs = rankedPairs(own);
  const all = rankedPairs(fullest);
  const before = errorsAtWorst(pairs, 'baseline', measures);
  const after = errorsAtWorst(pairs, 'candidate', measures);
  return byMeasure(measures, (name) => {
    if (sampled) return ((changes[name]?.difference ?? 0) * all.length) / sampled;
    const scale = pairs.length === all.length ? 1 : mostErrors(all, name) / (mostErrors(pairs, name) || 1);
    return scale * ((after[name] ?? 0) - (before[name] ?? 0));
  });
}

/** An estimate from a sample may pass either end of the scale. Unlabelled things lie beyond it, and stay counted. */
function withinScale(errors: Values, fullest: Judged, measures: Measure[]): Values {
  return byMeasure(measures, (name) => {
    const isHigherBetter = measures.some((measure) => measure.name === name && measure.better === 'higher');
    const most = isHigherBetter ? mostErrors(rankedPairs(fullest), name) : Number.POSITIVE_INFINITY;
    return Math.min(most, Math.max(0, errors[name] ?? 0));
  });
}
