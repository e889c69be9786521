import type { Case } from '../cases/case.ts';
import { differenceOf } from '../stats/descriptive.ts';
import { isYes } from '../verdict/answer.ts';
import { harmChance } from '../verdict/gain.ts';
import { byMeasure, harmOf, type Measure, type Values, valuesOf, weigh } from '../verdict/measure.ts';
import { clustersOn, currentPairs, type Sides } from '../verdict/pairs.ts';
import type { Comparison } from './comparison.ts';
import type { Evidence } from './evidence.ts';
import { scorePairs } from './pairs.ts';
import type { Summary } from './summary.ts';

/** One variant's place among several. */
export interface Placing {
  variant: string;
  /** The cases that it was measured on. One that stopped early has its totals estimated for all the others' cases. */
  cases: number;
  /** Each measure's total, a mean per repeat. With labels on the differences alone, its change from the baseline. */
  totals: Values;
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

type Judged = Pick<
  Comparison,
  'baseline' | 'candidate' | 'changes' | 'measures' | 'plan' | 'differencesOnly' | 'sampled'
>;

/** Orders a baseline and its candidates. `evidence` and `judged` have one entry a candidate. */
export function rank(evidence: Evidence[], judged: Judged[], cases: Map<string, Case>): Ranking {
  const size = ({ baseline }: Judged) => baseline.cases * 1000 + baseline.repeats;
  const fullest = judged.reduce((most, each) => (size(each) > size(most) ? each : most));
  const { baseline, plan } = fullest;
  const measures = fullest.measures.filter(({ name }) => fullest.changes[name]);
  const weights = byMeasure(
    fullest.measures,
    (name) => (name === fullest.measures[0]?.name && plan.exchangeRate) || 1,
  );

  const entry = (
    summary: Summary,
    totals: Values,
    from: Evidence | undefined,
    side: keyof Sides<unknown>,
  ) => ({
    summary,
    totals,
    errors: byMeasure(measures, (name) =>
      harmOf(measures.find((each) => each.name === name) as Measure, { baseline: {}, candidate: totals }),
    ),
    cost: summary.cost && summary.cost / summary.repeats / summary.cases,
    repeats: new Map(currentPairs(from?.stages ?? {}).map((pair) => [pair.id, pair[side]])),
  });
  const isRelative = judged.some(({ differencesOnly }) => differencesOnly);
  const estimated = ({ candidate, changes, sampled }: Judged) =>
    byMeasure(measures, (name) => {
      if (isRelative)
        return ((changes[name]?.difference ?? 0) * baseline.cases) / (sampled ?? candidate.cases);
      if (candidate.cases === baseline.cases) return candidate[name] ?? 0;
      const scale = (fullest.changes[name]?.assertions ?? 0) / (changes[name]?.assertions ?? 1);
      return Math.max(0, (baseline[name] ?? 0) + scale * (changes[name]?.difference ?? 0));
    });
  const entries = [
    entry(
      baseline,
      valuesOf(isRelative ? {} : baseline, measures),
      evidence[judged.indexOf(fullest)],
      'baseline',
    ),
    ...judged.map((each, index) => entry(each.candidate, estimated(each), evidence[index], 'candidate')),
  ].sort((a, b) => differenceOf(weigh(b.errors, weights), weigh(a.errors, weights)));

  const [best] = entries as [(typeof entries)[number]];
  const isNearBest = ({ repeats }: typeof best) => {
    const pairs = [...repeats].flatMap(([id, candidate]) => {
      const first = best.repeats.get(id);
      return first ? { id, identical: false, aged: false, baseline: first, candidate } : [];
    });
    // The best was picked from all of them, so the bar allows for every pair that could have been tested.
    const allowed = 0.05 / (entries.length * (entries.length - 1));
    return harmChance(clustersOn(scorePairs(pairs, cases), weights)) > allowed;
  };

  const [x, y] = measures.map(({ name }) => name);
  const priced = entries.every(({ cost }) => cost !== null) && entries.some(({ cost }) => cost);
  const frontier: Ranking['frontier'] = x && y ? [x, y] : x && priced ? [x, 'cost'] : null;
  const point = ({ errors, cost }: typeof best) =>
    (frontier ?? [x ?? '']).map((axis) => errors[axis] ?? cost ?? 0);
  const beats = (a: number[], b: number[]) =>
    a.every((value, at) => value <= (b[at] as number)) && a.join() !== b.join();
  return {
    ranking: entries.map(({ summary }) => summary.variant),
    standings: entries.map((each) => ({
      variant: each.summary.variant,
      cases: each.summary.cases,
      totals: each.totals,
      cost: each.cost,
      nearBest: each === best || isNearBest(each),
      onFrontier: !entries.some((other) => beats(point(other), point(each))),
    })),
    frontier,
  };
}

/** The comparison that answers the command: one that fails a gate, the adopted one that saves most, or else the best. */
export function leadOf<C extends Pick<Comparison, 'candidate' | 'plan' | 'verdict' | 'gate' | 'saving'>>(
  { ranking }: Ranking,
  comparisons: C[],
): C | undefined {
  const place = ({ candidate }: C) => ranking.indexOf(candidate.variant);
  const ordered = comparisons.toSorted(
    (a, b) => (b.saving?.share ?? 0) - (a.saving?.share ?? 0) || place(a) - place(b),
  );
  const decides = (each: C) =>
    each.gate && !each.saving ? !isYes(each.plan, each) : each.verdict === 'adopt';
  return ordered.find(decides) ?? ordered[0];
}
