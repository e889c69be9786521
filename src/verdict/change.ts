import { differenceOf, mean, sum } from '../stats/descriptive.ts';
import { halfWidth, sumAcross } from '../stats/welch.ts';
import { gainChance, gainTests, harmChance } from './gain.ts';
import { estimateHarm, plainMargin, resolvableMargin } from './harm.ts';
import { assertedNames, costScale, type Scale, type Values, weigh } from './measure.ts';
import {
  clustersOf,
  clustersOn,
  informative,
  meanDifference,
  type Pair,
  repeatsDone,
  swapped,
} from './pairs.ts';
import { checkpointsReached, isGate, type Plan } from './plan.ts';
import { type SliceChange, sliceChanges } from './slices.ts';

/** How one measure changed, in means per repeat. `ceiling` and `margin` are amounts of harm. */
export interface Change {
  /** The measure's maximum: for errors, the number of assertions. */
  assertions: number;
  /** The candidate's total less the baseline's, on the measure's own scale. */
  difference: number;
  /** The 95% range of the difference on as many new cases, from the spread across these. */
  range: [low: number, high: number];
  /** The most harm that the replies leave possible on these cases. */
  ceiling: number;
  /** The harm that is tolerated. */
  margin: number;
  /** The harm with every case weighed alike, in whole cases, and how much of that is tolerated. */
  casesLost: number;
  casesTolerated: number;
  /** By more than noise explains, on these cases. */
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

export interface Changes {
  /** By measure. One that has no assertions is absent. */
  changes: Record<string, Change>;
  /** With an exchange rate: both measures together, counted in the second. The verdict then rests on this alone. */
  cost?: Change;
  /** The worst first. */
  slices: SliceChange[];
}

/** How each measure and slice changed, and the cost when there is an exchange rate. */
export function measureChanges(plan: Plan, pairs: readonly Pair[]): Changes {
  const { exchangeRate } = plan;
  return {
    changes: Object.fromEntries(
      assertedNames(pairs).map((name) => [name, measureChange(plan, pairs, { [name]: 1 })]),
    ),
    ...(exchangeRate !== undefined && { cost: measureChange(plan, pairs, costScale(exchangeRate, pairs)) }),
    slices: sliceChanges(plan, pairs),
  };
}

/** The changes that a verdict rests on. */
export function deciding({ changes, cost }: Pick<Changes, 'changes' | 'cost'>): Change[] {
  return cost ? [cost] : Object.values(changes);
}

export function isWithinMargin(change: Change): boolean {
  return change.ceiling <= change.margin && !losesCases(change);
}

/** Weighing cases alike keeps a giant case from widening the margin, and small ones from being wiped out unseen. */
export function losesCases({ casesLost, casesTolerated }: Change): boolean {
  return casesLost > casesTolerated;
}

/** Some case got better, and none got worse. */
export function isOneWay({ betterCases, worseCases }: Change): boolean {
  return betterCases.length > 0 && worseCases.length === 0;
}

function measureChange(plan: Plan, pairs: readonly Pair[], scale: Scale): Change {
  const { now } = checkpointsReached(plan, repeatsDone(pairs));
  const clusters = clustersOn(pairs, scale);
  const alike = clustersOf(pairs, (errors, { maxima }) => weigh(errors, scale) / (weigh(maxima, scale) || 1));
  const { difference, floor, ceiling } = estimateHarm(plan, pairs, clusters);
  const half = halfWidth(sumAcross(clusters.map(meanDifference)), 0.025);
  const tests = gainTests(plan, pairs).map(({ repeats, allowed }) => ({
    allowed,
    p: gainChance(clusters, repeats),
  }));
  const gain = tests.find(({ p, allowed }) => p <= allowed);
  const assertions = sum(clusters.map(({ maximum }) => maximum));
  return {
    assertions,
    difference: rounded(difference),
    range: [Math.max(-assertions, difference - half), Math.min(assertions, difference + half)],
    ceiling,
    margin: isGate(plan) ? resolvableMargin(plan, pairs, clusters) : plainMargin(plan, clusters),
    casesLost: rounded(sum(alike.map(meanDifference))),
    casesTolerated: resolvableMargin(plan, pairs, alike),
    better:
      gain !== undefined || 2 * difference - floor < 0 || harmChance(clusters.map(swapped)) <= now.worse,
    worse: floor > 0 || harmChance(clusters) <= now.worse,
    carriesOver: gain !== undefined,
    p: (gain ?? tests.at(-1))?.p ?? 1,
    ...movedCases(pairs, scale),
  };
}

function movedCases(pairs: readonly Pair[], scale: Scale): Pick<Change, 'betterCases' | 'worseCases'> {
  const level = (side: Values[]) => mean(side.map((errors) => weigh(errors, scale)));
  const moved = informative(pairs)
    .map(({ id, baseline, candidate }) => ({ id, by: differenceOf(level(baseline), level(candidate)) }))
    .filter(({ by }) => by !== 0)
    .sort((a, b) => Math.abs(b.by) - Math.abs(a.by) || (a.id < b.id ? -1 : 1));
  return {
    betterCases: moved.filter(({ by }) => by < 0).map(({ id }) => id),
    worseCases: moved.filter(({ by }) => by > 0).map(({ id }) => id),
  };
}

/** Without the dust that adding fractions leaves. */
function rounded(value: number): number {
  return Number(value.toFixed(10)) + 0;
}
