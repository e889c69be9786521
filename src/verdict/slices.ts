import { sum } from '../stats/descriptive.ts';
import { harmChance } from './gain.ts';
import { costScale, decidingScales, sumScale } from './measure.ts';
import { type Cluster, clustersOn, meanDifference, type Pair, totalDifference } from './pairs.ts';
import type { Plan } from './plan.ts';

/** The chance that any slice of an unchanged variant is called worse. */
const CHANCE = 0.01;

/** How the cases that share a class or a tag changed. */
export interface SliceChange {
  name: string;
  cases: number;
  /** In errors a repeat, weighed at the exchange rate if there is one. */
  difference: number;
  /** How many of its cases got worse and better. */
  worseIn: number;
  betterIn: number;
  /** Shown across its cases, allowing for the number of slices. */
  worse: boolean;
  /** The user allows it to be worse. */
  waived?: true;
}

export function sliceChanges(plan: Plan, pairs: readonly Pair[]): SliceChange[] {
  const members = new Map<string, Pair[]>();
  const add = (name: string, pair: Pair) => members.get(name)?.push(pair) ?? members.set(name, [pair]);
  for (const pair of pairs) {
    for (const name of pair.slices ?? []) add(name, pair);
    for (const { name, ...errors } of pair.parts ?? [])
      if (!pair.slices?.includes(name)) add(name, { ...pair, ...errors });
  }
  if (members.size === 0) return [];
  const scales = decidingScales(plan, pairs);
  const total = plan.exchangeRate === undefined ? sumScale(pairs) : costScale(plan.exchangeRate, pairs);
  const tests = new Map(
    [...members].map(([name, own]) => [name, scales.map((scale) => clustersOn(own, scale))]),
  );
  const allowed = chanceForEach([...tests.values()].flat());

  return [...members]
    .map(([name, own]): SliceChange => {
      const moves = clustersOn(
        own.map((pair) => ({ ...pair, cluster: undefined })),
        total,
      ).map(meanDifference);
      return {
        name,
        cases: own.length,
        difference: sum(moves),
        worseIn: moves.filter((by) => by > 0).length,
        betterIn: moves.filter((by) => by < 0).length,
        worse: (tests.get(name) ?? []).some((clusters) => harmChance(clusters) <= allowed),
        ...(plan.waived?.includes(name) && { waived: true }),
      };
    })
    .sort(
      (a, b) =>
        Number(b.worse) - Number(a.worse) || b.difference - a.difference || (a.name < b.name ? -1 : 1),
    );
}

/** Tarone's correction: a slice in which too little changed could never be called worse, and so takes no share. */
function chanceForEach(tests: Cluster[][]): number {
  const least = tests.map(
    (clusters) => 0.5 ** clusters.filter((cluster) => totalDifference(cluster) !== 0).length,
  );
  let shares = 1;
  while (least.filter((p) => p <= CHANCE / shares).length > shares) shares++;
  return CHANCE / shares;
}

export function blockingSlices({ slices }: { slices: SliceChange[] }): SliceChange[] {
  return slices.filter(({ worse, waived }) => worse && !waived);
}
