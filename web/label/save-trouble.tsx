import type { Question } from '../../src/search/label/question.ts';
import { count, examples } from '../../src/text/phrases.ts';
import { Notice, Prose } from '../ui/notice.tsx';
import { link } from '../ui/route.ts';
import { draftOf } from './draft.ts';
import { type Conflict, discardFailed, flush, setDraft, setNotices, useLabelling } from './labelling.ts';
import { previewEdit } from './preview-edit.ts';

/** Stands above every view, since a save may fail after the user has moved on. */
export function SaveTrouble() {
  const { failure, queue, conflicts } = useLabelling();
  if (failure === undefined && conflicts.length === 0) return null;
  return (
    <div className="trouble">
      {failure !== undefined && (
        <Notice
          tone="bad"
          actions={
            <>
              <button type="button" onClick={flush}>
                Try again
              </button>
              <button type="button" onClick={discardFailed}>
                Discard for {examples([queue[0]?.step.before.case ?? ''])}
              </button>
            </>
          }
        >
          <b>{count(queue.length, 'edit is', 'edits are')} not saved.</b> <Prose text={failure} />
        </Notice>
      )}
      {conflicts.slice(0, 1).map((conflict) => (
        <ConflictNotice key={conflict.before.case} conflict={conflict} />
      ))}
    </div>
  );
}

function ConflictNotice({ conflict }: { conflict: Conflict }) {
  const { conflicts, questions } = useLabelling();
  const { before, edits } = conflict;
  const now = questions.get(before.case) ?? before;
  const dismiss = () => setNotices({ conflicts: conflicts.filter((other) => other !== conflict) });
  const lookAgain = () => {
    const answer = edits.findLast((edit) => edit.type === 'answer');
    if (answer) setDraft(before.case, [draftOf(answer)]);
  };
  return (
    <Notice
      tone="bad"
      actions={
        <>
          <a className="button" href={link('label', { case: before.case })} onClick={lookAgain}>
            Look again
          </a>
          <button type="button" onClick={dismiss}>
            Keep what is saved
          </button>
        </>
      }
    >
      <b>
        Your {edits.length > 0 ? 'edit' : 'undoing'} of {examples([before.case])} was not saved.
      </b>{' '}
      It was changed elsewhere meanwhile.
      {conflicts.length > 1 && ` So ${count(conflicts.length - 1, 'other term was', 'other terms were')}.`}
      <p>Yours: {inWords(edits.reduce(previewEdit, before), now)}</p>
      <p>Saved: {inWords(now, edits.reduce(previewEdit, before))}</p>
    </Notice>
  );
}

/** The groups that an answer accepts, and its single products that `other` has otherwise. */
function inWords({ groups, ungrouped }: Question, other: Question): string {
  const others = new Map(
    [...other.groups.flatMap(({ members }) => members), ...other.ungrouped].map(({ id, label }) => [
      id,
      label,
    ]),
  );
  const singles = [
    ...groups.flatMap(({ members, decision }) => members.filter(({ label }) => label !== decision?.label)),
    ...ungrouped,
  ].filter(({ id, label }) => label !== others.get(id));
  const parts = (['accept', 'reject'] as const).flatMap((wanted) => {
    const letters = groups.filter(({ decision }) => decision?.label === wanted).map(({ letter }) => letter);
    const names = singles.filter(({ label }) => label === wanted).map(({ name }) => name);
    return letters.length + names.length > 0
      ? `${wanted}s ${[letters.join(' '), examples(names, 2)].filter(Boolean).join(' and ')}`
      : [];
  });
  return parts.join(' · ') || 'no answer';
}
