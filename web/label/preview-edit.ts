import type { Label } from '../../src/cases/case.ts';
import { IMPORTED } from '../../src/search/groups.ts';
import type { Edit } from '../../src/search/label/edit.ts';
import type { GroupView, Member, Question } from '../../src/search/label/question.ts';

/** The edits that the page makes. */
export type PageEdit = Edit & ({ type: 'skip' | 'move' | 'overrule' } | { type: 'answer'; among: string[] });

const UNSAVED_STAMP = { by: '', at: '' };

/** How a question will look once an edit is saved. It is shown until the server's own answer replaces it. */
export function previewEdit(question: Question, edit: PageEdit): Question {
  const next = structuredClone(question);
  const groupOf = (letter: string | null) => next.groups.find((group) => group.letter === letter);
  if (edit.type === 'skip') return next.status === 'open' ? { ...next, status: 'skipped' } : next;
  if (edit.type === 'answer') {
    for (const group of edit.among.flatMap((letter) => groupOf(letter) ?? [])) {
      if (edit.replaces?.includes(group.letter))
        for (const member of group.members)
          if (member.overruled?.by === IMPORTED) member.overruled = undefined;
      decide(group, isAccepted(edit.accept, group.letter) ? 'accept' : 'reject');
    }
    return { ...next, status: 'answered' };
  }
  const from = next.groups.find(({ members }) => members.some(({ id }) => id === edit.id));
  const list = from?.members ?? next.ungrouped;
  const member = list.find(({ id }) => id === edit.id) as Member;
  if (edit.type === 'overrule') {
    Object.assign(member, {
      label: edit.label ?? from?.decision?.label,
      overruled: edit.label ? UNSAVED_STAMP : undefined,
    });
    return next;
  }
  const to = groupOf(edit.to);
  list.splice(list.indexOf(member), 1);
  (to?.members ?? next.ungrouped).push({
    ...member,
    label: to?.label,
    overruled: to ? undefined : UNSAVED_STAMP,
  });
  return { ...next, groups: next.groups.filter(({ members }) => members.length > 0) };
}

function decide(group: GroupView, label: Label): void {
  Object.assign(group, { label, decision: { ...UNSAVED_STAMP, label } });
  for (const member of group.members) if (!member.overruled) member.label = label;
}

export function isAccepted(accept: string[] | 'all' | 'none', letter: string): boolean {
  return accept === 'all' || (accept !== 'none' && accept.includes(letter));
}
