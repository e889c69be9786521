import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../src/errors.ts';
import { describeCalls } from '../../src/report/calls.ts';
import type { Running } from '../../src/server/running.ts';
import { count, dollars, grouped } from '../../src/text/phrases.ts';
import { Action } from '../shell/action.tsx';
import { call } from '../shell/server.ts';
import { Badge } from '../ui/badge.tsx';
import { Notice, Prose } from '../ui/notice.tsx';
import { link } from '../ui/route.ts';

const POLL_MS = 300;
const LONG_SILENCE_S = 5;

export function isBusy(running: Running | null | undefined): boolean {
  return running?.state === 'running' || running?.state === 'stopping';
}

/** The server's comparison, followed for as long as it runs. */
export function useRunning() {
  const [running, setRunning] = useState<Running | null>();
  useEffect(() => {
    if (running !== undefined && !isBusy(running)) return;
    let wanted = true;
    const poll = async () => {
      const now = await call('running', {}).catch((error: unknown): Running | null =>
        running ? { ...running, state: 'failed', message: messageOf(error) } : null,
      );
      if (wanted) setRunning(now);
    };
    const timer = setTimeout(poll, running ? POLL_MS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [running]);
  return [running, setRunning] as const;
}

export function RunningCard({
  running,
  onChange,
}: {
  running: Running;
  onChange(now: Running | null): void;
}) {
  const { options, state, progress, warnings, message, result } = running;
  const silence = Math.round((Date.now() - running.heardAt) / 1000);
  const card = useRef<HTMLElement>(null);
  // The button that was pressed has gone, so the keyboard goes on from here.
  useEffect(() => {
    if (state && document.activeElement === document.body) card.current?.focus();
  }, [state]);
  const stop = () => {
    onChange({ ...running, state: 'stopping' });
    // Polling reports the outcome, and a failure too.
    call('stop', {}).catch(() => {});
  };
  const spent = progress.spent > 0 ? `, ${dollars(progress.spent)}` : '';
  return (
    <section className="card panel" ref={card} tabIndex={-1} aria-label="The comparison">
      <h2>
        {options.candidate} against {options.baseline}
      </h2>
      {isBusy(running) && (
        <>
          <progress value={progress.done} max={progress.total || 1} aria-label="Calls made" />
          <p className="small">
            {progress.total === 0
              ? 'Preparing the calls'
              : `${grouped(progress.done)} of ${count(progress.total, 'call')}`}
            {spent}. <span className="quiet">It adds rounds until the verdict is clear.</span>
          </p>

          {(progress.failure !== undefined || silence >= LONG_SILENCE_S) && (
            <Notice tone="warning">
              No reply for {silence} s.
              {progress.failure !== undefined && (
                <Prose text={` It is trying again after: ${progress.failure}`} />
              )}
            </Notice>
          )}
          {state === 'stopping' && <p role="status">Waiting for the calls in flight, which are paid for.</p>}
          <button type="button" onClick={({ detail }) => detail < 2 && stop()}>
            {state === 'stopping' ? 'Give up on them' : 'Stop'}
          </button>
        </>
      )}
      {[...new Set([...warnings, ...(result?.warnings ?? [])])].map((text) => (
        <Notice tone="warning" key={text}>
          <Prose text={text} />
        </Notice>
      ))}
      {state === 'stopped' && (
        <Notice>
          Stopped after {count(progress.done, 'call')}
          {spent}. The replies are stored, so it can go on from there.{' '}
        </Notice>
      )}
      {state === 'failed' && (
        <Notice tone="bad">
          <Prose text={message ?? ''} />
        </Notice>
      )}
      {(state === 'stopped' || state === 'failed') && (
        <Action work={async () => onChange(await call('start', options))}>Resume</Action>
      )}
      {result && (
        <>
          <div className="outcome" role="status">
            <Badge badge={result.badge} tone={result.tone} />
            <p>{result.decision}</p>
            <p className="quiet small">{describeCalls(result)}.</p>
          </div>
          <a className="button primary" href={link('verdict', { id: result.id })}>
            See the verdict
          </a>
        </>
      )}
    </section>
  );
}
