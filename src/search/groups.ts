import type { Label } from '../cases/case.ts';
import { columnLetters } from '../text/phrases.ts';
import type { Group, Item, SelectCase } from './case.ts';

/** Who is recorded for a label that a candidate had before it was given a group. */
export const IMPORTED = 'import';

/** The members of each group that has any. */
export function membersByLetter(testCase: SelectCase): Map<string, Item[]> {
  const members = new Map<string, Item[]>();
  for (const item of testCase.candidates) {
    if (item.group === undefined) continue;
    const others = members.get(item.group);
    if (others) others.push(item);
    else members.set(item.group, [item]);
  }
  return members;
}

/** A group's decision or, without one, the label that its labelled members agree on. */
export function labelOfGroup(group: Group, members: Item[]): Label | undefined {
  if (group.decision) return group.decision.label;
  const labels = new Set(members.flatMap(({ label }) => label ?? []));
  return labels.size === 1 ? [...labels][0] : undefined;
}

/** The groups that await an answer: those with unlabelled members, and facets set apart but not yet decided. */
export function openLetters(testCase: SelectCase): string[] {
  const members = membersByLetter(testCase);
  const isOpen = ({ letter, facet, decision }: Group) =>
    members.get(letter)?.some(({ label, overruled }) => !overruled && (!label || (facet && !decision)));
  return (testCase.groups ?? []).filter(isOpen).map(({ letter }) => letter);
}

/** The groups that an answer covers: the open ones or, when none is open, all. */
export function askedLetters(testCase: SelectCase): string[] {
  const open = openLetters(testCase);
  return open.length > 0 ? open : (testCase.groups ?? []).map(({ letter }) => letter);
}

/** Words that an answer may consist of, which so cannot be letters. */
const RESERVED = new Set(['ALL', 'AND', 'NO', 'YES']);

/** Adds a group under the letter after the last one given: A to Z, then AA, AB and so on. */
export function addGroup(testCase: SelectCase, group: Omit<Group, 'letter'>): string {
  testCase.groups ??= [];
  const rank = (letter: string) => [...letter].reduce((total, one) => total * 26 + one.charCodeAt(0) - 64, 0);
  let next = Math.max(0, ...testCase.groups.map(({ letter }) => rank(letter))) + 1;
  if (RESERVED.has(columnLetters(next))) next++;
  testCase.groups.push({ letter: columnLetters(next), ...group });
  return columnLetters(next);
}
