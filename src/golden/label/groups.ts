import type { Candidate, Group, Label, SelectCase } from '../schema.ts';

/** Who is recorded for a label that a candidate had before it was given a group. */
export const IMPORTED = 'import';

/** The members of each group that has any. */
export function membersByLetter(found: SelectCase): Map<string, Candidate[]> {
  const members = new Map<string, Candidate[]>();
  for (const candidate of found.candidates) {
    if (candidate.group === undefined) continue;
    const others = members.get(candidate.group);
    if (others) others.push(candidate);
    else members.set(candidate.group, [candidate]);
  }
  return members;
}

/** A group's decision or, without one, the label that its labelled members agree on. */
export function labelOfGroup(group: Group, members: Candidate[]): Label | undefined {
  if (group.decision) return group.decision.label;
  const labels = new Set(members.flatMap(({ label }) => label ?? []));
  return labels.size === 1 ? [...labels][0] : undefined;
}

/** The groups that await an answer: those with unlabelled members, and facets set apart but not yet decided. */
export function openLetters(found: SelectCase): string[] {
  const members = membersByLetter(found);
  const isOpen = ({ letter, facet, decision }: Group) =>
    members.get(letter)?.some(({ label, overruled }) => !overruled && (!label || (facet && !decision)));
  return (found.groups ?? []).filter(isOpen).map(({ letter }) => letter);
}

/** The groups that an answer covers: the open ones or, when none is open, all. */
export function askedLetters(found: SelectCase): string[] {
  const open = openLetters(found);
  return open.length > 0 ? open : (found.groups ?? []).map(({ letter }) => letter);
}

/** Words that an answer may consist of, which so cannot be letters. */
const RESERVED = new Set(['ALL', 'AND', 'NO', 'YES']);

/** Adds a group under the letter after the last one given: A to Z, then AA, AB and so on. */
export function addGroup(found: SelectCase, group: Omit<Group, 'letter'>): string {
  found.groups ??= [];
  const rank = (letter: string) => [...letter].reduce((total, one) => total * 26 + one.charCodeAt(0) - 64, 0);
  let next = Math.max(0, ...found.groups.map(({ letter }) => rank(letter))) + 1;
  if (RESERVED.has(letterAt(next))) next++;
  found.groups.push({ letter: letterAt(next), ...group });
  return letterAt(next);
}

function letterAt(rank: number): string {
  const last = (rank - 1) % 26;
  return rank === 0 ? '' : letterAt((rank - 1 - last) / 26) + String.fromCharCode(65 + last);
}
