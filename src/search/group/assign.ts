import type { Item, SelectCase } from '../case.ts';
import { IMPORTED } from '../groups.ts';

/** The candidates that grouping may place: named, in no group, and not taken out of one by a person. */
export function unplaced(testCase: SelectCase): Item[] {
  return testCase.candidates.filter(
    ({ name, group, label, overruled }) => name?.trim() && group === undefined && (label || !overruled),
  );
}

/** Puts an item in a group. It gets no label by that, and a label that it has becomes its own. */
export function assign(item: Item, letter: string, at: string): void {
  item.group = letter;
  if (item.label) item.overruled ??= { by: IMPORTED, at };
}

/** Empties the groups that nobody has answered for. Their letters are not given again. */
export function dissolveUndecided(testCase: SelectCase): void {
  const undecided = new Set(testCase.groups?.flatMap(({ letter, decision }) => (decision ? [] : letter)));
  // A facet that was set apart to be asked holds labels from an earlier answer, which must stay open to change.
  for (const { group = '', label, overruled } of testCase.candidates)
    if (label && !overruled) undecided.delete(group);
  for (const item of testCase.candidates) {
    if (undecided.has(item.group ?? '')) item.group = undefined;
  }
}

/** A facet's group is named after the facet and its kind: "multipack: çilekli, muzlu". */
export function facetName(facet: string, kind: string | undefined): string {
  return kind === undefined || kind === facet ? facet : `${facet}: ${kind}`;
}
