import { IMPORTED } from '../label/groups.ts';
import type { Candidate, SelectCase } from '../schema.ts';

/** The candidates that grouping may place: named, in no group, and not taken out of one by a person. */
export function unplaced(found: SelectCase): Candidate[] {
  return found.candidates.filter(
    ({ name, group, label, overruled }) => name?.trim() && group === undefined && (label || !overruled),
  );
}

/** Puts a candidate in a group. It gets no label by that, and a label that it has becomes its own. */
export function assign(candidate: Candidate, letter: string, at: string): void {
  candidate.group = letter;
  if (candidate.label) candidate.overruled ??= { by: IMPORTED, at };
}

/** Empties the groups that nobody has answered for. Their letters are not given again. */
export function dissolveUndecided(found: SelectCase): void {
  const undecided = new Set(found.groups?.flatMap(({ letter, decision }) => (decision ? [] : letter)));
  // A facet that was set apart to be asked holds labels from an earlier answer, which must stay open to change.
  for (const { group = '', label, overruled } of found.candidates)
    if (label && !overruled) undecided.delete(group);
  for (const candidate of found.candidates) {
    if (undecided.has(candidate.group ?? '')) candidate.group = undefined;
  }
}

/** A facet's group is named after the facet and its kind: "multipack: çilekli, muzlu". */
export function facetName(facet: string, kind: string | undefined): string {
  return kind === undefined || kind === facet ? facet : `${facet}: ${kind}`;
}
