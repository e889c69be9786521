import { type MouseEvent, useEffect, useRef, useState } from 'react';
import type { GroupView, Question } from '../../src/search/label/question.ts';
import { count } from '../../src/text/phrases.ts';
import { Icon } from '../ui/icon.tsx';
import { isChord, isUndoKey, useKeys } from '../ui/keys.ts';
import { answerOf, chosenLabel, type Draft, isAsked, isTurned, isUntouched, keepsLabel } from './draft.ts';
import { Group } from './group.tsx';
import { edit, setDraft, useLabelling } from './labelling.ts';
import { Members } from './members.tsx';

/** One term's question. Only digits and signs are commands, since every letter may be a group. */
export function Term(props: { question: Question; moveOn(): void; undoLast(): void }) {
  const { question, moveOn, undoLast } = props;
  const { groups, ungrouped, status } = question;
  const { drafts, steps } = useLabelling();
  const states = drafts.get(question.case) ?? [];
  const draft = states.at(-1) ?? { toggled: {} };
  // One Backspace too many must not erase the answer before this one.
  const hasDrafted = useRef(false);
  hasDrafted.current ||= states.length > 0;
  const [opened, setOpened] = useState<string[]>([]);
  const [doubted, setDoubted] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    title.current?.focus({ preventScroll: true });
  }, []);
  // After a click with the mouse, Enter still means "save", and not that button again.
  const release = ({ detail, target }: MouseEvent) => {
    if (detail > 0 && (target as Element).closest('summary, button:not([data-stop])'))
      title.current?.focus({ preventScroll: true });
  };

  const chosen = (group: GroupView) => chosenLabel(question, draft, group);
  const answer = answerOf(question, draft);
  const unchosen = groups.filter((group) => isAsked(question, group) && chosen(group) !== 'accept');
  const untouched = isUntouched(draft);
  const shown = (group: GroupView) =>
    chosen(group) ?? (isAsked(question, group) && (doubted || !untouched) ? 'reject' : undefined);

  const choose = (next: Draft) => {
    setDraft(question.case, [...states, next]);
    setDoubted(false);
  };
  const takeBack = () => (states.length > 0 ? setDraft(question.case, states.slice(0, -1)) : undoLast());
  const toggle = (group: GroupView) => {
    // Some of an asked group's products may be accepted already, and its letter still means "this belongs".
    const isFirst = isAsked(question, group) && !draft.blanket && !(group.letter in draft.toggled);
    choose({
      ...draft,
      toggled: { ...draft.toggled, [group.letter]: isFirst || chosen(group) !== 'accept' },
    });
  };
  const open = (letter: string) =>
    setOpened(opened.includes(letter) ? opened.filter((one) => one !== letter) : [...opened, letter]);
  const save = () => {
    // One Enter too many must not reject a group unseen.
    if (answer && untouched && unchosen.length > 0 && !doubted) return setDoubted(true);
    if (answer) edit(question, answer);
    setDraft(question.case, []);
    moveOn();
  };
  const skip = () => {
    if (status === 'open') edit(question, { type: 'skip' });
    setDraft(question.case, []);
    moveOn();
  };
  const walk = (by: number) => {
    const stops = [...(root.current?.querySelectorAll<HTMLElement>('[data-row] [data-stop]') ?? [])];
    const here = document.activeElement?.closest('[data-row]')?.querySelector<HTMLElement>('[data-stop]');
    stops[here ? stops.indexOf(here) + by : 0]?.focus();
  };

  const commands: Record<string, () => void> = {
    Enter: save,
    '.': skip,
    Backspace: () => (states.length > 0 || !hasDrafted.current) && takeBack(),
    1: () => choose({ blanket: 'all', toggled: {} }),
    0: () => choose({ blanket: 'none', toggled: {} }),
    ArrowDown: () => walk(1),
    ArrowUp: () => walk(-1),
  };
  useKeys((event) => {
    const { key, shiftKey, repeat, target } = event;
    if (isUndoKey(event)) {
      if (!repeat) takeBack();
      return true;
    }
    if (
      isChord(event) ||
      (key === 'Enter' && (target as Element).matches('a, summary, button:not([data-stop])'))
    )
      return false;
    const group = groups.find(({ letter }) => letter === letterOf(event));
    const command = group ? () => (shiftKey ? open(group.letter) : toggle(group)) : commands[key];
    // From here on Enter means "save", whatever link or button was last clicked.
    if (command && !(target as Element).matches('[data-stop]') && !key.startsWith('Arrow'))
      title.current?.focus({ preventScroll: true });
    if (!repeat || key.startsWith('Arrow')) command?.();
    return command !== undefined;
  });

  // Said beside the button, since some groups may be scrolled out of sight.
  const letters = (accepts: boolean) =>
    groups
      .filter((group) => shown(group) === (accepts ? 'accept' : 'reject'))
      .map(({ letter }) => letter)
      .join(' ') || 'none';
  const exceptions = groups.flatMap((group) =>
    group.members.filter(
      (member) =>
        shown(group) && member.label !== shown(group) && keepsLabel(member, isTurned(question, draft, group)),
    ),
  ).length;
  const products = groups.reduce((total, { members }) => total + members.length, ungrouped.length);
  return (
    <div ref={root} className="term" onClickCapture={release}>
      <header className="headline">
        <p className="kicker quiet">
          When someone types just this, which {groups.length > 0 ? 'groups' : 'products'} belong?
        </p>
        <h1 ref={title} tabIndex={-1}>
          {question.query}
        </h1>
        <p className="kicker quiet">
          {count(products, 'product')}
          {groups.length > 0 && ` in ${count(groups.length, 'group')}`}
          {question.case !== question.query && ` · ${question.case}`}
          {status !== 'open' && <span className="tag">{status}</span>}
          {question.standing === 'holdout' && (
            <span className="tag">
              <Icon name="holdout" /> holdout
            </span>
          )}
        </p>
      </header>
      <ul className="groups">
        {groups.map((group) => (
          <Group
            key={group.letter}
            question={question}
            group={group}
            chosen={shown(group)}
            turned={isTurned(question, draft, group)}
            isOpen={opened.includes(group.letter)}
            onToggle={() => toggle(group)}
            onOpen={() => open(group.letter)}
          />
        ))}
        {ungrouped.length > 0 && (
          <li className="card group">
            <details open={groups.length === 0}>
              <summary>{count(ungrouped.length, 'product')} in no group</summary>
              <Members question={question} members={ungrouped} />
            </details>
          </li>
        )}
      </ul>
      <div className="save-bar">
        <button type="button" className="primary" onClick={save}>
          {answer ? 'Save and go on' : 'Go on'} <kbd>Enter</kbd>
        </button>
        <button type="button" onClick={skip}>
          Skip <kbd>.</kbd>
        </button>
        {groups.length > 0 && (
          <>
            <button type="button" className="plain" onClick={commands[1]}>
              All <kbd>1</kbd>
            </button>
            <button type="button" className="plain" onClick={commands[0]}>
              None <kbd>0</kbd>
            </button>
          </>
        )}
        <p className={doubted ? 'mark warning' : 'quiet small'} role="status">
          {doubted
            ? `Nothing is chosen. Save again to reject ${unchosen.length === groups.length ? 'every group' : unchosen.map(({ letter }) => letter).join(' ')}.`
            : !untouched &&
              `Accepts ${letters(true)} · rejects ${letters(false)}${exceptions > 0 ? ` · ${count(exceptions, 'product keeps its', 'products keep their')} own label` : ''}`}
        </p>
        <UndoButton possible={states.length + steps.length > 0} onClick={takeBack} />
        {groups.length > 0 ? (
          <KeyLegend />
        ) : (
          <p className="legend">
            <span>
              Each product is saved as you toggle it. To decide many at once, run <code>mihenk group</code>
            </span>
          </p>
        )}
      </div>
    </div>
  );
}

/** The letter typed or, on a layout without Latin letters, the one at that key's place. */
function letterOf({ key, code }: KeyboardEvent): string | undefined {
  if (/^[a-zıİ]$/i.test(key)) return key === 'İ' ? 'I' : key.toUpperCase();
  return /^\p{L}$/u.test(key) ? /^Key(.)$/.exec(code)?.[1] : undefined;
}

export function UndoButton({ possible, onClick }: { possible: boolean; onClick(): void }) {
  return (
    <button type="button" className="plain" aria-disabled={!possible} onClick={onClick}>
      Undo <kbd>⌫</kbd>
    </button>
  );
}

function KeyLegend() {
  return (
    <p className="legend keys">
      <span>
        <kbd>A</kbd> toggle a group
      </span>
      <span>
        <kbd>Shift</kbd> <kbd>A</kbd> open it
      </span>
      <span>
        <kbd>↑</kbd> <kbd>↓</kbd> <kbd>Space</kbd> toggle a row
      </span>
      <span>
        <kbd>←</kbd> <kbd>→</kbd> other terms
      </span>
    </p>
  );
}
