import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { CallError, type Model, type ModelRequest, type Reply } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';
import { exhaustedIfLong, FIRST_BACKOFF_MS, withRetries } from '../models/retry.ts';
import { guessUsage } from './call.ts';
import { createRateLimiter, limitNames, type RateLimit, type RateLimiter } from './rate-limit.ts';

const DEFAULT_TIMEOUT_S = 300;
const LONGEST_WAIT_MS = 120_000;

export interface SchedulerOptions {
  concurrency: number;
  retries: number;
  /** By provider or by model. */
  limits: Record<string, RateLimit>;
}

export interface SendOptions {
  stream?: boolean;
  /** Once aborted, no further attempt starts. One in flight goes on, since it is paid for. */
  stop?: AbortSignal;
  /** Runs once an attempt has its place, and may hold it back. */
  before?(): Promise<void>;
  /** One of these ends each attempt before its place goes to another, so a crash loses only calls in flight. */
  after?(reply: Reply): void;
  failed?(error: unknown): void;
}

/** Every call of a command goes through one of these, whichever variant it is for. */
export interface Scheduler {
  /** Retries what may pass, within the limits. Rejects with the last error. */
  send(modelRef: ModelRef, request: ModelRequest, options?: SendOptions): Promise<Reply>;
  model(modelRef: ModelRef): Promise<Model>;
  /** Cuts off the calls in flight. */
  abort(): void;
  close(): Promise<void>;
}

export function createScheduler({ concurrency, retries, limits }: SchedulerOptions): Scheduler {
  const queue = new PQueue({ concurrency });
  const limiters = new Map(Object.entries(limits).map(([name, limit]) => [name, createRateLimiter(limit)]));
  const models = new Map<ModelRef, Promise<Model>>();
  const inFlight = new Set<AbortController>();
  let pausedUntil = 0;
  let calmCalls = 0;

  const model = (modelRef: ModelRef): Promise<Model> => {
    const opened = models.get(modelRef) ?? modelRef.open();
    models.set(modelRef, opened);
    return opened;
  };

  // Halve on a refusal, once a pause; then win back one place for each round of calls that succeeds.
  const slowDown = (waitMs: number) => {
    const now = performance.now();
    if (now >= pausedUntil) queue.concurrency = Math.ceil(queue.concurrency / 2);
    pausedUntil = Math.max(pausedUntil, now + waitMs);
    calmCalls = 0;
  };
  const speedUp = () => {
    if (queue.concurrency === concurrency || ++calmCalls < queue.concurrency) return;
    calmCalls = 0;
    queue.concurrency++;
  };

  const waitForTurn = async (applying: RateLimiter[], tokens: number, stop?: AbortSignal): Promise<void> => {
    for (;;) {
      stop?.throwIfAborted();
      const now = performance.now();
      const wait = Math.max(pausedUntil - now, ...applying.map((limiter) => limiter.wait(now)));
      if (wait <= 0) break;
      await sleep(Math.min(wait, LONGEST_WAIT_MS), undefined, { signal: stop });
    }
    for (const limiter of applying) limiter.start(tokens, performance.now());
  };

  const attempt = async (modelRef: ModelRef, request: ModelRequest, options: SendOptions) => {
    const { stop, stream = false } = options;
    const controller = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    try {
      const opened = await model(modelRef);
      stop?.throwIfAborted();
      await options.before?.();
      const applying =
        limiters.size > 0 ? limitNames(modelRef.name).flatMap((name) => limiters.get(name) ?? []) : [];
      const guess = applying.length > 0 ? tokensOf(guessUsage(request)) : 0;
      await waitForTurn(applying, guess, stop);

      const seconds = modelRef.timeout ?? DEFAULT_TIMEOUT_S;
      const late = () =>
        controller.abort(new CallError(`no reply within ${seconds} s (the timeout)`, 'passing'));
      timer = setTimeout(late, seconds * 1000);
      inFlight.add(controller);
      const reply = await opened.call(request, { signal: controller.signal, stop, stream });
      options.after?.(reply);
      for (const limiter of applying) limiter.correct(reply.usage ? tokensOf(reply.usage) - guess : 0);
      speedUp();
      return reply;
    } catch (thrown) {
      const error = controller.signal.aborted
        ? controller.signal.reason
        : exhaustedIfLong(thrown, LONGEST_WAIT_MS);
      if (error instanceof CallError && error.failure === 'throttled') {
        slowDown(error.retryAfterMs || FIRST_BACKOFF_MS);
      }
      options.failed?.(error);
      throw error;
    } finally {
      clearTimeout(timer);
      inFlight.delete(controller);
    }
  };

  return {
    model,
    send: (modelRef, request, options = {}) =>
      withRetries({ retries, stop: options.stop }, (tries) =>
        queue.add(() => attempt(modelRef, request, options), { priority: tries }),
      ),
    abort() {
      for (const controller of inFlight) controller.abort();
    },
    async close() {
      await Promise.allSettled([...models.values()].map(async (opened) => (await opened).close?.()));
    },
  };
}

function tokensOf(usage: { input: number; output: number }): number {
  return usage.input + usage.output;
}
