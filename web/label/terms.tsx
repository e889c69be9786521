import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { grouped } from '../../src/text/phrases.ts';
import { findOnServer } from '../shell/server.ts';
import { Search } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { link } from '../ui/route.ts';
import { useFound } from '../ui/use-found.ts';
import { type TermRow, useLabelling } from './labelling.ts';

const ICONS = { answered: 'check', open: 'circle', skipped: 'dash', ungrouped: 'alert' } as const;

const idOf = (row: TermRow) => row.case;

/** How far the labelling has come, and every term. */
export function Terms(props: { rows: TermRow[]; current: string | undefined; children: ReactNode }) {
  const { rows, current, children } = props;
  const { queue, failure, steps, drafts, conflicts } = useLabelling();
  const [typed, setTyped] = useState('');
  const found = useFound(rows, idOf, typed, findOnServer);
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: found.length,
    estimateSize: () => 32,
    getScrollElement: () => scroller.current,
    overscan: 6,
    useFlushSync: false,
  });
  const place = found.findIndex((row) => row.case === current);
  useEffect(() => {
    if (place >= 0) virtual.scrollToIndex(place);
  }, [virtual, place]);
  const answered = rows.filter(({ status }) => status === 'answered').length;

  return (
    <aside className="terms" aria-label="Terms">
      <p className="progress-text">
        <span>
          <b>{grouped(answered)}</b> of {grouped(rows.length)} labelled
        </span>
        <span className="quiet small" role="status">
          {failure !== undefined || conflicts.length > 0
            ? 'Not saved'
            : queue.length > 0
              ? 'Saving…'
              : drafts.size > 0
                ? `${grouped(drafts.size)} unsaved`
                : steps.length > 0 && 'Saved'}
        </span>
      </p>
      <progress value={answered} max={rows.length} aria-label="Terms labelled" />
      {children}
      <Search label="Find a term" value={typed} onChange={setTyped} />
      <div className="term-list" ref={scroller}>
        {found.length === 0 && <p className="nothing">No term matches.</p>}
        <ul className="long-list" style={{ height: virtual.getTotalSize() }}>
          {virtual.getVirtualItems().map(({ index, start }) => {
            const { case: id, status } = found[index] as TermRow;
            return (
              <li key={id} style={{ transform: `translateY(${start}px)` }}>
                <a className={status} href={link('label', { case: id })} aria-current={id === current}>
                  <Icon name={ICONS[status]} />
                  <span>{id}</span>
                  <span
                    className={
                      !drafts.has(id) && (status === 'answered' || status === 'open')
                        ? 'unseen'
                        : 'quiet small'
                    }
                  >
                    {drafts.has(id) ? 'not saved' : status}
                  </span>
                </a>
              </li>
            );
          })}
        </ul>
      </div>
    </aside>
  );
}
