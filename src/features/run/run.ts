import type { Session } from '../../calls/session.ts';
import type { Order } from '../../core/orders.ts';
import type { Repeat } from '../../core/pairs.ts';
import { chosenRepeats } from '../../core/plan.ts';
import { factsOf, getRepeats } from '../../core/repeats.ts';
import { decidedOf, type Summary, summarise } from '../../core/summary.ts';
import { loadVariant, measurableCases, suggestSplit } from '../../project/load-variant.ts';
import { openProject, type Project, readSet } from '../../project/project.ts';
import {
  type CallOptions,
  type DryRun,
  estimateOrders,
  prepareOpenRun,
  type Spending,
  spendingOf,
  withSession,
} from '../../project/session.ts';
import { fetchShard, type ShardOptions, type ShardResult } from '../../project/shard.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { sum } from '../../stats/descriptive.ts';
import type { ErrorName } from '../../tasks/common/assertions.ts';
import { measuresOf, taskOf } from '../../tasks/index.ts';
import { digest } from '../../text/digest.ts';
import { byMeasure, type Measure, type Values } from '../../verdict/measure.ts';

export const DEFAULT_REPEATS = 3;

export interface RunOptions extends CallOptions {
  variant: string;
  /** Default 3. Recorded decisions have as many as they have files. */
  repeats?: number;
}

export type RunResult = Summary &
  Record<ErrorName, number> &
  Spending & {
    measures: Measure[];
    /** The top of each measure's scale, summed over the cases. */
    most: Values;
    /** Cases with no item or no label. They cost no call and earn no pass. */
    skipped: string[];
  };

/**
 * Measures one variant as it ships, on the train and seen cases.
 *
 * @example
 * const { falseAccepts, misses } = await run({ variant: 'baseline' });
 */
export function run(options: RunOptions): Promise<RunResult> {
  return withRun(options, async ({ project, session, order, skipped }) => {
    await prepareOpenRun(project, session, [order], order.cases);
    const [rows] = await getRepeats(session, [order]);
    const summary = await summariseOrder(session, order, rows);
    const measures = measuresOf(order.cases);
    const most = byMeasure(measures, (name) =>
      sum(order.cases.map((testCase) => taskOf(testCase).maxima(testCase)[name] ?? 0)),
    );
    return { ...summary, ...spendingOf(session), measures, most, skipped } as RunResult;
  });
}

/**
 * The calls, tokens and price that `run` would take.
 *
 * @example
 * const { calls, cost } = await estimateRun({ variant: 'baseline' });
 */
export function estimateRun(options: RunOptions): Promise<DryRun> {
  return withRun(options, ({ session, order }) => estimateOrders(session, [order]));
}

/**
 * Fetches one shard of a run's replies. After `mergeStores`, `run` gives the totals.
 *
 * @example
 * await runShard({ variant: 'baseline', shard: '1/4' });
 */
export function runShard(options: RunOptions & ShardOptions): Promise<ShardResult | DryRun> {
  return withRun(options, ({ session, order }) => fetchShard(session, options, order.cases, [order]));
}

async function withRun<Result>(
  options: RunOptions,
  work: (job: {
    project: Project;
    session: Session;
    order: Order<Variant>;
    skipped: string[];
  }) => Promise<Result>,
): Promise<Result> {
  const project = openProject(options);
  const set = readSet(project);
  const variant = await loadVariant(project, set, options.variant, options);
  suggestSplit(project, set, options);
  const { cases, skipped } = measurableCases(set);
  const repeats = chosenRepeats([variant], options.repeats) ?? DEFAULT_REPEATS;
  return withSession(project, options, digest(['run', variant.fingerprint]), (session) =>
    work({ project, session, order: { source: variant, cases, repeats }, skipped }),
  );
}

export async function summariseOrder(
  session: Session,
  { source, cases }: Order<Variant>,
  rows: Repeat[][],
): Promise<Summary> {
  return summarise(
    { name: source.name, source: source.description },
    decidedOf(cases, rows),
    await factsOf(session, source, rows),
    session.calls(source.name),
  );
}
