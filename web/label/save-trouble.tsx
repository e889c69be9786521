import { count, examples } from '../../src/text/phrases.ts';
import { Notice, Prose } from '../ui/notice.tsx';
import { link } from '../ui/route.ts';
import { discardFailed, flush, setNotices, useLabelling } from './labelling.ts';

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
      {conflicts.length > 0 && (
        <Notice
          tone="bad"
          actions={
            <>
              <a className="button" href={link('label', { case: conflicts[0] })}>
                Look again
              </a>
              <button type="button" onClick={() => setNotices({ conflicts: [] })}>
                Dismiss
              </button>
            </>
          }
        >
          <b>Your edit of {examples(conflicts)} was not saved.</b> It was changed elsewhere meanwhile, and
          that change is kept.
        </Notice>
      )}
    </div>
  );
}
