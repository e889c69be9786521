import { type Case, caseId, type GoldenSet } from '../cases/case.ts';
import { duplicateCases, linked } from '../cases/near-duplicates.ts';
import { TASKS, taskOf } from '../tasks/index.ts';
import { digest } from '../text/digest.ts';

const grouped = new WeakMap<GoldenSet, { facets: string; set: GoldenSet }>();

/** The set with each case's `cluster` and `slices` filled in: its own, and those that follow from what it is. */
export function withClustersAndSlices(set: GoldenSet, facets: Record<string, string>): GoldenSet {
  const known = grouped.get(set);
  if (known?.facets === JSON.stringify(facets)) return known.set;

  const duplicates = duplicateCases(set.cases).map((cases) => cases.map(caseId));
  const slicers = new Map(
    TASKS.map((task) => [
      task,
      task.slices?.(
        set.cases.filter((testCase) => taskOf(testCase) === task),
        facets,
      ),
    ]),
  );
  const cases = joinClusters(set.cases, duplicates).map((testCase) => {
    const slices = [...(testCase.slices ?? []), ...(slicers.get(taskOf(testCase))?.of(testCase) ?? [])];
    return { ...testCase, slices: [...new Set(slices)] };
  });
  const result = { ...set, cases };
  grouped.set(set, { facets: JSON.stringify(facets), set: result });
  return result;
}

/** The cases by cluster, in an order that is random but the same every time. */
export function shuffledClusters(cases: Case[]): Case[][] {
  const clusters = new Map<unknown, Case[]>();
  for (const testCase of cases) {
    const key = testCase.cluster ?? testCase;
    if (!clusters.get(key)?.push(testCase)) clusters.set(key, [testCase]);
  }
  // By digest, so that adding a case leaves the others in their order, and their stored replies in use.
  const ranked = [...clusters.values()].map((members) => ({
    members,
    rank: digest(caseId(members[0] as Case)),
  }));
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ members }) => members);
}

/** The cases, with those of each list of ids in one cluster. */
export function joinClusters(cases: Case[], lists: string[][]): Case[] {
  const listOf = new Map(lists.flatMap((ids) => ids.map((id) => [id, ids])));
  const joined = linked(cases, (testCase) =>
    [testCase.cluster, listOf.get(caseId(testCase))].filter(Boolean),
  );
  const clusterOf = new Map(
    joined.flatMap((some, index) => some.map((testCase) => [testCase, String(index)])),
  );
  return cases.map((testCase) => ({ ...testCase, cluster: clusterOf.get(testCase) }));
}
