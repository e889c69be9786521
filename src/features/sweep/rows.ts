import type { Case } from '../../cases/case.ts';
import { scoreAll, type Totals } from '../../core/summary.ts';
import { mean, sum } from '../../stats/descriptive.ts';
import { measuresOf, passes } from '../../tasks/index.ts';
import { totalOf } from '../../verdict/measure.ts';
import type { RowFacts, SweepRecord } from './record.ts';

export type SweepRow = Totals &
  Omit<RowFacts, 'texts'> & {
    /** The share of cases passed, one a repeat. A truncated reply is wrong, whatever it holds. */
    accuracy: number[];
    truncatedRate: number;
    /** Asking once more after a wrong reply: calls a request, and the accuracy reached. Null with one repeat. */
    retry: { calls: number; accuracy: number } | null;
  };

/** A row with what its advice needs besides. */
export interface ScoredRow {
  row: SweepRow;
  texts: string;
  /** How many repeats passed, by case. */
  passes: number[];
  /** The sum of the measures in which lower is better. */
  errors: number;
}

export function scoreRows({ rows, cases: asked }: SweepRecord, cases: Map<string, Case>): ScoredRow[] {
  return rows.map(({ used, texts, settings, ...facts }) => {
    const decided = asked.flatMap(({ id }, index) => {
      const testCase = cases.get(id);
      return testCase
        ? [{ case: testCase, decisions: (used[index] ?? []).map(({ decision }) => decision) }]
        : [];
    });
    const scores = scoreAll(decided);
    const { repeats } = scores;
    const passed = decided.map((each) => each.decisions.map((decision) => passes(each.case, decision)));
    const accuracy = Array.from({ length: repeats }, (_, repeat) =>
      mean(passed.map((row) => Number(row[repeat]))),
    );
    const timesPassed = passed.map((row) => row.filter(Boolean).length);
    // Pairs of a case's own repeats: a case that always fails gains nothing from a retry.
    const bothFail = timesPassed.map((n) => ((repeats - n) * (repeats - n - 1)) / (repeats * (repeats - 1)));
    const retry = repeats > 1 ? { calls: 2 - mean(accuracy), accuracy: 1 - mean(bothFail) } : null;
    const truncatedRate = scores.unusable.truncated / Math.max(1, decided.length * repeats);
    const row = Object.assign({ settings, accuracy, truncatedRate, retry }, facts, scores);
    const errors = sum(
      measuresOf(cases.values()).map(({ name, better }) => (better === 'lower' ? totalOf(scores, name) : 0)),
    );
    return { row, texts, passes: timesPassed, errors };
  });
}
