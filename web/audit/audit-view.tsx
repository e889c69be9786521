import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { messageOf } from '../../src/errors.ts';
import { auditNotes, describeFacets, verdictDependence } from '../../src/report/diagnose/audit.ts';
import type { AuditView as Audit } from '../../src/server/audit-view.ts';
import { count } from '../../src/text/phrases.ts';
import { setNotices } from '../label/labelling.ts';
import { PoliciesNotice } from '../label/policies-notice.tsx';
import { AfterSetUp } from '../set-up/after-set-up.tsx';
import { call, NoReply } from '../shell/server.ts';
import { Loaded, refresh, useCall } from '../shell/use-call.tsx';
import { Blocks } from '../ui/blocks.tsx';
import { Notice, Prose } from '../ui/notice.tsx';
import { FindingCard, type Settle, type Work } from './finding-card.tsx';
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

interface Outcome {
  tone: 'info' | 'good' | 'bad';
  text: string;
  undo?: Work;
  retry?: Parameters<Settle>;
}

/** What the view is like when the user comes back to it. */
const left: { shown: number; top: number; outcome?: Outcome } = { shown: PAGE, top: 0 };

function Findings({ audit }: { audit: Audit }) {
  const { findings, facets, verdict, dismissed } = audit;
  const [shown, setShown] = useState(left.shown);
  const [outcome, showOutcome] = useState(left.outcome);
  const setOutcome = (next: Outcome) => {
    left.outcome = next;
    showOutcome(next);
  };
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

  const save: Settle = async (text, work, request = crypto.randomUUID()) => {
    setActedOn(audit);
    setOutcome({ tone: 'info', text: 'Saving…' });
    const cards = [...document.querySelectorAll('.finding-card')];
    resume.current = {
      card: Math.max(0, cards.indexOf(document.activeElement?.closest('.finding-card') as Element)),
    };
    try {
      const { saved, relabelled, undo } = await work(request);
      if (relabelled) setNotices({ relabelled });
      const stale =
        'Nothing was saved: these labels were changed elsewhere meanwhile. The list is now up to date.';
      setOutcome(saved ? { tone: 'good', text, undo } : { tone: 'bad', text: stale });
    } catch (error) {
      setOutcome({
        tone: 'bad',
        text: `That ${error instanceof NoReply ? 'may not be' : 'is not'} saved. ${messageOf(error)}`,
        retry: [text, work, request],
      });
      // A failed read would take the findings, and this notice, off the screen.
      return setActedOn(undefined);
    }
    refresh();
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

  const { undo, retry } = outcome ?? {};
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
        {outcome && (
          <Notice
            tone={outcome.tone}
            actions={
              undo ? (
                <button type="button" onClick={() => save('Undone.', undo)}>
                  Undo
                </button>
              ) : (
                retry && (
                  <button type="button" onClick={() => save(...retry)}>
                    Try again
                  </button>
                )
              )
            }
          >
            <Prose text={outcome.text} />
          </Notice>
        )}
      </div>
      {/* The second half of a double click would land on the finding that comes next. */}
      <ol
        className="findings"
        aria-busy={busy}
        onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
      >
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
                    settle('It is listed again.', async () => ({
                      saved: (await call('unsettle', { id, cases: [] })).saved,
                    }))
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
