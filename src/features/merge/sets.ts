import { type Case, caseId, casesById, type GoldenSet, seedOf } from '../../cases/case.ts';
import { type Item, isSelect, type SelectCase } from '../../search/case.ts';
import { addGroup } from '../../search/groups.ts';
import { familiesOf } from '../../set/split.ts';
import type { AnswerCase, Check } from '../../tasks/answer/case.ts';
import { checkHeader } from '../../tasks/answer/check-columns.ts';
import { clip } from '../../text/phrases.ts';
import { namedAsOurs } from './names.ts';
import { mergeKeys, mergeList, mergeValue, partOf, type Versions } from './values.ts';

export type Branch = 'ours' | 'theirs';

/** A label that the two branches give differently. */
export interface Disagreement extends Record<Branch, string> {
  case: string;
  /** The group, product or checks. */
  on: string;
}

export interface MergedSets {
  set: GoldenSet;
  disagreements: Disagreement[];

  leftHoldout: string[];
}

type Both<T> = Versions<T> & Record<Branch, T>;
/** Notes a disagreement, and says whose label to take. */
type Disagree = (on: string, ours: string, theirs: string) => Branch;

/** Two branches' sets as one. Where their labels disagree it takes those of `prefer`, and lists them. */
export function mergeSets(given: Both<GoldenSet>, prefer: Branch): MergedSets {
  const named = namedAsOurs(given.theirs.cases, given.ours.cases, given.base?.cases);
  const sets = { ...given, theirs: { ...given.theirs, cases: named } };
  const disagreements: Disagreement[] = [];
  const cases = mergeList(
    partOf(sets, (set) => set.cases),
    caseId,
    (versions) =>
      mergeCase(versions, (on, ours, theirs) => {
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

function mergeCase(versions: Both<Case>, disagree: Disagree): Case {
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
  const own = isSelect(ours)
    ? mergeLabels(versions as Both<SelectCase>, disagree)
    : mergeChecks(versions as Both<AnswerCase>, disagree);
  return { ...mergeKeys(versions), ...own, standing, split, slices: slices.length > 0 ? slices : undefined };
}

/** Checks merge kind by kind, as an import replaces them. */
function mergeChecks(versions: Both<AnswerCase>, disagree: Disagree): Partial<AnswerCase> {
  const kinds = new Set(
    [...versions.ours.checks, ...versions.theirs.checks].map((check) => checkHeader(check)),
  );
  const said = (checks: Check[]) => checks.map(({ value }) => value).join(', ') || 'none';
  const checks = [...kinds].flatMap((kind) => {
    const own = partOf(versions, (each) => each.checks.filter((check) => checkHeader(check) === kind));
    return mergeValue(own, (ours, theirs) => own[disagree(kind, said(ours), said(theirs))]) ?? [];
  });
  const grades = mergeList(
    partOf(versions, (each) => each.grades),
    ({ output }) => output,
    (grade) =>
      grade.ours.label === grade.theirs.label
        ? grade.ours
        : grade[disagree(`the reply "${clip(grade.ours.output, 40)}"`, grade.ours.label, grade.theirs.label)],
  );
  return {
    checks,
    grades: grades.length > 0 ? grades : undefined,
    fields:
      (versions.ours.fields ?? versions.theirs.fields) && mergeKeys(partOf(versions, ({ fields }) => fields)),
  };
}

function mergeLabels(given: Both<SelectCase>, disagree: Disagree): Partial<SelectCase> {
  const versions = { ...given, theirs: withFreeLetters(given) };
  const disputed = new Map<string | undefined, Branch>();
  const groups = mergeList(
    partOf(versions, (each) => each.groups),
    ({ letter }) => letter,
    (group) => {
      const { letter, name } = group.ours;
      const decision = mergeValue(
        partOf(group, (each) => each.decision),
        (ours, theirs) => {
          if (ours.label === theirs.label) return ours;
          disputed.set(letter, disagree(`group ${letter} ${name}`, ours.label, theirs.label));
          return disputed.get(letter) === 'ours' ? ours : theirs;
        },
      );
      return { ...mergeKeys(group), decision };
    },
  );
  const mergeItem = (item: Both<Item>): Item => {
    const labelled = partOf(item, ({ label, overruled }) => ({ label, overruled }));
    const winner = mergeValue(labelled, (ours, theirs) => {
      // A label given to one product goes before its group's.
      if (!ours.overruled !== !theirs.overruled) return ours.overruled ? ours : theirs;
      if (!ours.label || !theirs.label || ours.label === theirs.label) return ours.label ? ours : theirs;
      const byGroup = ours.overruled ? undefined : disputed.get(item.ours.group);
      return labelled[byGroup ?? disagree(item.ours.name ?? item.ours.id, ours.label, theirs.label)];
    });
    return { ...mergeKeys(item), ...winner };
  };
  const allItems = partOf(versions, ({ candidates, gone = [] }) => [...candidates, ...gone]);
  const offered = new Set(
    mergeList(
      partOf(versions, ({ candidates }) => candidates.map(({ id }) => id)),
      String,
      (id) => id.ours,
    ),
  );
  const items = mergeList(allItems, ({ id }) => id, mergeItem).map((item) => {
    const decision = groups.find(({ letter }) => letter === item.group)?.decision;
    if (!decision || !item.label || item.label === decision.label || item.overruled) return item;
    // Without a stamp of its own, its group's answer would take the other branch's label back.
    return { ...item, overruled: { by: 'merge', at: decision.at } };
  });
  const seconds = mergeList(
    partOf(versions, (each) => each.seconds),
    ({ by }) => by,
    ({ ours, theirs }) => (ours.at < theirs.at ? theirs : ours),
  );
  const orNone = <T>(list: T[]) => (list.length > 0 ? list : undefined);
  return {
    groups: orNone(groups),
    candidates: items.filter(({ id }) => offered.has(id)),
    gone: orNone(items.filter(({ id }) => !offered.has(id))),
    seconds: orNone(seconds),
  };
}

/** Their case, with new letters for the groups that both branches made under one letter, but not alike. */
function withFreeLetters({ base, ours, theirs }: Both<SelectCase>): SelectCase {
  const copy = structuredClone(theirs);
  const all = { ...ours, groups: [...(ours.groups ?? []), ...(theirs.groups ?? [])] };
  for (const group of copy.groups ?? []) {
    const { letter, name } = group;
    const rival = ours.groups?.find((other) => other.letter === letter);
    if (!rival || rival.name === name || base?.groups?.some((other) => other.letter === letter)) continue;
    group.letter = addGroup(all, { name });
    for (const item of [...copy.candidates, ...(copy.gone ?? [])])
      if (item.group === letter) item.group = group.letter;
  }
  return copy;
}
