import type { Estimate } from '../calls/estimate.ts';
import { runSession, type Session, type SessionOptions } from '../calls/session.ts';
import type { Case } from '../cases/case.ts';
import { callsOf, type Order } from '../core/orders.ts';
import { InputError } from '../errors.ts';
import { LIMITS, wholeNumber } from '../limits.ts';
import type { LanguageModel } from '../models/language-model.ts';
import { languageModelRef } from '../models/model-ref.ts';
import { changesUnseen } from '../sources/variant/settings.ts';
import { checkLimits } from './check-limits.ts';
import { createErrorFilter } from './holdout-errors.ts';
import { recordRun } from './ledger.ts';
import { ownCode } from './own-code.ts';
import type { Project, ProjectOptions } from './project.ts';

/** Every job that may call a model takes these. */
export interface CallOptions extends ProjectOptions, SessionOptions {
  /** AI SDK language models to call in place of the variants' own, by variant name. */
  models?: Record<string, LanguageModel>;
}

/** What a job tells of its own session. */
interface JobOptions extends CallOptions {
  maxCalls?: number;
  /** No reply is worth keeping, so the store is neither read nor written. */
  storesNothing?: boolean;
}

/** Runs `work` with a project's store, limits and budget. `origin` names the run or comparison. */
export async function withSession<Result>(
  project: Project,
  options: JobOptions,
  origin: string,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { settings } = project;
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
  const code = ownCode(
    project,
    Object.values(settings.variants).filter((variant) => changesUnseen(variant)),
  );
  const storePath = options.storesNothing ? undefined : project.storePath;
  const forSession = { ...project, ...settings, ...createErrorFilter(project), concurrency, code, storePath };
  return runSession({ project: forSession, origin, maxCalls: options.maxCalls }, options, work);
}

/** What a job has bought. */
export interface Spending {
  /** Replies newly fetched by this command. */
  calls: number;
  /** US dollars for them; null when a price is unknown. */
  spent: number | null;
}

export function spendingOf(session: Session): Spending {
  return { calls: session.calls(), spent: session.spent() };
}

/** Checks the price, then notes that these cases have been run in the open, which bars them from the holdout. */
export async function prepareOpenRun(
  project: Project,
  session: Session,
  orders: Order[],
  cases: Case[],
): Promise<void> {
  await session.prepare(callsOf(session, orders));
  recordRun(project.ledgerPath, cases);
}

/** What a job would spend, found without a call. */
export interface DryRun extends Estimate {
  dryRun: true;
  cases: number;
  repeats: number;
  /** The worst case, where the job may run on. */
  most?: Estimate;
  /** What may make the real number of calls differ. */
  notes: string[];
}

export async function estimateOrders(
  session: Session,
  orders: Order[],
  notes: string[] = [],
): Promise<DryRun> {
  return {
    dryRun: true,
    cases: new Set(orders.flatMap(({ cases }) => cases)).size,
    repeats: Math.max(0, ...orders.map(({ repeats }) => repeats)),
    ...(await session.estimate(callsOf(session, orders))),
    notes,
  };
}
