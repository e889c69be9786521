import * as z from 'zod';
import { caseId, type Label, type Stamp } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import type { Group, Item, SelectCase } from '../case.ts';
import type { FacetsOf } from '../facets.ts';
import { askedLetters, IMPORTED, labelOfGroup, membersByLetter } from '../groups.ts';
import { setApart } from './set-apart.ts';

const label = z.enum(['accept', 'reject']);

/** One thing that a person does to a case. */
export const editSchema = z.discriminatedUnion('type', [
  /** Accepts these groups and rejects the rest of `among`: by default the open groups or, with none open, all. */
  z.strictObject({
    type: z.literal('answer'),
    accept: z.union([z.array(z.string()), z.enum(['all', 'none'])]),
    among: z.array(z.string()).optional(),
    /** Groups whose imported labels the answer replaces. Elsewhere they stay. */
    replaces: z.array(z.string()).optional(),
  }),
  /** Decides some groups and leaves the others as they are. */
  z.strictObject({ type: z.literal('decide'), letters: z.array(z.string()), label }),
  /** Confirms the labels that the asked groups have, and gives them to any new members. */
  z.strictObject({ type: z.literal('keep'), among: z.array(z.string()).optional() }),
  z.strictObject({ type: z.literal('skip') }),
  /** The product takes its new group's decision. `to: null` leaves it out of every group, unlabelled. */
  z.strictObject({ type: z.literal('move'), id: z.string(), to: z.string().nullable() }),
  /** Labels one product whatever its group's decision. `label: null` hands it back to its group. */
  z.strictObject({ type: z.literal('overrule'), id: z.string(), label: label.nullable() }),
  /** Makes new groups of a buried facet's products, which keep their labels until those are answered. */
  z.strictObject({ type: z.literal('set-apart'), facet: z.string() }),
]);

export type Edit = z.infer<typeof editSchema>;

/** The edit, covering just these groups if it is an answer. */
export function withScope(edit: Edit, among: string[]): Edit {
  return edit.type === 'answer' || edit.type === 'keep' ? { ...edit, among } : edit;
}

/** Changes the case in place. */
export function applyEdit(
  testCase: SelectCase,
  edit: Edit,
  stamp: Stamp,
  facetsOf: FacetsOf = () => [],
): void {
  switch (edit.type) {
    case 'answer':
      answer(testCase, edit, stamp);
      break;
    case 'decide':
      for (const letter of edit.letters) decide(testCase, letter, { ...stamp, label: edit.label });
      break;
    case 'keep':
      keep(testCase, edit.among ?? askedLetters(testCase), stamp);
      break;
    case 'skip':
      testCase.skipped = stamp;
      break;
    case 'move':
      move(testCase, itemOf(testCase, edit.id), edit.to, stamp);
      break;
    case 'overrule':
      overrule(testCase, itemOf(testCase, edit.id), edit.label, stamp);
      break;
    case 'set-apart':
      setApart(testCase, edit.facet, facetsOf);
  }
}

function answer(
  testCase: SelectCase,
  { accept, among, replaces }: Edit & { type: 'answer' },
  stamp: Stamp,
): void {
  const asked = among ?? askedLetters(testCase);
  if (asked.length === 0) {
    throw new InputError(
      `"${caseId(testCase)}" has no groups to answer for. Make them with \`mihenk group\`.`,
    );
  }
  for (const item of testCase.candidates) {
    if (item.overruled?.by === IMPORTED && replaces?.includes(item.group ?? ''))
      Object.assign(item, { label: undefined, overruled: undefined });
  }
  const accepted = accept === 'all' ? asked : accept === 'none' ? [] : accept;
  // "None" to a question about one facet is a considered answer, not a blanket one.
  const blanket = !Array.isArray(accept) && asked.some((letter) => !groupOf(testCase, letter).facet);
  for (const letter of new Set([...accepted, ...asked])) {
    const label = accepted.includes(letter) ? 'accept' : 'reject';
    decide(testCase, letter, { ...stamp, label, ...(blanket && { blanket }) });
  }
}

function keep(testCase: SelectCase, letters: string[], stamp: Stamp): void {
  const members = membersByLetter(testCase);
  for (const letter of letters.filter((one) => members.has(one))) {
    const label = labelOfGroup(groupOf(testCase, letter), members.get(letter) ?? []);
    if (!label) throw new InputError(`Group ${letter} of "${caseId(testCase)}" has no label to keep.`);
    decide(testCase, letter, { ...stamp, label });
  }
}

function decide(testCase: SelectCase, letter: string, decision: NonNullable<Group['decision']>): void {
  const group = groupOf(testCase, letter);
  const members = testCase.candidates.filter((one) => one.group === letter && !one.overruled);
  const earlier = members.find(({ label }) => label === group.decision?.label)?.label;
  group.decision = decision;
  for (const item of members) {
    // A label that goes against the rest of its group was typed into the file, for this product alone.
    if (earlier && item.label && item.label !== earlier)
      item.overruled = { by: 'an edit of the file', at: decision.at };
    else item.label = decision.label;
  }
  testCase.skipped = undefined;
}

function move(testCase: SelectCase, item: Item, to: string | null, stamp: Stamp): void {
  const group = to === null ? undefined : groupOf(testCase, to);
  item.label = group && labelOfGroup(group, membersByLetter(testCase).get(group.letter) ?? []);
  item.group = group?.letter;
  // The stamp keeps a later `group` from putting it back.
  item.overruled = group ? undefined : stamp;
}

function overrule(testCase: SelectCase, item: Item, label: Label | null, stamp: Stamp): void {
  const group = testCase.groups?.find(({ letter }) => letter === item.group);
  item.label = label ?? group?.decision?.label;
  item.overruled = label ? stamp : undefined;
}

function groupOf(testCase: SelectCase, letter: string): Group {
  const groups = testCase.groups ?? [];
  const group = groups.find((one) => one.letter === letter);
  if (group) return group;
  const known = groups.map((one) => one.letter).join(' ') || 'none yet';
  throw new InputError(`"${caseId(testCase)}" has no group ${letter}. Its groups: ${known}.`);
}

function itemOf(testCase: SelectCase, id: string): Item {
  const item = testCase.candidates.find((one) => one.id === id);
  if (item) return item;
  throw new InputError(`"${caseId(testCase)}" has no product with the id "${id}".`);
}
