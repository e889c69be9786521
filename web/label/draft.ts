import type { Label } from '../../src/cases/case.ts';
import { IMPORTED } from '../../src/search/groups.ts';
import type { GroupView, Member, Question } from '../../src/search/label/question.ts';
import { isAccepted, type PageEdit } from './preview-edit.ts';

/** What has been chosen but not saved: each toggled group, over an "all" or "none". */
export interface Draft {
  blanket?: 'all' | 'none';
  toggled: Record<string, boolean>;
}

/** An answered term asks nothing, so looking through it changes no label. */
export function isAsked({ status }: Question, group: GroupView): boolean {
  return group.asked && status !== 'answered';
}

export function isUntouched({ blanket, toggled }: Draft): boolean {
  return !blanket && Object.keys(toggled).length === 0;
}

/** A group's label as saved. A product that someone overruled is an exception, so it does not speak for its group. */
function savedLabel({ decision, label, members }: GroupView): Label | undefined {
  const speaks = ({ label, overruled }: Member) => label && (!overruled || overruled.by === IMPORTED);
  return decision || members.some(speaks) ? label : undefined;
}

export function chosenLabel(question: Question, draft: Draft, group: GroupView): Label | undefined {
  const covered = draft.blanket && (group.asked || question.status === 'answered');
  const accepted = draft.toggled[group.letter] ?? (covered ? draft.blanket === 'all' : undefined);
  return accepted === undefined ? savedLabel(group) : accepted ? 'accept' : 'reject';
}

/** Turning a labelled group over is meant for its imported labels too. Answering an open one is not. */
export function isTurned(question: Question, draft: Draft, group: GroupView): boolean {
  return !isAsked(question, group) && chosenLabel(question, draft, group) !== savedLabel(group);
}

/** Whether a product's own label outlasts its group's answer. */
export function keepsLabel({ overruled }: Member, turned = false): boolean {
  return overruled !== undefined && !(turned && overruled.by === IMPORTED);
}

/** The draft that would save this answer again. */
export function draftOf({ accept, among }: PageEdit & { type: 'answer' }): Draft {
  return { toggled: Object.fromEntries(among.map((letter) => [letter, isAccepted(accept, letter)])) };
}

/** The edit that saves a draft; undefined when there is nothing to save. */
export function answerOf(question: Question, draft: Draft): PageEdit | undefined {
  const chosen = (group: GroupView) => chosenLabel(question, draft, group);
  const among = question.groups.filter(
    (group) => isAsked(question, group) || chosen(group) !== savedLabel(group),
  );
  if (among.length === 0) return undefined;
  const letters = (some: GroupView[]) => some.map(({ letter }) => letter);
  const blanket = Object.keys(draft.toggled).length === 0 ? draft.blanket : undefined;
  const accept = blanket ?? letters(among.filter((group) => chosen(group) === 'accept'));
  return {
    type: 'answer',
    accept,
    among: letters(among),
    replaces: letters(among.filter((group) => isTurned(question, draft, group))),
  };
}
