import type { Case } from '../cases/case.ts';
import { firstSpellings } from '../tables/spellings.ts';
import type { Both, Branch, Disagree, Merging } from '../tasks/common/merge.ts';
import { mergeKeys, mergeList, mergeValue, partOf } from '../tasks/common/three-way.ts';
import { type Item, isSelect, type SelectCase } from './case.ts';
import { addGroup } from './groups.ts';

export const selectMerging: Merging<SelectCase> = { namedAsOurs: spelledAsOurs, mergeOwnKeys: mergeLabels };

function spelledAsOurs(added: SelectCase[], ours: Case[]): SelectCase[] {
  const terms = (cases: Case[]) => cases.filter(isSelect).map(({ query }) => query);
  const spellings = firstSpellings(terms(added), terms(ours));
  return added.map((testCase) => ({ ...testCase, query: spellings.get(testCase.query) ?? testCase.query }));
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
