import type { Case } from '../../cases/case.ts';
import { isMostlyUnusable, retryWarnings } from '../../core/summary.ts';
import type { Usage } from '../../models/model.ts';
import { sum } from '../../stats/descriptive.ts';
import { measuresOf, taskOf } from '../../tasks/index.ts';
import { assertedNames, type Measure } from '../../verdict/measure.ts';
import { type Advice, advise } from './advice.ts';
import type { SweepRecord } from './record.ts';
import { type SweepRow, scoreRows } from './rows.ts';

const MOSTLY_UNUSABLE = 'Most replies in every row are unusable, so the numbers mostly measure that.';

export interface SweepTable {
  variant: string;
  source: string;
  cases: number;
  repeats: number;
  /** Those that the cases have assertions for. */
  measures: Measure[];
  /** Cases with no item or no label. */
  skipped: string[];
  /** Why the numbers may say little. */
  warnings: string[];
  rows: SweepRow[];
  /** Empty when the model reports no usage. */
  projection: Projection[];
  advice: Advice;
}

/** Scores a sweep's replies on these cases' labels. It calls no model. */
export function scoreSweep(record: SweepRecord, cases: Map<string, Case>, skipped: string[]): SweepTable {
  const scored = scoreRows(record, cases);
  const asserted = assertedNames(
    Array.from(cases.values(), (testCase) => ({ maxima: taskOf(testCase).maxima(testCase) })),
  );
  const counted = record.rows.filter(({ tokens }) => tokens);
  const calls = sum(counted.flatMap(({ used }) => used.flat().map(({ replies }) => replies.length)));
  const inputTokens = sum(counted.map(({ tokens }) => tokens?.input ?? 0));
  return {
    variant: record.variant,
    source: record.source,
    cases: cases.size,
    repeats: scored[0]?.row.repeats ?? 0,
    measures: measuresOf(cases.values()).filter(({ name }) => asserted.includes(name)),
    skipped,
    warnings: [
      ...(record.warnings ?? []),
      ...(scored.every(({ row }) => isMostlyUnusable(row)) ? [MOSTLY_UNUSABLE] : []),
      ...record.rows.flatMap((row) => retryWarnings(Object.entries(row.settings).flat().join(' '), row)),
    ],
    rows: scored.map(({ row }) => row),
    projection: calls > 0 ? project(Math.round(inputTokens / calls), record.rates) : [],
    advice: advise(scored),
  };
}

/** Each step reads the input and the tokens made so far. */
export function comparisonsOf({ input, output }: Usage): number {
  return output * input + (output * (output - 1)) / 2;
}

export interface Projection {
  inputTokens: number;
  outputTokens: number;
  /** m·n + m(m + 1)/2: unlike a row's, this also counts each step's own token. */
  comparisons: number;
  /** The part of them that the output causes. */
  outputShare: number;
  /** US dollars a reply; null when the price is unknown. */
  cost: number | null;
}

/** What longer replies to the same prompts would take. */
export function project(inputTokens: number, rates: { input: number; output: number } | null): Projection[] {
  return [8, 32, 128, 512].map((outputTokens) => {
    const own = (outputTokens * (outputTokens + 1)) / 2;
    const comparisons = outputTokens * inputTokens + own;
    const cost = rates && inputTokens * rates.input + outputTokens * rates.output;
    return { inputTokens, outputTokens, comparisons, outputShare: own / comparisons, cost };
  });
}
