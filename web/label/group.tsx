import type { Label } from '../../src/cases/case.ts';
import type { GroupView, Question } from '../../src/search/label/question.ts';
import { count, grouped } from '../../src/text/phrases.ts';
import { Icon } from '../ui/icon.tsx';
import { LabelMark } from '../ui/label-mark.tsx';
import { keepsLabel } from './draft.ts';
import { Members } from './members.tsx';

interface Props {
  question: Question;
  group: GroupView;
  chosen: Label | undefined;
  turned: boolean;
  isOpen: boolean;
  onToggle(): void;
  onOpen(): void;
}

export function Group({ question, group, chosen, turned, isOpen, onToggle, onOpen }: Props) {
  const { letter, name, members, typical, leastTypical, decision } = group;
  const names = (some: GroupView['members']) => some.map((member) => member.name).join(' · ');
  const exceptions = members.filter(
    (member) => keepsLabel(member, turned) && chosen && member.label !== chosen,
  ).length;
  const isMixed = !chosen && members.every(({ label }) => label);
  return (
    <li className={`card group ${chosen ?? ''}`}>
      <div className="group-row" data-row>
        <button
          type="button"
          className="group-toggle"
          aria-pressed={chosen === 'accept'}
          data-stop
          onClick={onToggle}
        >
          <span className="letter">{letter}</span>
          <span className="group-text">
            <span>
              <b>{name}</b>
              {decision?.blanket && <span className="tag">blanket answer</span>}
              {exceptions > 0 && (
                <span className="tag">
                  {count(exceptions, 'keeps its own label', 'keep their own labels')}
                </span>
              )}
            </span>
            <span className="small">{names(typical)}</span>
            {leastTypical.length > 0 && (
              <span className="small quiet">Least typical: {names(leastTypical)}</span>
            )}
          </span>
          {isMixed ? <span className="mark">mixed</span> : <LabelMark label={chosen} />}
        </button>
        <button type="button" className="plain group-open" aria-expanded={isOpen} onClick={onOpen}>
          {grouped(members.length)}
          <span className="unseen"> products of group {letter}</span>
          <Icon name="right" />
        </button>
      </div>
      {isOpen && (
        <Members question={question} members={members} group={group} chosen={chosen} turned={turned} />
      )}
    </li>
  );
}
