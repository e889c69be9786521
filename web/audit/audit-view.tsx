import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../src/errors.ts';
import { auditNotes, describeFacets, verdictDependence } from '../../src/report/diagnose/audit.ts';
import type { AuditView as Audit } from '../../src/server/audit-view.ts';
import { count } from '../../src/text/phrases.ts';
import { setNotices } from '../label/labelling.ts';
import { PoliciesNotice } from '../label/policies-notice.tsx';
import { Loaded, refresh, useCall } from '../shell/use-call.tsx';
import { Blocks } from '../ui/blocks.tsx';
import { Command, Empty, Notice, Prose } from '../ui/notice.tsx';
import { FindingCard, type Settle, type Settlement } from './finding-card.tsx';
import { LiveVerdict } from './live-verdict.tsx';

const PAGE = 12;

export function AuditView() {
  return (
    <Loaded answer={useCall('audit', {})}>
      {(audit) =>
        audit ? (
          <Findings audit={audit} />
        ) : (
          <Empty
            icon="audit"
            title="No labels to audit"
            text="The audit reads a labelled set, and calls no model."
          >
            <Command line="mihenk import FILE" />
          </Empty>
        )
      }
    </Loaded>
  );
}

interface Outcome {
  tone: 'good' | 'bad';
  text: string;
  undo?: Settlement['undo'];
}

function Findings({ audit }: { audit: Audit }) {
  const { findings, facets, verdict } = audit;
  const [shown, setShown] = useState(PAGE);
  const [outcome, setOutcome] = useState<Outcome>();
  // The findings on screen are out of date from a choice until the next audit arrives.
  const [actedOn, setActedOn] = useState<Audit>();
  const busy = actedOn === audit;
  const resume = useRef<{ card: number }>(undefined);

  const settle: Settle = async (text, work) => {
    if (busy) return;
    setActedOn(audit);
    const cards = [...document.querySelectorAll('.finding-card')];
    resume.current = {
      card: Math.max(0, cards.indexOf(document.activeElement?.closest('.finding-card') as Element)),
    };
    try {
      const { saved, relabelled, undo } = await work();
      if (relabelled) setNotices({ relabelled });
      const stale =
        'Nothing was saved: these labels were changed elsewhere meanwhile. The list is now up to date.';
      setOutcome(saved ? { tone: 'good', text, undo } : { tone: 'bad', text: stale });
    } catch (error) {
      setOutcome({ tone: 'bad', text: `Nothing was saved. ${messageOf(error)}` });
    }
    refresh();
  };
  // The button that was pressed is gone, so the keyboard goes on from the finding that took its place.
  useEffect(() => {
    if (busy || !resume.current) return;
    document
      .querySelectorAll<HTMLElement>('.finding-card')
      [resume.current.card]?.focus({ preventScroll: true });
    resume.current = undefined;
  }, [busy]);

  const undo = outcome?.undo;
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
              undo && (
                <button type="button" onClick={() => settle('Undone.', undo)}>
                  Undo
                </button>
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
