import { type MouseEvent, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { auditNotes, describeFacets, verdictDependence } from '../../src/features/audit/words.ts';
import type { AuditView as Audit } from '../../src/search/audit/for-page.ts';
import { count } from '../../src/text/phrases.ts';
import { PoliciesNotice } from '../label/policies-notice.tsx';
import { AfterSetUp } from '../set-up/after-set-up.tsx';
import { Loaded, refresh, useCall } from '../shell/use-call.tsx';
import { Blocks } from '../ui/blocks.tsx';
import { isUndoKey, useKeys } from '../ui/keys.ts';
import { Notice, Prose } from '../ui/notice.tsx';
import { saveAnswer, useAnswers, type Work } from './answers.ts';
import { FindingCard, type Settle } from './finding-card.tsx';
import { LiveVerdict } from './live-verdict.tsx';

const PAGE = 12;

export function AuditView() {
  return (
    <Loaded answer={useCall('audit', {})}>
      {(audit) =>
        audit && audit.unlabelled.candidates < audit.unlabelled.of ? (
          <Findings audit={audit} />
        ) : (
          <AfterSetUp needs="label">{null}</AfterSetUp>
        )
      }
    </Loaded>
  );
}

/** Where the user was, for when they come back. */
const left = { shown: PAGE, top: 0 };
/** A click this soon after another, at the same place, was meant for the finding that stood there before. */
const SETTLING_MS = 700;

function Findings({ audit }: { audit: Audit }) {
  const { findings, facets, verdict, dismissed } = audit;
  const [shown, setShown] = useState(left.shown);
  const { notice, unsaved, undos } = useAnswers();
  const lastClick = useRef({ at: 0, place: '' });
  useEffect(() => {
    left.shown = shown;
  }, [shown]);
  useLayoutEffect(() => {
    scrollTo(0, left.top);
    return () => {
      left.top = scrollY;
    };
  }, []);
  // The findings on screen are out of date from a choice until the next audit arrives.
  const [actedOn, setActedOn] = useState<Audit>();
  const busy = actedOn === audit;
  const resume = useRef<{ card: number }>(undefined);

  const save = async (text: string, work: Work, request?: string) => {
    setActedOn(audit);
    const cards = [...document.querySelectorAll('.finding-card')];
    resume.current = {
      card: Math.max(0, cards.indexOf(document.activeElement?.closest('.finding-card') as Element)),
    };
    // A read that fails would take the findings, and the notice, off the screen.
    if (await saveAnswer(text, work, request)) refresh();
    else setActedOn(undefined);
  };
  const settle: Settle = (text, work) => busy || save(text, work);
  // The button that was pressed is gone, so the keyboard goes on from the finding that took its place.
  useEffect(() => {
    if (busy || !resume.current) return;
    document
      .querySelectorAll<HTMLElement>('.finding-card')
      [resume.current.card]?.focus({ preventScroll: true });
    resume.current = undefined;
  }, [busy]);

  const undo = unsaved ? undefined : undos.at(-1);
  useKeys((event) => {
    if (undo && isUndoKey(event) && !event.repeat) save('Undone.', undo);
    return isUndoKey(event);
  });
  const ignoreSecondClick = (event: MouseEvent) => {
    const [last, place] = [lastClick.current, `${event.clientX} ${event.clientY}`];
    if (event.detail > 0 && place === last.place && event.timeStamp - last.at < SETTLING_MS)
      event.stopPropagation();
    else lastClick.current = { at: event.timeStamp, place };
  };
  return (
    <>
      <header className="headline">
        <div className="section-head">
          {' '}
          <h1>
            {findings.length > 0 ? `${count(findings.length, 'finding')} to look at` : 'No label is in doubt'}
          </h1>
          <PoliciesNotice />
        </div>
        <p className="lead">{verdictDependence(audit).join(' ')}</p>
      </header>
      <div className="pinned">
        {verdict && <LiveVerdict id={verdict.id} />}
        {notice && (
          <Notice
            tone={notice.tone}
            actions={
              unsaved
                ? notice.tone === 'bad' && (
                    <button type="button" onClick={() => save(unsaved.text, unsaved.work, unsaved.request)}>
                      Try again
                    </button>
                  )
                : undo && (
                    <button type="button" onClick={() => save('Undone.', undo)}>
                      Undo
                    </button>
                  )
            }
          >
            <Prose text={notice.text} />
          </Notice>
        )}
      </div>

      <ol className="findings" aria-busy={busy} onClickCapture={ignoreSecondClick}>
        {findings.slice(0, shown).map((finding, index) => (
          <FindingCard key={finding.id} rank={index + 1} finding={finding} settle={settle} />
        ))}
      </ol>
      {findings.length > shown && (
        <button type="button" className="more" onClick={() => setShown(shown + 4 * PAGE)}>
          Show more of the other {count(findings.length - shown, 'finding')}
        </button>
      )}
      {dismissed.length > 0 && (
        <details className="dismissed">
          <summary>
            {count(dismissed.length, 'finding')} left as {dismissed.length === 1 ? 'it is' : 'they are'}
          </summary>
          <ul className="card">
            {dismissed.map(({ id, text }) => (
              <li key={id}>
                <span>{text}</span>
                <button
                  type="button"
                  onClick={() =>
                    settle('It is listed again.', { name: 'unsettle', input: { id, cases: [] } })
                  }
                >
                  Bring it back
                </button>
              </li>
            ))}
          </ul>
        </details>
      )}
      <Blocks
        blocks={[
          ...(facets.length > 0 ? [{ type: 'heading', text: 'Facets' } as const] : []),
          ...describeFacets(facets),
          ...auditNotes(audit).map((text) => ({ type: 'text', tone: 'quiet', text }) as const),
        ]}
      />
    </>
  );
}
