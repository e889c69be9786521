import { InputError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { recordRun } from '../project/ledger.ts';
import { openProject, readSet } from '../project/project.ts';
import type { Summary } from '../score/summary.ts';
import { digest } from '../text/digest.ts';
import { count } from '../text/phrases.ts';
import type { Variant } from '../variants/variant.ts';
import { type DryRun, estimateOrders } from './dry-run.ts';
import { loadVariant, measurableCases, suggestSplit } from './load-variant.ts';
import { callsOf, measure, type Order, summarise } from './measure.ts';
import { createSampler } from './sampler.ts';
import { type CallOptions, type Session, withSession } from './session.ts';
import { fetchShard, type ShardOptions, type ShardResult } from './shard.ts';
import { wholeNumber } from './whole-number.ts';

export const DEFAULT_REPEATS = 3;

export interface RunOptions extends CallOptions {
  variant: string;
  /** Default 3. Recorded decisions have as many as they have files. */
  repeats?: number;
}

export interface RunResult extends Summary {
  /** Cases with no candidate or no label. They cost no call and earn no pass. */
  skipped: string[];
  /** US dollars for the new calls; null when a price is unknown. */
  spent: number | null;
}

/** Measures one variant as it ships, on the train and seen cases. */
export function run(options: RunOptions): Promise<RunResult> {
  return withRun(options, async (session, order, skipped) => {
    await session.prepare(callsOf(session, [order]));
    recordRun(session.project.ledgerPath, order.cases);
    const [samples] = await measure(session, [order]);
    return {
      ...(await summarise(session, order.sampler.variant, samples)),
      calls: session.calls(),
      spent: session.spent(),
      skipped,
    };
  });
}

/** The calls, tokens and price that `run` would take. */
export function estimateRun(options: RunOptions): Promise<DryRun> {
  return withRun(options, (session, order) => estimateOrders(session, [order]));
}

/** Fetches one shard of a run's replies. After `mergeStores`, `run` gives the totals. */
export function runShard(options: RunOptions & ShardOptions): Promise<ShardResult | DryRun> {
  return withRun(options, (session, order) => fetchShard(session, options, order.cases, [order]));
}

async function withRun<Result>(
  options: RunOptions,
  work: (session: Session, order: Order, skipped: string[]) => Promise<Result>,
): Promise<Result> {
  const project = openProject(options);
  const set = readSet(project);
  const variant = await loadVariant(project, set, options.variant, options);
  suggestSplit(project, set, options);
  const { cases, skipped } = measurableCases(set);
  const repeats = chosenRepeats([variant], options.repeats) ?? DEFAULT_REPEATS;
  return withSession(project, options, (session) => {
    session.origin = digest(['run', variant.fingerprint]);
    return work(session, { sampler: createSampler(variant), cases, repeats }, skipped);
  });
}

/** The repeats that the user asked for, or that recordings dictate when nothing else is measured. */
export function chosenRepeats(variants: Variant[], asked: number | undefined): number | undefined {
  if (asked !== undefined) wholeNumber('number of repeats', asked, LIMITS.repeats);
  const recorded = variants.flatMap((variant) =>
    variant.kind === 'recorded' ? [variant.recordings.length] : [],
  );
  if (recorded.length < variants.length) return asked;
  const files = Math.min(...recorded);
  if (asked === undefined || asked === files) return files;
  throw new InputError(
    `Recorded decisions have one repeat a file, here ${count(files, 'file')}, so they cannot give ${asked}.`,
  );
}
