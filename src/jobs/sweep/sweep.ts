import { InputError } from '../../errors.ts';
import { caseId } from '../../golden/cases.ts';
import type { Case } from '../../golden/schema.ts';
import { LIMITS } from '../../limits.ts';
import type { Usage } from '../../models/model.ts';
import { appendLedger, readLedger, recordRun } from '../../project/ledger.ts';
import { openProject, readSet } from '../../project/project.ts';
import { askedCase } from '../../score/past.ts';
import { mean, sum } from '../../stats/descriptive.ts';
import { assessSweep, type SweepTable } from '../../sweep/assess-sweep.ts';
import { comparisonsOf } from '../../sweep/effort.ts';
import { SWEPT, type SweepRecord, type SweepSettings, type Swept } from '../../sweep/record.ts';
import { digest } from '../../text/digest.ts';
import { variantSettings } from '../../variants/settings.ts';
import type { AskingVariant, Variant } from '../../variants/variant.ts';
import { loadVariant, measurableCases, suggestSplit, variantFrom } from '../load-variant.ts';
import { callsOf, factsOf, measure, type Order, type Samples } from '../measure.ts';
import { chosenRepeats, DEFAULT_REPEATS, type DryRun } from '../run.ts';
import { createSampler, used } from '../sampler.ts';
import { type CallOptions, type Session, withSession } from '../session.ts';
import { fetchShard, type ShardOptions, type ShardResult } from '../shard.ts';

/** Each list holds the values to try. Several lists make a grid. */
export interface SweepOptions extends CallOptions, Partial<Record<Swept, number[]>> {
  variant: string;
  /** Default 3. */
  repeats?: number;
}

export interface Sweep extends SweepTable {
  /** Names the sweep in the ledger. */
  id: string;
  skipped: string[];
  calls: number;
  spent: number | null;
}

/** Measures a variant at each temperature, output limit or chunk size, and says what each costs. */
export function sweep(options: SweepOptions & ShardOptions): Promise<ShardResult | DryRun>;
export function sweep(options: SweepOptions): Promise<Sweep>;
export function sweep(options: SweepOptions & { dryRun?: boolean }): Promise<Sweep | DryRun>;
export async function sweep(options: SweepOptions & Partial<ShardOptions>) {
  const grid = gridOf(options);
  const project = openProject(options);
  const set = readSet(project);
  const base = await loadVariant(project, set, options.variant, options);
  suggestSplit(project, set, options);
  const { cases, skipped } = measurableCases(set);
  requireEffect(base, options, cases);
  const repeats = chosenRepeats([base], options.repeats) ?? DEFAULT_REPEATS;

  const orders: Order[] = [];
  for (const settings of grid) {
    const files = { ...base.files, settings: { ...base.files.settings, ...settings } };
    const variant = await variantFrom(project, set, files, options.models?.[base.name]);
    // One responder for all rows, so that the model is loaded once.
    const name = `${base.name} at ${Object.entries(settings).flat().join(' ')}`;
    const row = { ...variant, name, responder: base.responder };
    orders.push({ sampler: createSampler(row, true, true), cases, repeats });
  }

  return withSession(project, options, async (session): Promise<Sweep | DryRun | ShardResult> => {
    session.origin = digest(['sweep', base.fingerprint, grid]);
    const { shard, dryRun } = options;
    if (shard !== undefined) return fetchShard(session, { shard, dryRun }, cases, orders);
    const calls = callsOf(session, orders);
    if (dryRun) {
      return { dryRun: true, cases: cases.length, repeats, ...(await session.estimate(calls)), notes: [] };
    }
    await session.prepare(calls);
    recordRun(project.ledgerPath, cases);
    const record = await recordOf(session, base, cases, grid, await measure(session, orders));
    const id = digest(record);
    session.store.records.put(id, record);
    if (readLedger(project.ledgerPath, 'sweep').at(-1)?.replies !== id) {
      appendLedger(project.ledgerPath, { type: 'sweep', variant: base.name, replies: id });
    }
    const table = assessSweep(record, new Map(cases.map((found) => [caseId(found), found])));
    return { ...table, id, skipped, calls: session.calls(), spent: session.spent() };
  });
}

function gridOf(options: SweepOptions): SweepSettings[] {
  const swept = SWEPT.filter((setting) => options[setting]?.length);
  if (swept.length === 0) {
    throw new InputError(
      'Name what to sweep: --temperature, --max-tokens or --chunk-size, each with a list.',
    );
  }
  let grid: SweepSettings[] = [{}];
  for (const setting of swept) {
    const values = [...new Set(options[setting])];
    for (const value of values) {
      const problem = variantSettings.shape[setting].safeParse(value).error?.issues[0]?.message;
      if (problem) throw new InputError(`${value} cannot be a ${setting}. ${problem}.`);
    }
    grid = grid.flatMap((row) => values.map((value) => ({ ...row, [setting]: value })));
    if (grid.length > LIMITS.sweepRows) throw new InputError(`A sweep has at most ${LIMITS.sweepRows} rows.`);
  }
  return grid;
}

/** Whether the model itself takes a setting is checked with its first request, still before any call. */
function requireEffect(
  variant: Variant,
  options: SweepOptions,
  cases: Case[],
): asserts variant is AskingVariant {
  const refuse = (why: string) => new InputError(`This sweep cannot take effect: ${why}. Nothing was spent.`);
  if (variant.kind === 'recorded') throw refuse(`"${variant.name}" holds recorded decisions`);
  if (options.chunkSize?.length && cases.every(({ kind }) => kind === 'answer')) {
    throw refuse('answer cases have no candidates to split into chunks');
  }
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
