import { setTimeout as sleep } from 'node:timers/promises';
import { CallError } from '../../models/model.ts';
import type { Settled } from './settings.ts';

const LONGEST_WAIT_MS = 60_000;

/** Runs one request under the source's time limit, and again after a passing failure. */
export async function withRetries<T>(
  { timeout, retries }: Settled,
  stop: AbortSignal,
  request: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  for (let tried = 0; ; tried++) {
    try {
      return await withTimeLimit(timeout, stop, request);
    } catch (error) {
      if (!(error instanceof CallError) || error.failure === 'final') throw error;
      const wait = error.retryAfterMs ?? Math.min(250 * 2 ** tried, 8000);
      if (wait > LONGEST_WAIT_MS) {
        throw new CallError(
          `${error.message} It asks for a wait of ${Math.round(wait / 1000)} s.`,
          'exhausted',
        );
      }
      if (tried >= retries) throw error;
      await sleep(wait, undefined, { signal: stop });
    }
  }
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
