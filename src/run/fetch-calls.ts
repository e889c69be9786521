import { setMaxListeners } from 'node:events';
import { IncompleteError } from '../errors.ts';
import { CallError, type Reply } from '../models/model.ts';
import type { Responder } from '../models/responder.ts';
import { costOf, type Price } from '../score/reply-facts.ts';
import { count, grouped } from '../text/phrases.ts';
import type { Budget } from './budget.ts';
import { type Call, guessUsage, type SentRequest, sent } from './call.ts';
import type { Scheduler } from './scheduler.ts';
import type { Store, StoredReply } from './store.ts';

/** After a stop, calls in flight are paid for, so they get this long to arrive. */
const GRACE_MS = 3000;
/** This many calls failing all their retries, with no success between, means that the server is down. */
const GIVE_UP_AFTER = 12;

export interface Fetching {
  store: Store;
  scheduler: Scheduler;
  budget: Budget;
  concurrency: number;
  origin: string;
  signal?: AbortSignal;
  priceOf(responder: Responder): Promise<Price | undefined>;
  /** Told of each reply once it is stored. */
  arrived(call: Call, stored: StoredReply): void;
}

/** Makes the calls in order and stores each reply as it arrives. If any is missing at the end, it fails. */
export async function fetchCalls(calls: Call[], fetching: Fetching): Promise<void> {
  const { store, scheduler, budget, origin, signal } = fetching;
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let grace: NodeJS.Timeout | undefined;
  const stop = (reason: unknown) => {
    grace ??= setTimeout(scheduler.abort, GRACE_MS);
    stopping.abort(reason);
  };

  const dearest = new Map<Responder, number>();
  const described = new Set<string>();
  const failures: CallError[] = [];
  let failedInARow = 0;
  let done = 0;

  const fetchOne = async (call: Call): Promise<void> => {
    const { responder, body, request, series, repeat, stream } = call;
    const price = await fetching.priceOf(responder);
    const usage = price && !responder.builtin ? guessUsage(body) : undefined;
    const likely = usage && price ? price(usage) : 0;
    // Until a reply has shown what this model's calls cost, allow for a long one.
    const most = usage && price ? price({ ...usage, output: body.maxTokens ?? 4000 }) : 0;
    const settle = await budget.reserve(
      () => Math.max(likely, dearest.get(responder) ?? most),
      () => (calls.length - done) * (done > 0 ? budget.spent() / done : likely),
    );
    let cost = 0;
    const after = (reply: Reply) => {
      cost = costOf(reply, price) ?? likely;
      dearest.set(responder, Math.max(cost, dearest.get(responder) ?? 0));
      const stored = store.save({ request, series, repeat, at: Date.now(), origin, reply });
      if (body.prompt !== '' && described.size < described.add(request).size) {
        store.requests.put(request, { system: body.system, prompt: body.prompt } satisfies SentRequest);
      }
      done++;
      failedInARow = 0;
      settle(cost);
      fetching.arrived(call, stored);
    };
    await scheduler.send(responder, sent(call), { stream, stop: stopping.signal, after }).catch((error) => {
      settle(cost);
      throw error;
    });
  };

  const next = calls.values();
  const work = async (): Promise<void> => {
    for (const call of next) {
      if (stopping.signal.aborted) return;
      await fetchOne(call).catch((error: unknown) => {
        if (!(error instanceof CallError) || error.failure === 'exhausted') return stop(error);
        failures.push(error);
        if (++failedInARow >= GIVE_UP_AFTER) stop(error);
      });
    }
  };

  const interrupt = () => stop(new CallError('Stopped on request', 'exhausted'));
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  // More workers than places, so that calls waiting to retry leave no place idle.
  await Promise.all(Array.from({ length: Math.min(4 * fetching.concurrency, calls.length) }, work));
  signal?.removeEventListener('abort', interrupt);
  clearTimeout(grace);

  if (done === calls.length && !signal?.aborted) return;
  const cause: unknown = stopping.signal.aborted ? stopping.signal.reason : failures.at(-1);
  if (!(cause instanceof CallError)) throw cause;
  const what = cause.failure === 'exhausted' ? '' : `${count(failures.length, 'call')} failed. The last: `;
  throw new IncompleteError(
    `${what}${cause.message.replace(/\.$/, '')}.\nIncomplete, so there are no totals: ${grouped(done)} of ` +
      `${count(calls.length, 'call')} arrived and are stored. Run the same command to go on from there.`,
  );
}
