import { differenceOf } from '../stats/descriptive.ts';
import { harmChance } from '../verdict/gain.ts';
import { byMeasure, type Measure, type Values, weigh } from '../verdict/measure.ts';
import { isPaired } from '../verdict/missing.ts';
import type { Extent } from '../verdict/pairs.ts';
import { asTotals, clustersOn, currentPairs, type Sides } from '../verdict/pairs.ts';
import type { Comparison, Judged } from './comparison.ts';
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
  /** It has no holes, and is not shown worse than the first. */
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

/** A variant before it has its place. */
interface Entrant extends Pick<Placing, 'variant' | 'cases' | 'holes' | 'cost'> {
  errors: Values;
  /** Its repeats, by case id. */
  repeats(): Map<string, Repeat[]>;
}

/** Orders a baseline and its candidates. `judged` has one entry a candidate. */
export function rank(judged: Judged[]): Ranking {
  const [fullest] = judged.toSorted(
    (a, b) =>
      b.atWorst.cases - a.atWorst.cases || b.comparison.baseline.repeats - a.comparison.baseline.repeats,
  ) as [Judged];
  const { plan, changes, measures: all } = fullest.comparison;
  const measures = all.filter(({ name }) => changes[name]);
  const weights = Object.fromEntries(
    all.map(({ name, weight = 1 }, at) => [name, (at === 0 && plan.exchangeRate) || weight]),
  );
  const isRelative = judged.some(({ comparison }) => comparison.differencesOnly);

  const start = isRelative ? byMeasure(measures, () => 0) : fullest.atWorst.errors.baseline;
  const entrants = [
    entrantOf(fullest, 'baseline', start),
    ...judged.map((each) => {
      const change = changeOnAll(each, fullest, measures);
      const errors = byMeasure(measures, (name) => (start[name] ?? 0) + (change[name] ?? 0));
      return entrantOf(
        each,
        'candidate',
        isRelative ? errors : withinScale(errors, fullest.atWorst, measures),
      );
    }),
  ].sort((a, b) => differenceOf(weigh(b.errors, weights), weigh(a.errors, weights)));

  const [best] = entrants as [Entrant];
  const bestRepeats = best.repeats();
  const isNearBest = ({ variant, repeats }: Entrant) => {
    if (judged.some(({ comparison }) => showsWorse(comparison, variant, best.variant))) return false;
    const pairs = [...repeats()]
      .map(([id, candidate]) => ({
        id,
        identical: false,
        aged: false,
        baseline: bestRepeats.get(id) ?? [],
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
    asTotals(errors, measures, isRelative ? { cases: 0, most: {} } : fullest.atWorst);
  return {
    ranking: entrants.map(({ variant }) => variant),
    standings: entrants.map((each) => ({
      variant: each.variant,
      cases: each.cases,
      totals: totalsOf(each),
      holes: each.holes,
      cost: each.cost,
      nearBest: each === best || (each.holes === 0 && isNearBest(each)),
      onFrontier: !entrants.some((other) => beats(point(other), point(each))),
    })),
    frontier,
  };
}

/** Whether this comparison's own verdict puts the one variant below the other. */
function showsWorse(
  { verdict, reason, baseline, candidate }: Comparison,
  worse: string,
  better: string,
): boolean {
  if (verdict === 'reject') return candidate.variant === worse && baseline.variant === better;
  return reason === 'gain' && baseline.variant === worse && candidate.variant === better;
}

function entrantOf(
  { comparison, evidence, atWorst }: Judged,
  side: keyof Sides<unknown>,
  errors: Values,
): Entrant {
  const { variant, cost, repeats, cases } = comparison[side];
  return {
    variant,
    cases: atWorst.cases,
    // A labelled sample stands for all the cases, so the rest are no holes in it.
    holes: comparison.sampled ? 0 : atWorst.holes[side],
    cost: cost && cost / repeats / cases,
    errors,
    repeats: () => new Map(currentPairs(evidence.stages).map((pair) => [pair.id, pair[side]])),
  };
}

/** The candidate's errors less the baseline's, scaled up where it was judged on a sample of the cases. */
function changeOnAll(
  { comparison, atWorst: own }: Judged,
  { atWorst: all }: Judged,
  measures: Measure[],
): Values {
  const { sampled, changes } = comparison;
  return byMeasure(measures, (name) => {
    if (sampled) return ((changes[name]?.difference ?? 0) * all.cases) / sampled;
    const scale = own.cases === all.cases ? 1 : (all.most[name] ?? 0) / (own.most[name] || 1);
    return scale * ((own.errors.candidate[name] ?? 0) - (own.errors.baseline[name] ?? 0));
  });
}

/** An estimate from a sample may pass either end of a score's scale. Errors on unlabelled things have no such end. */
function withinScale(errors: Values, { most }: Extent, measures: Measure[]): Values {
  const bounded = measures.map(({ name, isLevel }) => {
    const top = isLevel ? (most[name] ?? 0) : Number.POSITIVE_INFINITY;
    return [name, Math.min(top, Math.max(0, errors[name] ?? 0))];
  });
  return Object.fromEntries(bounded);
}
