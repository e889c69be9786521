import { IncompleteError, InputError, messageOf } from '../errors.ts';
import type { Reply } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';
import type { Price } from '../models/price.ts';
import { count } from '../text/phrases.ts';
import type { Ask, GraderSettings } from './ask.ts';
import { type ConfirmCost, createBudget } from './budget.ts';
import { type Call, promptCalls } from './call.ts';
import type { CallLimit } from './call-limit.ts';
import { createCallLimit } from './call-limit.ts';
import { createCosts } from './costs.ts';
import type { Estimate } from './estimate.ts';
import { createFetcher } from './fetcher.ts';
import { createProgressCounter, type Progress } from './progress.ts';
import { createReplies, type Replies } from './replies.ts';
import { createRetryLog } from './retry-log.ts';
import { createReplySaver } from './save-reply.ts';
import { createScheduler, type Scheduler, type SchedulerOptions } from './scheduler.ts';
import { IN_MEMORY, isFullDisk } from './store/database.ts';
import { openStore, type Store } from './store/store.ts';
import {
  type Code,
  createTemporarySeries,
  TEMPORARY,
  type TemporarySeries,
} from './store/temporary-series.ts';

const MOST_ASKS = 3;

export interface SessionOptions {
  /** Calls in flight at once. Default: the setting, or 8. */
  concurrency?: number;
  /** US dollars that this job may spend. Default: the setting, or 5. */
  maxCost?: number;
  /** Asked before going over `maxCost`. Without it, the job stops there with an `IncompleteError`. */
  confirmCost?: ConfirmCost;
  /**
   * True sends calls through the provider's batch API at half price: the job submits them and rejects with an
   * `IncompleteError`, and the same job collects them later. False buys live even what a pending batch holds.
   */
  batch?: boolean;
  /** Stops the job once the calls in flight have arrived, since they are paid for. It rejects with an `IncompleteError`. */
  signal?: AbortSignal;
  /** After `signal`, gives up on those calls too. */
  cutOff?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Told what is worth knowing before money is spent. */
  onWarning?(message: string): void;
}

/** What a session takes from the project around it. */
export interface SessionProject extends GraderSettings, SchedulerOptions {
  /** Undefined where no reply is worth keeping, so that nothing is written. */
  storePath: string | undefined;
  maxCost: number;
  code: Code;
  /** Told of every call before it is made. */
  note(calls: Call[]): void;
  /** What may be shown of an error from a server or the user's code. */
  errorText(error: Error): string;
}

interface SessionBase {
  project: SessionProject;
  /** Names the run or comparison. Each reply that is fetched is marked with it. */
  origin: string;
  maxCalls?: number;
}

/** One command's store, scheduler and budget. */
export interface Session extends SessionBase {
  concurrency: number;
  store: Store;
  replies: Replies;
  limit: CallLimit;
  priceOf(modelRef: ModelRef): Promise<Price | undefined>;
  estimate(calls: Call[]): Promise<Estimate>;
  /** Fails if a setting cannot take effect, and asks if the calls would not fit the budget. */
  prepare(calls: Call[]): Promise<void>;
  /** Makes sure that each call has a stored reply. */
  obtain(calls: Call[]): Promise<void>;

  ask: Ask;
  /** The series for replies that are thrown away once this command has run to its end. */
  temporarySeries(): string;
  /** Replies fetched so far, for one variant or for all. */
  calls(variant?: string): number;
  /** US dollars spent so far; null when a price is unknown. */
  spent(): number | null;
  warn(message: string): void;
}

