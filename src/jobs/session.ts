import { randomUUID } from 'node:crypto';
import type { LanguageModelV3 } from '@ai-sdk/provider';
import { InputError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Responder } from '../models/responder.ts';
import type { Project, ProjectOptions } from '../project/project.ts';
import { type ConfirmCost, createBudget } from '../run/budget.ts';
import { type Call, guessUsage } from '../run/call.ts';
import { fetchCalls } from '../run/fetch-calls.ts';
import { createReplies, type Replies } from '../run/replies.ts';
import { createScheduler } from '../run/scheduler.ts';
import { openStore, type Store } from '../run/store.ts';
import { costOf, type Price } from '../score/reply-facts.ts';
import { wholeNumber } from './whole-number.ts';

export interface Progress {
  /** Replies fetched so far. */
  done: number;
  /** Calls known to be needed so far. A comparison adds to it round by round. */
  total: number;
  /** US dollars so far, where the price is known. */
  spent: number;
}

/** Every job that may call a model takes these. */
export interface CallOptions extends ProjectOptions {
  /** Calls in flight at once. Default: the setting, or 8. */
  concurrency?: number;
  /** US dollars that this job may spend. Default: the setting, or 5. */
  maxCost?: number;
  /** Asked before going over `maxCost`. Without it, the job stops there with an `IncompleteError`. */
  confirmCost?: ConfirmCost;
  /** Stops the job. Replies so far stay stored, and it rejects with an `IncompleteError`. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Told what is worth knowing before money is spent. */
  onWarning?(message: string): void;
  /** AI SDK language models to call in place of the variants' own, by variant name. */
  models?: Record<string, LanguageModelV3>;
}

/** What the calls that are not stored yet would take. Tokens are guessed from the text's length. */
export interface Estimate {
  calls: number;
  tokens: { input: number; output: number };
  /** US dollars; null when a price is unknown. */
  cost: number | null;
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
  priceOf(responder: Responder): Promise<Price | undefined>;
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
  const { settings } = project;
  const concurrency = wholeNumber(
    'concurrency',
    options.concurrency ?? settings.concurrency,
    LIMITS.concurrency,
  );
  const maxCost = options.maxCost ?? settings.maxCost;
  if (!(maxCost >= 0)) throw new InputError('The cost limit must be zero or more US dollars.');

  const store = openStore(project.storePath);
  const replies = createReplies(store);
  const scheduler = createScheduler({ concurrency, retries: settings.retries, limits: settings.limits });
  const budget = createBudget(maxCost, options.confirmCost);
  const prices = new Map<Responder, Promise<Price | undefined>>();
  const vetted = new Set<string>();
  const warned = new Set<string>();
  const callsBy = new Map<string, number>();
  const passing = new Map<string, string>();
  const progress = { done: 0, total: 0 };
  let unpriced = false;

  const priceOf: Session['priceOf'] = (responder) => {
    const price = prices.get(responder) ?? responder.price();
    prices.set(responder, price);
    return price;
  };

  const vet = async (missing: Call[]): Promise<void> => {
    for (const { responder, variant, body } of missing) {
      if (vetted.size === vetted.add(variant).size) continue;
      const objection = await (await scheduler.model(responder)).objection?.(body);
      if (objection) throw new InputError(`The variant "${variant}" cannot run as written: ${objection}`);
      if (!/^(openai|anthropic|google|azure):/.test(responder.name) || (await priceOf(responder))) continue;
      const unknown = `The price of ${responder.name} is unknown, so no cost limit can hold. Give it a "price".`;
      if (options.maxCost !== undefined) throw new InputError(unknown);
      session.warn(unknown);
    }
  };

  const fetch = async (missing: Call[]): Promise<void> => {
    await vet(missing);
    const priced = new Map<Responder, Price | undefined>();
    for (const { responder } of missing)
      if (!priced.has(responder)) priced.set(responder, await priceOf(responder));
    progress.total += missing.length;
    await fetchCalls(missing, {
      ...{ store, scheduler, budget, concurrency, priceOf },
      origin: session.origin,
      signal: options.signal,
      arrived(call, stored) {
        replies.add(call, stored);
        callsBy.set(call.variant, session.calls(call.variant) + 1);
        unpriced ||= costOf(stored.reply, priced.get(call.responder)) === undefined;
        progress.done++;
        options.onProgress?.({ ...progress, spent: budget.spent() });
      },
    });
  };

  const session: Session = {
    ...{ project, options, concurrency, store, replies, priceOf },
    origin: '',
    async estimate(calls) {
      const missing = replies.missing(calls);
      await vet(missing);
      const estimate: Estimate = { calls: missing.length, tokens: { input: 0, output: 0 }, cost: 0 };
      for (const { responder, body } of missing) {
        const usage = guessUsage(body);
        const price = await priceOf(responder);
        estimate.tokens.input += usage.input;
        estimate.tokens.output += usage.output;
        estimate.cost = price && estimate.cost !== null ? estimate.cost + price(usage) : null;
      }
      return estimate;
    },
    async prepare(calls) {
      if (options.confirmCost) await budget.foresee((await session.estimate(calls)).cost ?? 0);
      else await vet(replies.missing(calls));
    },
    obtain: (calls) => replies.obtain(calls, fetch),
    passingSeries() {
      const id = `series:${session.origin}`;
      if (!passing.has(id)) {
        store.unfinished.put(id, `passing:${randomUUID()}`);
        passing.set(id, store.unfinished.get(id) as string);
      }
      return passing.get(id) as string;
    },
    calls: (variant) => (variant === undefined ? progress.done : (callsBy.get(variant) ?? 0)),
    spent: () => (unpriced ? null : budget.spent()),
    warn(message) {
      if (warned.size < warned.add(message).size) options.onWarning?.(message);
    },
  };

  try {
    const result = await work(session);
    // A dry run finishes nothing, so it leaves an interrupted command's series in place.
    if (!(result as { dryRun?: boolean } | undefined)?.dryRun) {
      for (const id of passing.keys()) store.unfinished.remove(id);
    }
    return result;
  } finally {
    await scheduler.close();
    store.close();
  }
}
