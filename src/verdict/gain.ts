import { mean, sum } from '../stats/descriptive.ts';
import { signFlip, signFlipScore } from '../stats/sign-flip.ts';
import { decidingScales, measureNames, sumScale, type Values } from './measure.ts';
import {
  type Cluster,
  clustersOn,
  type Need,
  type Pair,
  repeatsDone,
  SIDES,
  type Sides,
  totalDifference,
} from './pairs.ts';
import { checkpointsReached, type Plan } from './plan.ts';

/** The chance of a gain this large if each cluster's "better" or "worse" were a coin toss. Named ones are left out. */
export function gainChance(clusters: readonly Cluster[], repeats?: number): number {
  return signFlip(clusters.map((cluster) => (cluster.named ? 0 : totalDifference(cluster, repeats)))).lower;
}

/** The same for harm, in which every cluster counts. */
export function harmChance(clusters: readonly Cluster[]): number {
  return signFlip(clusters.map((cluster) => totalDifference(cluster))).higher;
}

/** Each checkpoint so far, with the repeats that its test counts: the latest counts all. */
export function gainTests(plan: Plan, pairs: readonly Pair[]): { repeats?: number; allowed: number }[] {
  const { all, now } = checkpointsReached(plan, repeatsDone(pairs));
  return all.map((checkpoint) => ({
    repeats: checkpoint === now ? undefined : checkpoint.repeats,
    allowed: checkpoint.gain,
  }));
}

/**
 * Whether errors fell in too many clusters for luck, so that the gain should carry over to new cases.
 * A gain shown at one checkpoint stands. `strictest` tightens the test of the measure that gained.
 */
export function showsGain(plan: Plan, pairs: readonly Pair[], strictest = 1): boolean {
  const deciding = decidingScales(plan, pairs).map((scale) => clustersOn(pairs, scale));
  const summed = deciding.length > 1 ? clustersOn(pairs, sumScale(pairs)) : undefined;
  return gainTests(plan, pairs).some(
    ({ repeats, allowed }) =>
      deciding.some((clusters) => gainChance(clusters, repeats) <= Math.min(allowed, strictest)) &&
      // The sum keeps out a change that only swaps one measure for another.
      (!summed || gainChance(summed, repeats) <= 2 * allowed),
  );
}

/** How the clusters lean on one deciding scale. */
export interface Lead {
  /** (better − worse) / √changed. One wild reply cannot move it far, as it can a total. */
  lead: number;
  better: number;
}

export function leads(plan: Plan, pairs: readonly Pair[]): Lead[] {
  return decidingScales(plan, pairs).map((scale) => {
    // An exchange rate weights the two measures' directions.
    const parts = Object.entries(scale).map(([name, weight]) =>
      clustersOn(pairs, { [name]: 1 }).map((cluster) =>
        cluster.named ? 0 : weight * Math.sign(totalDifference(cluster)),
      ),
    );
    const signs = (parts[0] ?? []).map((_, at) => sum(parts.map((part) => part[at] as number)));
    return { lead: -signFlipScore(signs), better: signs.filter((sign) => sign < 0).length };
  });
}

/** Fresh pairs of replies on each target. */
export function targetNeed(cases: string[]): Need {
  return { stage: 'target', repeats: Math.max(5, Math.ceil(30 / cases.length)), cases };
}

/** The gain test with each pair of replies as its unit, which says nothing about other cases. */
export function fixesTargets(plan: Plan, targets: readonly Pair[]): boolean {
  const replies = targets.flatMap((target) =>
    target.candidate.map((errors, at) => ({
      ...target,
      cluster: undefined,
      named: false,
      baseline: target.baseline.slice(at, at + 1),
      candidate: [errors],
    })),
  );
  return showsGain({ ...plan, fixed: true }, replies);
}

/** One target's errors, summed over its fresh pairs of replies. */
export interface TargetTotals extends Sides<Values> {
  id: string;
  pairs: number;
}

export function targetTotals(target: Pair): TargetTotals {
  const pairs = Math.min(target.baseline.length, target.candidate.length);
  const total = (side: Values[]) =>
    Object.fromEntries(
      measureNames([target]).map((name) => [
        name,
        sum(side.slice(0, pairs).map((errors) => errors[name] ?? 0)),
      ]),
    );
  return { id: target.id, pairs, baseline: total(target.baseline), candidate: total(target.candidate) };
}

/** What the candidate saves, as a share of what the baseline takes. */
export interface Saving {
  of: NonNullable<Plan['saving']>;
  /** Null when a price or a time is unknown. */
  share: number | null;
  shown: boolean;
}

export function measureSaving(plan: Plan, pairs: readonly Pair[], of: Saving['of']): Saving {
  const values = (side: number[] = [Number.NaN]) => side.map((spent) => ({ spent }));
  const spending = pairs.map((pair) => ({
    ...pair,
    named: false,
    baseline: values(pair.spent?.baseline),
    candidate: values(pair.spent?.candidate),
  }));
  const [before = 0, after = 0] = SIDES.map((side) =>
    sum(pairs.map(({ spent }) => mean(spent?.[side] ?? [Number.NaN]))),
  );
  if (!Number.isFinite(before + after)) return { of, share: null, shown: false };
  const chance = gainChance(clustersOn(spending, { spent: 1 }));
  return {
    of,
    share: before > 0 ? 1 - after / before : 0,
    shown: chance <= checkpointsReached(plan, 0).now.gain,
  };
}
