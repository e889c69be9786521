import type { Reply } from '../models/model.ts';
import type { Budget } from './budget.ts';
import type { Call } from './call.ts';
import type { Costs } from './costs.ts';
import type { Keep } from './keeper.ts';
import type { Replies } from './replies.ts';
import type { Scheduler } from './scheduler.ts';
import type { Store } from './store.ts';

/** What live calls and batches of one command share. */
export interface Fetching {
  store: Store;
  replies: Replies;
  keep: Keep;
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
  origin(): string;
  /** Told how many more replies are on their way. */
  expect(calls: number): void;
  /** Told of each reply once it is stored. Gives its cost, if that is known. */
  arrived(call: Pick<Call, 'responder' | 'variant'>, reply: Reply): number | undefined;
  /** What may be shown of an error from a server or the user's code. */
  shown(error: Error): string;
  warn(message: string): void;
}
