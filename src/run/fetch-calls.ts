import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { IncompleteError, InputError } from '../errors.ts';
import { CallError, type Reply } from '../models/model.ts';
import { count, grouped } from '../text/phrases.ts';
import { type Call, sent } from './call.ts';
import type { Fetching } from './fetching.ts';
import { watchOutages } from './outage.ts';

/** After a stop, calls in flight are paid for, so they get this long to arrive. */
const GRACE_MS = 3000;
/** Code that answers without any input or output would otherwise keep Ctrl-C and timers waiting. */
const BREATHE_EVERY_MS = 50;

const INTERRUPTED = new CallError('Stopped on request', 'exhausted');

/** Makes the calls in order and stores each reply as it arrives. If any is missing at the end, it fails. */
export async function fetchCalls(calls: Call[], fetching: Fetching): Promise<void> {
  const { scheduler, budget, costs, signal } = fetching;
  const origin = fetching.origin();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let grace: NodeJS.Timeout | undefined;
  const stop = (reason: unknown) => {
    grace ??= setTimeout(scheduler.abort, GRACE_MS);
    stopping.abort(reason);
  };
  const outages = watchOutages(fetching.retries);
  const breathe = breather();
  const left = new Set(calls);
  const rest = () => [...left].reduce((sum, call) => sum + costs.likely(call), 0);
  const failures: CallError[] = [];

  const fetchOne = (call: Call): Promise<unknown> => {
    const { responder, body, request, series, repeat, stream } = call;
    let settle: ((cost: number) => void) | undefined;
    const pay = (cost: number) => {
      settle?.(cost);
      settle = undefined;
    };
    return scheduler.send(responder, sent(call), {
      stream,
      stop: stopping.signal,
      async before() {
        await breathe();
        settle = await budget.reserve(() => costs.outlay(call), rest);
      },
      after(reply: Reply) {
        const stored = fetching.keep({ request, series, repeat, at: Date.now(), origin, reply }, body);
        fetching.replies.add(call, stored);
        left.delete(call);
        outages.answered(responder);
        pay(fetching.arrived(call, reply) ?? costs.likely(call));
      },
      failed(error) {
        if (!(error instanceof CallError) || error.failure === 'exhausted') stop(error);
        else if (outages.unreachable(responder, error)) stop(new CallError(error.message, 'exhausted'));
        pay(0);
      },
    });
  };

  const next = calls.values();
  const work = async (): Promise<void> => {
    for (const call of next) {
      if (stopping.signal.aborted) return;
      await fetchOne(call).catch((error: unknown) => {
        if (!(error instanceof CallError) || stopping.signal.aborted) return stop(error);
        failures.push(error);
        if (outages.down(call.responder)) stop(error);
      });
    }
  };

  const interrupt = () => stop(INTERRUPTED);
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  fetching.expect(calls.length);
  // More workers than places, so that calls waiting to retry leave no place idle.
  await Promise.all(Array.from({ length: Math.min(4 * fetching.concurrency, calls.length) }, work));
  signal?.removeEventListener('abort', interrupt);
  clearTimeout(grace);

  if (left.size === 0) return;
  const cause: unknown = stopping.signal.aborted ? stopping.signal.reason : failures.at(-1);
  if (cause instanceof InputError) throw new InputError(fetching.shown(cause));
  if (!(cause instanceof CallError)) throw cause;
  const what = cause.failure === 'exhausted' ? '' : `${count(failures.length, 'call')} failed. The last: `;
  const why = cause === INTERRUPTED ? cause.message : fetching.shown(cause);
  throw new IncompleteError(
    `${what}${why.replace(/(?<![.?!])$/, '.')}\nIncomplete, so there are no totals: ` +
      `${grouped(calls.length - left.size)} of ${count(calls.length, 'call')} arrived and are stored. ` +
      'Run the same command to go on from there.',
  );
}

/** Gives a promise for all callers to wait on whenever the event loop is due a turn. */
function breather(): () => Promise<void> | undefined {
  let due = 0;
  let breath: Promise<void> | undefined;
  return () => {
    if (performance.now() < due) return undefined;
    breath ??= setImmediate().then(() => {
      due = performance.now() + BREATHE_EVERY_MS;
      breath = undefined;
    });
    return breath;
  };
}
