import { setTimeout as sleep } from 'node:timers/promises';
import { count } from '../text/phrases.ts';
import { CallError } from './model.ts';

export const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 20_000;
/** Being throttled says nothing against the call, so it is tried this many times more often. */
const THROTTLE_PATIENCE = 3;

/**
 * Tries again after a `passing` or `throttled` failure, and rejects with the last error. It waits as long
 * as the server asks, or else for a time that doubles. `attempt` is told how many tries came before.
 */
export async function withRetries<T>(
  { retries, stop }: { retries: number; stop?: AbortSignal },
  attempt: (tries: number) => Promise<T>,
): Promise<T> {
  for (let tries = 0, strikes = 0; ; tries++) {
    try {
      return await attempt(tries);
    } catch (error) {
      if (!(error instanceof CallError) || ['final', 'exhausted'].includes(error.failure)) throw error;
      strikes += error.failure === 'throttled' ? 1 : THROTTLE_PATIENCE;
      if (strikes > retries * THROTTLE_PATIENCE) throw error;
      const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** tries, LONGEST_BACKOFF_MS) * (1 - Math.random() / 2);
      await sleep(error.retryAfterMs || backoff, undefined, { signal: stop });
    }
  }
}

/** A server that asks for a longer wait than the caller accepts has in effect run out of quota. */
export function exhaustedIfLong(error: unknown, longestWaitMs: number): unknown {
  if (!(error instanceof CallError) || (error.retryAfterMs ?? 0) <= longestWaitMs) return error;
  const minutes = count(Math.ceil((error.retryAfterMs ?? 0) / 60_000), 'minute');
  return new CallError(`The server asks for a wait of ${minutes}: ${error.message}`, 'exhausted');
}

/** For a request that no scheduler times: each try gets `timeout` seconds, and no wait may be over a minute. */
export function withTimedRetries<T>(
  { timeout, retries }: { timeout: number; retries: number },
  stop: AbortSignal,
  request: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return withRetries({ retries, stop }, () =>
    withTimeLimit(timeout, stop, request).catch((error) => {
      throw error instanceof CallError && error.failure === 'final' ? error : exhaustedIfLong(error, 60_000);
    }),
  );
}

/** A user's function may ignore its signal, so the time limit does not wait for it. */
function withTimeLimit<T>(
  seconds: number,
  stop: AbortSignal,
  request: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  stop.throwIfAborted();
  const limit = new AbortController();
  const timer = setTimeout(
    () => limit.abort(new CallError(`No reply within ${seconds} s.`, 'passing')),
    seconds * 1000,
  );
  const cancel = () => limit.abort(stop.reason);
  stop.addEventListener('abort', cancel);
  return new Promise<T>((resolve, reject) => {
    limit.signal.addEventListener('abort', () => reject(limit.signal.reason));
    request(limit.signal).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    stop.removeEventListener('abort', cancel);
  });
}