/** Opens the store for `work`, and closes it with every reply in it however that ends. */
export async function runSession<Result>(
  base: SessionBase,
  options: SessionOptions,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { project } = base;
  const store = openStore(project.storePath ?? IN_MEMORY);
  const scheduler = createScheduler(project);
  const temporary = createTemporarySeries(store, project.code);
  options.cutOff?.addEventListener('abort', scheduler.abort);
  try {
    const result = await work(createSession(base, options, store, scheduler, temporary));
    // A dry run finishes nothing, so it leaves an interrupted command's series in place.
    if (!(result as { dryRun?: boolean } | undefined)?.dryRun) temporary.finish();
    return result;
  } catch (error) {
    if (error instanceof IncompleteError)
      await scheduler
        .close()
        .then(temporary.interrupt)
        .catch(() => {});
    if (!isFullDisk(error)) throw error;
    throw new IncompleteError(`${messageOf(error)}. Free some space and run the same command again.`);
  } finally {
    options.cutOff?.removeEventListener('abort', scheduler.abort);
    await scheduler.close();
    try {
      store.flush();
    } catch {
      options.onWarning?.(
        "The last replies are in the store's -wal file: copy the store only together with it.",
      );
    }
    store.close();
  }
}

function createSession(
  base: SessionBase,
  options: SessionOptions,
  store: Store,
  scheduler: Scheduler,
  temporary: TemporarySeries,
): Session {
  const { project, origin } = base;
  const { concurrency, retries, errorText } = project;
  const { maxCost: givenLimit, batch, signal, confirmCost } = options;
  const warned = new Set<string>();
  const warn = (message: string) => {
    if (warned.size < warned.add(message).size) options.onWarning?.(message);
  };
  const replies = createReplies(store);
  const limit = createCallLimit(base.maxCalls);
  const costs = createCosts(givenLimit !== undefined);
  const budget = createBudget(givenLimit ?? project.maxCost, confirmCost, warn, costs.assumed);
  const counter = createProgressCounter(costs, options.onProgress);
  const retryLog = createRetryLog(store, errorText);
  const saver = createReplySaver(store, store.path, warn);

  const fetcher = createFetcher({
    store,
    replies,
    scheduler,
    budget,
    costs,
    concurrency,
    givenLimit,
    batch,
    signal,
    errorText,
    warn,
    save: (stored, ...rest) => saver.save(retryLog.attach(stored), ...rest),
    flush: saver.flush,
    noteFailure: retryLog.note,
    retries,
    origin,
    expect: counter.expect,
    arrived: counter.arrived,
    failed: counter.failed,
  });

  const obtain = (calls: Call[], counted = calls) => {
    limit.count(counted);
    project.note(calls);
    return fetcher.obtain(calls);
  };

  return {
    ...base,
    concurrency,
    store,
    obtain,
    replies,
    limit,
    warn,
    priceOf: costs.priceOf,
    estimate: fetcher.estimate,
    calls: counter.calls,
    spent: counter.spent,

    async prepare(calls) {
      // A program that guessed at this option must not pay for the guess.
      if ('dryRun' in options && options.dryRun) {
        throw new InputError("For a dry run, call the job's estimate function, such as estimateRun.");
      }
      await fetcher.validate(calls);
      if (confirmCost) await budget.confirmAhead(fetcher.counted(calls));
      const resumed = calls.filter((call) => call.series.startsWith(TEMPORARY) && replies.get(call));
      if (resumed.length === 0) return;
      warn(
        `Going on with ${count(resumed.length, 'result')} that "${resumed[0]?.variant}" gave an unfinished ` +
          'command, since none of its files has changed.',
      );
    },
    async ask(model, prompts, serves = () => true) {
      const calls = promptCalls(model, project, prompts);
      const replyTo = (call: Call) => replies.get(call)?.reply as Reply;
      let open = calls;
      // A stored reply that does not serve is passed over, and uses up none of this command's tries or its call limit.
      const tries = new Map<string, number>();
      while (open.length > 0) {
        for (const { request } of replies.missing(open)) tries.set(request, (tries.get(request) ?? 0) + 1);
        const asTried = open.map((call) => ({ ...call, repeat: (tries.get(call.request) ?? 1) - 1 }));
        await obtain(open, asTried);
        open = open.filter((call) => !serves(replyTo(call)) && (tries.get(call.request) ?? 0) < MOST_ASKS);
        for (const call of open) call.repeat++;
      }
      return calls.map(replyTo);
    },
    temporarySeries: () => temporary.of(origin),
  };
}
