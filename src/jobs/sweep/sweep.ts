import { caseId } from '../../golden/cases.ts';
import type { Case } from '../../golden/schema.ts';
import type { Usage } from '../../models/model.ts';
import { appendLedger, readLedger, recordRun } from '../../project/ledger.ts';
import { askedCase } from '../../score/past.ts';
import { mean, sum } from '../../stats/descriptive.ts';
import { assessSweep, type SweepTable } from '../../sweep/assess-sweep.ts';
import { comparisonsOf } from '../../sweep/effort.ts';
import type { SweepRecord, SweepSettings } from '../../sweep/record.ts';
import { digest } from '../../text/digest.ts';
import type { AskingVariant } from '../../variants/variant.ts';
import type { DryRun } from '../dry-run.ts';
import { estimateOrders } from '../dry-run.ts';
import { callsOf, factsOf, measure, type Samples } from '../measure.ts';
import { used } from '../sampler.ts';
import type { Session } from '../session.ts';
import { fetchShard, type ShardOptions, type ShardResult } from '../shard.ts';
import { type SweepOptions, withSweep } from './plan.ts';

export interface Sweep extends SweepTable {
  /** Names the sweep in the ledger. */
  id: string;
  skipped: string[];
  calls: number;
  spent: number | null;
}

/** Measures a variant at each temperature, output limit or chunk size, and says what each costs. */
export function sweep(options: SweepOptions): Promise<Sweep> {
  return withSweep(options, async (session, { base, grid, cases, skipped, orders }) => {
    const { ledgerPath } = session.project;
    await session.prepare(callsOf(session, orders));
    recordRun(ledgerPath, cases);
    const record = await recordOf(session, base, cases, grid, await measure(session, orders));
    const id = digest(record);
    session.store.records.put(id, record);
    if (readLedger(ledgerPath, 'sweep').at(-1)?.replies !== id) {
      appendLedger(ledgerPath, { type: 'sweep', variant: base.name, replies: id });
    }
    const table = assessSweep(record, new Map(cases.map((found) => [caseId(found), found])));
    return { ...table, id, skipped, calls: session.calls(), spent: session.spent() };
  });
}

/** The calls, tokens and price that `sweep` would take. */
export function estimateSweep(options: SweepOptions): Promise<DryRun> {
  return withSweep(options, (session, { orders }) => estimateOrders(session, orders));
}

/** Fetches one shard of a sweep's replies. After `mergeStores`, `sweep` gives the table. */
export function sweepShard(options: SweepOptions & ShardOptions): Promise<ShardResult | DryRun> {
  return withSweep(options, (session, { cases, orders }) => fetchShard(session, options, cases, orders));
}

async function recordOf(
  session: Session,
  variant: AskingVariant,
  cases: Case[],
  grid: SweepSettings[],
  measured: Samples[],
): Promise<SweepRecord> {
  const rows: SweepRecord['rows'] = [];
  for (const [index, samples] of measured.entries()) {
    const replies = samples.map((row) => row.map((sample) => sample.replies.map(({ reply }) => reply)));
    const lengths = replies.flat(2).flatMap(({ usage }) => usage?.output ?? []);
    const byRepeat = (figure: (usage: Usage) => number) =>
      Array.from({ length: lengths.length > 0 ? (samples[0]?.length ?? 0) : 0 }, (_, repeat) =>
        mean(replies.map((row) => sum((row[repeat] ?? []).map(({ usage }) => (usage ? figure(usage) : 0))))),
      );
    rows.push({
      settings: grid[index] ?? {},
      outputTokens: byRepeat(({ output }) => output),
      comparisons: byRepeat(comparisonsOf),
      longestReply: lengths.length > 0 ? lengths.reduce((a, b) => Math.max(a, b)) : null,
      texts: digest(replies.flat(2).map(({ text, toolCall, accept }) => [text, toolCall, accept])),
      ...(await factsOf(session, variant, samples)),
      used: samples.map((row) => row.map(used)),
    });
  }
  const price = await session.priceOf(variant.responder);
  const rate = (key: 'input' | 'output') =>
    price?.({ input: 0, cached: 0, reasoning: 0, output: 0, [key]: 1 }) ?? 0;
  const rates = price ? { input: rate('input'), output: rate('output') } : null;
  return { variant: variant.name, source: variant.source, cases: cases.map(askedCase), rows, rates };
}
