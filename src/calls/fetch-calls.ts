import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { IncompleteError, InputError } from '../errors.ts';
import { CallError, type Reply } from '../models/model.ts';
import { count, examples, grouped } from '../text/phrases.ts';
import type { Budget } from './budget.ts';
import { type Call, sent } from './call.ts';
import type { Costs } from './costs.ts';
import { isUnreachable, watchOutages } from './outage.ts';
import type { Replies } from './replies.ts';
import type { RetryLog } from './retry-log.ts';
import type { ReplySaver } from './save-reply.ts';
import type { Scheduler } from './scheduler.ts';
import type { Store } from './store/store.ts';

/** What live calls and batches of one command share. */
export interface FetchContext extends ReplySaver {
  store: Store;
  replies: Replies;

  scheduler: Scheduler;
  budget: Budget;
  costs: Costs;
  concurrency: number;
  retries: number;
  /** The cost limit, if it was given for this command and is not just the project's. */
  givenLimit?: number;
  /** True sends calls through batch APIs. False buys live even what a pending batch holds. */
  batch?: boolean;
  signal?: AbortSignal;
  origin: string;
  /** Told how many more replies are on their way. */
  expect(calls: number): void;
  /** Told of each reply once it is stored. */
  arrived(call: Pick<Call, 'modelRef' | 'variant'>, reply: Reply): void;
  /** Told why an attempt failed. */
  failed(why: string): void;
  noteFailure: RetryLog['note'];
  /** What may be shown of an error from a server or the user's code. */
  errorText(error: Error): string;
  warn(message: string): void;
}

/** Code that answers without any input or output would otherwise keep Ctrl-C and timers waiting. */
const YIELD_EVERY_MS = 50;

const INTERRUPTED = new CallError('Stopped on request', 'exhausted');

/** Makes the calls in order and stores each reply as it arrives. If any is missing at the end, it fails. */
export async function fetchCalls(calls: Call[], context: FetchContext): Promise<void> {
  const { scheduler, budget, costs, signal } = context;
  const origin = context.origin;
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  // Calls in flight are paid for, so they are waited for.
  const stop = (reason: unknown) => stopping.abort(reason);
  const outages = watchOutages(context.retries);
  const yieldIfDue = eventLoopYielder();
  const left = new Set(calls);
  const rest = () => [...left].reduce((sum, call) => sum + costs.likely(call), 0);
  const failures: CallError[] = [];
  const failedVariants = new Set<string>();

  const fetchOne = (call: Call): Promise<unknown> => {
    const { modelRef, request, series, repeat, stream } = call;
    let charge: ((cost: number) => void) | undefined;
    const pay = (cost: number) => {
      charge?.(cost);
      charge = undefined;
    };
    return scheduler.send(modelRef, sent(call), {
      stream,
      stop: stopping.signal,
      async before() {
        await yieldIfDue();
        charge = await budget.reserve(() => costs.costBound(call), rest);
      },
      after(reply: Reply) {
        const stored = context.save(
          { request, series, repeat, at: Date.now(), origin, reply },
          call.body,
          modelRef.builtin,
        );
        context.replies.add(call, stored);
        left.delete(call);
        outages.answered(modelRef);
        pay(costs.learn(call, reply));
        context.arrived(call, reply);
      },
      failed(error) {
        if (!(error instanceof CallError) || error.failure === 'exhausted') stop(error);
        else if (outages.unreachable(modelRef, error)) stop(new CallError(error.message, 'exhausted'));
        if (error instanceof CallError && !stopping.signal.aborted) context.failed(context.errorText(error));
        // Only a call that reached the server can have been redrawn.
        if (!isUnreachable(error)) context.noteFailure(call, error);
        const { billed } = Object(error) as CallError;
        pay(billed ? costs.learn(call, { status: 'invalid', text: '', ...billed } as Reply) : 0);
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
        failedVariants.add(call.variant);
        if (outages.down(call.modelRef)) stop(error);
      });
    }
  };

  const interrupt = () => stop(INTERRUPTED);
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  context.expect(calls.length);
  // More workers than places, so that calls waiting to retry leave no place idle.
  await Promise.all(Array.from({ length: Math.min(4 * context.concurrency, calls.length) }, work));
  signal?.removeEventListener('abort', interrupt);

  context.flush();
  if (left.size === 0) return;
  const cause: unknown = stopping.signal.aborted ? stopping.signal.reason : failures.at(-1);
  if (cause instanceof InputError) throw new InputError(context.errorText(cause));
  if (!(cause instanceof CallError)) throw cause;
  const what =
    cause.failure === 'exhausted'
      ? ''
      : `${count(failures.length, 'call')} failed, of ${examples([...failedVariants])}. The last: `;
  const why = cause === INTERRUPTED ? cause.message : context.errorText(cause);
  throw new IncompleteError(
    `${what}${why.replace(/(?<![.?!])$/, '.')}\nIncomplete, so there are no totals: ` +
      `${grouped(calls.length - left.size)} of ${count(calls.length, 'call')} arrived and are stored. ` +
      'Run the same command to go on from there.',
  );
}

/** Gives a promise for all callers to wait on whenever the event loop is due a turn. */
function eventLoopYielder(): () => Promise<void> | undefined {
  let due = 0;
  let turn: Promise<void> | undefined;
  return () => {
    if (performance.now() < due) return undefined;
    turn ??= setImmediate().then(() => {
      due = performance.now() + YIELD_EVERY_MS;
      turn = undefined;
    });
    return turn;
  };
}
