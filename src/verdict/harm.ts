import { sum } from '../stats/descriptive.ts';
import { halfWidth, leastHalfWidth, sumAcross, welchSum } from '../stats/welch.ts';
import { decidingScales } from './measure.ts';
import { type Cluster, copiedSides, informative, meanDifference, type Pair, repeatsDone } from './pairs.ts';
import { type Checkpoint, checkpoints, checkpointsReached, extraDeviations, type Plan } from './plan.ts';

/** The widest margin that the gate gives itself, as a share of the maximum. */
const WIDEST_MARGIN = 0.05;
/** The chance that a gate with a widened margin fails a variant that has not changed. */
const FALSE_ALARM = 0.02;

/** The change in errors on these very cases, and how far noise could have moved it. */
export interface Harm {
  difference: number;
  /** The least and the most harm that the replies leave possible. */
  floor: number;
  ceiling: number;
  /** The ceiling that this many repeats would likely give, if the difference stays as it is. */
  ceilingAt(repeats: number): number;
}

/** Whether the repeats show the noise. Otherwise all of the spread across cases has to be taken for noise. */
function isNoiseKnown(plan: Plan, pairs: readonly Pair[]): boolean {
  const repeated = informative(pairs).every(
    ({ baseline, candidate }) => baseline.length > 1 && candidate.length > 1,
  );
  return !plan.recorded && repeated && (plan.deterministic || copiedSides(pairs).length === 0);
}

export function estimateHarm(plan: Plan, pairs: readonly Pair[], clusters: Cluster[]): Harm {
  const done = repeatsDone(pairs);
  const { now } = checkpointsReached(plan, done);
  const known = isNoiseKnown(plan, pairs);
  const estimate = known
    ? welchSum(measured(clusters).map(({ baseline, candidate }) => [baseline, candidate]))
    : sumAcross(clusters.map(meanDifference));
  const { difference, variance } = estimate;
  const unseen = (repeats: number) => unseenVariance(plan, pairs, clusters, repeats);
  // More repeats shrink the noise, but not where they would only be copies of those that we have.
  const shrinks = known || (done === 1 && !plan.recorded);
  const half = halfWidth(estimate, now.worse);
  // Where few cases changed, their spread is only roughly normal. So it shows harm only if that is beyond the margin.
  const trusted = known || Math.abs(difference) - half > plainMargin(plan, clusters);
  const most = sum(clusters.map(({ maximum }) => maximum));
  return {
    difference,
    floor: trusted ? difference - half : Number.NEGATIVE_INFINITY,
    ceiling: Math.min(most, difference + halfWidth(estimate, now.ceiling, unseen(done))),
    ceilingAt: (repeats) =>
      difference +
      deviationsToSettle(plan) *
        Math.sqrt((shrinks ? (variance * done) / repeats : variance) + unseen(repeats)),
  };
}

/** An effect of 2.8 standard deviations passes a test at 2.5% four times in five. A stricter test needs more. */
export function deviationsToSettle(plan: Plan): number {
  return 2.8 + extraDeviations(plan);
}

/**
 * Allows for whole-case failures too rare to have shown in so few repeats: two of them, and more among several
 * candidates, where one is likely to have been lucky. A recording cannot be asked again, so it goes without.
 */
export function unseenVariance(
  plan: Plan,
  pairs: readonly Pair[],
  clusters: Cluster[],
  repeats: number,
): number {
  if (plan.recorded || (plan.deterministic && copiedSides(pairs).length === 2)) return 0;
  const collapse =
    sum(measured(clusters).map(({ maximum }) => maximum)) / Math.max(1, informative(pairs).length);
  return (2 + Math.log(Math.max(1, plan.candidates))) * (collapse / Math.max(1, repeats)) ** 2;
}

/** The plan's margin, in errors. Rounded, so that 29% of 100 tolerates 29. */
export function plainMargin(plan: Plan, clusters: Cluster[]): number {
  return Number((plan.margin * sum(clusters.map(({ maximum }) => maximum))).toPrecision(12));
}

/**
 * A margin that an unchanged variant will meet by the last checkpoint. It is worked out from the baseline's
 * noise alone, so that an unsteady candidate cannot widen it. A margin that the user set stays.
 */
export function resolvableMargin(plan: Plan, pairs: readonly Pair[], clusters: Cluster[]): number {
  const least = plainMargin(plan, clusters);
  const baselines = measured(clusters).map(({ baseline }) => baseline);
  const done = baselines[0]?.length ?? 0;
  if (!plan.mayWiden || baselines.some(({ length }) => length < 2) || done === 0) return least;

  const last = checkpoints(plan).at(-1) as Checkpoint;
  const repeats = plan.fixed ? done : Math.max(done, last.repeats);
  const noise = welchSum(baselines.map((baseline) => [baseline, baseline]));
  const spread = Math.sqrt(
    (noise.variance * done) / repeats + unseenVariance(plan, pairs, clusters, repeats),
  );
  const deviations =
    leastHalfWidth(last.ceiling) + leastHalfWidth(FALSE_ALARM / decidingScales(plan, pairs).length);
  return Math.max(
    least,
    Math.min(deviations * spread, plainMargin({ ...plan, margin: WIDEST_MARGIN }, clusters)),
  );
}

function measured(clusters: Cluster[]): Cluster[] {
  return clusters.filter(({ baseline, candidate }) => baseline.length > 0 && candidate.length > 0);
}
