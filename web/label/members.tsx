import type { KeyboardEvent } from 'react';
import type { Label } from '../../src/cases/case.ts';
import type { GroupView, Member, Question } from '../../src/search/label/question.ts';
import { grouped } from '../../src/text/phrases.ts';
import { LabelMark } from '../ui/label-mark.tsx';
import { keepsLabel } from './draft.ts';
import { edit } from './labelling.ts';

/** A group's products. Overruling or moving one is saved at once. */
export function Members(props: {
  question: Question;
  members: Member[];
  group?: GroupView;
  chosen?: Label;
  turned?: boolean;
}) {
  const { question, members, group, chosen, turned } = props;
  const labelOf = (member: Member) => (keepsLabel(member, turned) ? member.label : (chosen ?? member.label));
  const flip = (member: Member) => {
    const label = labelOf(member) === 'accept' ? 'reject' : 'accept';
    const rejoins = label === chosen && label === group?.decision?.label;
    edit(question, { type: 'overrule', id: member.id, label: rejoins ? null : label });
  };
  const move = (select: HTMLSelectElement, { id }: Member) => {
    // The row is about to leave this list, and would take the keyboard's place with it.
    const row = select.closest('li');
    const near = row?.nextElementSibling ?? row?.previousElementSibling ?? select.closest('.group');
    near?.querySelector<HTMLElement>('[data-stop]')?.focus();
    edit(question, { type: 'move', id, to: select.value || null });
  };
  return (
    <ul className="members">
      {members.map((member) => (
        <li key={member.id} data-row>
          <button
            type="button"
            className="member"
            aria-pressed={labelOf(member) === 'accept'}
            data-stop
            onClick={() => flip(member)}
          >
            <span>
              {member.name}
              {group && member.overruled && labelOf(member) !== chosen && (
                <span className="tag">overruled</span>
              )}
            </span>
            <span className="number quiet">{member.price !== undefined && grouped(member.price, 2)}</span>
            <LabelMark label={labelOf(member)} />
          </button>
          {question.groups.length > 0 && (
            <select
              aria-label={`Move ${member.name}`}
              value="here"
              onKeyDown={openOnArrows}
              onChange={({ target }) => move(target, member)}
            >
              <option value="here" disabled>
                Move…
              </option>
              {question.groups
                .filter((other) => other !== group)
                .map(({ letter, name }) => (
                  <option key={letter} value={letter}>
                    {letter} · {name}
                  </option>
                ))}
              {group && <option value="">(no group)</option>}
            </select>
          )}
        </li>
      ))}
    </ul>
  );
}

/** On a closed list these keys would choose at once, and so move the product. */
function openOnArrows(event: KeyboardEvent<HTMLSelectElement>): void {
  if (!/^(Arrow|Page|Home|End)/.test(event.key)) return;
  event.preventDefault();
  event.currentTarget.showPicker?.();
}
