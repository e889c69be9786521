import { type Case, caseId, casesById, type GoldenSet, seedOf } from '../../cases/case.ts';
import { familiesOf } from '../../set/split.ts';
import type { Both, Branch, Disagree, Merging } from '../../tasks/common/merge.ts';
import { mergeKeys, mergeList, partOf } from '../../tasks/common/three-way.ts';
import { loadByKind } from '../../tasks/index.ts';

/** A label that the two branches give differently. */
export interface Disagreement extends Record<Branch, string> {
  case: string;
  /** What in the case they disagree on. */
  on: string;
}

export interface MergedSets {
  set: GoldenSet;
  disagreements: Disagreement[];

  leftHoldout: string[];
}

/** Two branches' sets as one. Where their labels disagree it takes those of `prefer`, and lists them. */
export async function mergeSets(given: Both<GoldenSet>, prefer: Branch): Promise<MergedSets> {
  const merging = await loadByKind((task) => task.merge?.());
  const named = namedAsOurs(given, merging);
  const sets = { ...given, theirs: { ...given.theirs, cases: named } };
  const disagreements: Disagreement[] = [];
  const cases = mergeList(
    partOf(sets, (set) => set.cases),
    caseId,
    (versions) =>
      mergeCase(versions, merging.get(versions.ours.kind), (on, ours, theirs) => {
        disagreements.push({ case: caseId(versions.ours), on, ours, theirs });
        return prefer;
      }),
  );
  const settled = mergeKeys(partOf(sets, (set) => set.settled));
  const set = {
    ...mergeKeys(sets),
    cases,
    nextSerial: Math.max(sets.ours.nextSerial, sets.theirs.nextSerial),
  };
  const taken = new Set<number>();
  for (const [index, testCase] of cases.entries()) {
    if (taken.size < taken.add(testCase.serial).size) continue;
    const serial = set.nextSerial++;
    cases[index] = { ...testCase, serial, seed: seedOf(testCase) };
    // A finding's id ends in its case's serial.
    for (const [id, stamp] of Object.entries(sets.theirs.settled ?? {})) {
      if (id.endsWith(`-${testCase.serial}`)) settled[id.replace(/\d+$/, String(serial))] = stamp;
    }
  }
  const leftHoldout = openExposed(cases, [sets.ours, sets.theirs]);
  return {
    set: { ...set, settled: Object.keys(settled).length > 0 ? settled : undefined },
    disagreements,
    leftHoldout,
  };
}

/** Their cases, with the new ones named as importing them into our set would name them. */
function namedAsOurs({ base, ours, theirs }: Both<GoldenSet>, byKind: Map<string, Merging>): Case[] {
  const old = casesById(base?.cases ?? []);
  const renamed = new Map<Case | undefined, Case>();
  for (const [kind, merging] of byKind) {
    const added = theirs.cases.filter((testCase) => testCase.kind === kind && !old.has(caseId(testCase)));
    for (const [index, named] of merging.namedAsOurs(added, ours.cases).entries())
      renamed.set(added[index], named);
  }
  return theirs.cases.map((testCase) => renamed.get(testCase) ?? testCase);
}

/** Opens, in place, each holdout case that only the merge has put beside an open one like it. Names all that left. */
function openExposed(cases: Case[], branches: GoldenSet[]): string[] {
  const sides = branches.map((set) => casesById(set.cases));
  const exposed = new Set(
    familiesOf(cases).flatMap((family) => {
      const open = family.filter(({ standing }) => standing !== 'holdout');
      const complete = sides.filter((side) => open.every((each) => side.has(caseId(each))));
      return open.length === 0
        ? []
        : family.filter(
            (each) => each.standing === 'holdout' && !complete.some((side) => side.has(caseId(each))),
          );
    }),
  );
  for (const [index, each] of cases.entries())
    if (exposed.has(each)) cases[index] = { ...each, standing: 'train' };
  const wasHeld = (id: string) => sides.some((side) => side.get(id)?.standing === 'holdout');
  return cases
    .filter(({ standing }) => standing === 'train')
    .map(caseId)
    .filter(wasHeld);
}

/** A case that either branch has used in the open cannot be held out. */
function openness({ standing, split }: Case, base: Case | undefined): number {
  return standing === 'seen' ? 3 : standing === 'holdout' ? 1 : split || !base ? 2 : 0;
}

function mergeCase(versions: Both<Case>, merging: Merging | undefined, disagree: Disagree): Case {
  const { ours, theirs } = versions;
  if (ours.kind !== theirs.kind) return versions[disagree('its kind', ours.kind, theirs.kind)];
  if (!versions.base && ours.query !== theirs.query)
    return versions[disagree('its query', ours.query, theirs.query)];
  const { standing, split } = openness(theirs, versions.base) > openness(ours, versions.base) ? theirs : ours;
  const slices = mergeList(
    partOf(versions, (each) => each.slices),
    String,
    (slice) => slice.ours,
  ).sort();
  const own = merging?.mergeOwnKeys(versions, disagree);
  return { ...mergeKeys(versions), ...own, standing, split, slices: slices.length > 0 ? slices : undefined };
}
