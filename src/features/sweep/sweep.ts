import type { Session } from '../../calls/session.ts';
import { type Case, casesById } from '../../cases/case.ts';
import { askedCase } from '../../core/evidence.ts';
import { plannedOrders, runComparisons } from '../../core/loop.ts';
import type { Repeat } from '../../core/pairs.ts';
import { factsOf, repliesOf } from '../../core/repeats.ts';
import { replyText, type Usage } from '../../models/model.ts';
import { appendLedger, readLedger } from '../../project/ledger.ts';
import {
  type DryRun,
  estimateOrders,
  prepareOpenRun,
  type Spending,
  spendingOf,
} from '../../project/session.ts';
import { fetchShard, type ShardOptions, type ShardResult } from '../../project/shard.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { mean, sum } from '../../stats/descriptive.ts';
import { digest } from '../../text/digest.ts';
import { type SweepOptions, withSweep } from './plan.ts';
import { SWEPT, type SweepRecord, type SweepSettings } from './record.ts';
import { comparisonsOf, type SweepTable, scoreSweep } from './table.ts';

export interface Sweep extends SweepTable, Spending {
  /** Names the sweep in the ledger. */
  id: string;
}

/**
 * Measures a variant at each temperature, output limit or chunk size, and says what each costs.
 *
 * @example
 * const { advice } = await sweep({ variant: 'baseline', temperature: [0, 0.5, 1] });
 */
export function sweep(options: SweepOptions): Promise<Sweep> {
  return withSweep(options, async (session, { project, base, grid, cases, skipped, planned }) => {
    const { ledgerPath } = project;
    await prepareOpenRun(project, session, plannedOrders(session, planned), cases);
    const results = await runComparisons(session, planned);
    const measured = results.map(({ decided: { main = [] } }) => main.map(({ candidate }) => candidate));
    const record = await recordOf(session, base, cases, grid, measured);
    const id = digest(record);
    session.store.records.put(id, record);
    if (readLedger(ledgerPath, 'sweep').at(-1)?.replies !== id) {
      const swept = Object.fromEntries(
        SWEPT.filter((setting) => grid[0]?.[setting] !== undefined).map((setting) => [
          setting,
          [...new Set(grid.map((each) => each[setting] ?? 0))],
        ]),
      );
      appendLedger(ledgerPath, { type: 'sweep', variant: base.name, swept, replies: id });
    }
    const table = scoreSweep(record, casesById(cases), skipped);
    return { ...table, id, ...spendingOf(session) };
  });
}

/**
 * The calls, tokens and price that `sweep` would take.
 *
 * @example
 * const { calls, cost } = await estimateSweep({ variant: 'baseline', maxTokens: [16, 64] });
 */
export function estimateSweep(options: SweepOptions): Promise<DryRun> {
  return withSweep(options, (session, { planned }) =>
    estimateOrders(session, plannedOrders(session, planned)),
  );
}

/**
 * Fetches one shard of a sweep's replies. After `mergeStores`, `sweep` gives the table.
 *
 * @example
 * await sweepShard({ variant: 'baseline', temperature: [0, 1], shard: '1/4' });
 */
export function sweepShard(options: SweepOptions & ShardOptions): Promise<ShardResult | DryRun> {
  return withSweep(options, (session, { cases, planned }) =>
    fetchShard(session, options, cases, plannedOrders(session, planned)),
  );
}

async function recordOf(
  session: Session,
  variant: Variant,
  cases: Case[],
  grid: SweepSettings[],
  measured: Repeat[][][],
): Promise<SweepRecord> {
  const rows: SweepRecord['rows'] = [];
  for (const [index, repeats] of measured.entries()) {
    const replies = repliesOf(session, repeats);
    const lengths = replies.flat(2).flatMap(({ usage }) => usage?.output ?? []);
    const byRepeat = (figure: (usage: Usage) => number) =>
      Array.from({ length: lengths.length > 0 ? (repeats[0]?.length ?? 0) : 0 }, (_, repeat) =>
        mean(replies.map((row) => sum((row[repeat] ?? []).map(({ usage }) => (usage ? figure(usage) : 0))))),
      );
    rows.push({
      settings: grid[index] ?? {},
      outputTokens: byRepeat(({ output }) => output),
      comparisons: byRepeat(comparisonsOf),
      longestReply: lengths.length > 0 ? lengths.reduce((a, b) => Math.max(a, b)) : null,
      texts: digest(replies.flat(2).map((reply) => [replyText(reply), reply.accept])),
      ...(await factsOf(session, variant, repeats)),
      used: repeats,
    });
  }
  const price = variant.modelRef && (await session.priceOf(variant.modelRef));
  const rate = (key: 'input' | 'output') =>
    price?.({ input: 0, cached: 0, reasoning: 0, output: 0, [key]: 1 }) ?? 0;
  const rates = price ? { input: rate('input'), output: rate('output') } : null;
  const warnings = variant.warnings?.length ? variant.warnings : undefined;
  return {
    variant: variant.name,
    source: variant.description,
    warnings,
    cases: cases.map(askedCase),
    rows,
    rates,
  };
}
