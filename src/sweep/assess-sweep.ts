import type { Case } from '../golden/schema.ts';
import { sum } from '../stats/descriptive.ts';
import { type Advice, advise } from './advice.ts';
import { type Projection, project } from './effort.ts';
import type { SweepRecord } from './record.ts';
import { type SweepRow, scoreRows } from './rows.ts';

export interface SweepTable {
  variant: string;
  source: string;
  cases: number;
  repeats: number;
  rows: SweepRow[];
  /** Empty when the model reports no usage. */
  projection: Projection[];
  advice: Advice;
}

/** Scores a sweep's replies on these cases' labels. It calls no model. */
export function assessSweep(record: SweepRecord, cases: Map<string, Case>): SweepTable {
  const scored = scoreRows(record, cases);
  const counted = record.rows.filter(({ tokens }) => tokens);
  const calls = sum(counted.flatMap(({ used }) => used.flat().map(({ replies }) => replies.length)));
  const inputTokens = sum(counted.map(({ tokens }) => tokens?.input ?? 0));
  return {
    variant: record.variant,
    source: record.source,
    cases: cases.size,
    repeats: scored[0]?.row.repeats ?? 0,
    rows: scored.map(({ row }) => row),
    projection: calls > 0 ? project(Math.round(inputTokens / calls), record.rates) : [],
    advice: advise(scored),
  };
}
