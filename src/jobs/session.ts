import { IncompleteError, InputError, messageOf } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { LanguageModel } from '../models/language-model.ts';
import { languageModelRef, type ModelRef } from '../models/model-ref.ts';
import { checkLimits } from '../project/check-limits.ts';
import { createDiscretion } from '../project/discretion.ts';
import { gitState } from '../project/git-state.ts';
import type { Project, ProjectOptions } from '../project/project.ts';
import { type ConfirmCost, createBudget } from '../run/budget.ts';
import type { Call } from '../run/call.ts';
import { createCosts } from '../run/costs.ts';
import { isFullDisk } from '../run/database.ts';
import { createKeeper } from '../run/keeper.ts';
import { createPassingSeries, PASSING } from '../run/passing-series.ts';
import { createReplies, type Replies } from '../run/replies.ts';
import { createScheduler, type Scheduler } from '../run/scheduler.ts';
import { openStore, type Store } from '../run/store.ts';
import { createSupply, type Estimate } from '../run/supply.ts';
import { createTally, type Progress } from '../run/tally.ts';
import type { Price } from '../score/reply-facts.ts';
import { count } from '../text/phrases.ts';
import { wholeNumber } from './whole-number.ts';

export type { Estimate, Progress };

/** Every job that may call a model takes these. */
export interface CallOptions extends ProjectOptions {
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
  /** Stops the job. Replies so far stay stored, and it rejects with an `IncompleteError`. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Told what is worth knowing before money is spent. */
  onWarning?(message: string): void;
  /** AI SDK language models to call in place of the variants' own, by variant name. */
  models?: Record<string, LanguageModel>;
}

/** One command's store, scheduler and budget. */
export interface Session {
  project: Project;
  options: CallOptions;
  concurrency: number;
  store: Store;
  replies: Replies;
  /** Names the run or comparison. Each reply fetched from now on is marked with it. */
  origin: string;
  priceOf(responder: ModelRef): Promise<Price | undefined>;
  estimate(calls: Call[]): Promise<Estimate>;
  /** Fails if a setting cannot take effect, and asks if the calls would not fit the budget. */
  prepare(calls: Call[]): Promise<void>;
  /** Makes sure that each call has a stored reply. */
  obtain(calls: Call[]): Promise<void>;
  /** A series that lasts until this command has finished once. */
  passingSeries(): string;
  /** Replies fetched so far, for one variant or for all. */
  calls(variant?: string): number;
  /** US dollars spent so far; null when a price is unknown. */
  spent(): number | null;
  warn(message: string): void;
}

export async function withSession<Result>(
  project: Project,
  options: CallOptions,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { retries, limits, ...settings } = project.settings;
  const concurrency = wholeNumber(
    'concurrency',
    options.concurrency ?? settings.concurrency,
    LIMITS.concurrency,
  );
  if (!((options.maxCost ?? 0) >= 0)) throw new InputError('The cost limit must be zero or more US dollars.');
  checkLimits(
    project,
    Object.values(options.models ?? {}).map((model) => languageModelRef(model).name),
  );

  const store = openStore(project.storePath);
  const scheduler = createScheduler({ concurrency, retries, limits });
  const passing = createPassingSeries(store, () => gitState(project));
  try {
    const session = createSession({ project, options, concurrency, store }, scheduler, passing.of);
    const result = await work(session);
    // A dry run finishes nothing, so it leaves an interrupted command's series in place.
    if (!(result as { dryRun?: boolean } | undefined)?.dryRun) passing.finish();
    return result;
  } catch (error) {
    if (!isFullDisk(error)) throw error;
    throw new IncompleteError(`${messageOf(error)}. Free some space and run the same command again.`);
  } finally {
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
  base: Pick<Session, 'project' | 'options' | 'concurrency' | 'store'>,
  scheduler: Scheduler,
  seriesOf: (origin: string) => string,
): Session {
  const { project, options, concurrency, store } = base;
  const { maxCost: givenLimit, batch, signal, confirmCost } = options;
  const warned = new Set<string>();
  const warn = (message: string) => {
    if (warned.size < warned.add(message).size) options.onWarning?.(message);
  };
  const replies = createReplies(store);
  const budget = createBudget(givenLimit ?? project.settings.maxCost, confirmCost, warn);
  const costs = createCosts(givenLimit !== undefined);
  const tally = createTally(costs, options.onProgress, givenLimit === undefined ? undefined : warn);
  const { note, shown } = createDiscretion(project);
  const supply = createSupply({
    ...{ store, replies, scheduler, budget, costs, concurrency, givenLimit, batch, signal, shown, warn },
    keep: createKeeper(store, project.storePath, warn),
    retries: project.settings.retries,
    origin: () => session.origin,
    expect: tally.expect,
    arrived: tally.arrived,
  });

  const session: Session = {
    ...base,
    ...{ replies, warn, priceOf: costs.priceOf, estimate: supply.estimate },
    ...{ calls: tally.calls, spent: tally.spent },
    origin: '',
    async prepare(calls) {
      // A program that guessed at this option must not pay for the guess.
      if ('dryRun' in options && options.dryRun) {
        throw new InputError("For a dry run, call the job's estimate function, such as estimateRun.");
      }
      if (confirmCost) await budget.foresee((await supply.estimate(calls)).cost ?? 0);
      else await supply.vet(calls);
      const resumed = calls.filter((call) => call.series.startsWith(PASSING) && replies.get(call));
      if (resumed.length === 0) return;
      warn(
        `Going on with ${count(resumed.length, 'result')} that "${resumed[0]?.variant}" gave an unfinished ` +
          'command. If your system has changed since, run the command once more when it has finished.',
      );
    },
    obtain(calls) {
      note(calls);
      return supply.obtain(calls);
    },
    passingSeries: () => seriesOf(session.origin),
  };
  return session;
}
