import type { Case } from '../golden/schema.ts';
import { scoreCase } from '../score/score-case.ts';
import { type Scores, scoreAll } from '../score/scores.ts';
import { mean } from '../stats/descriptive.ts';
import type { RowFacts, SweepRecord } from './record.ts';

export interface SweepRow extends Omit<RowFacts, 'texts'>, Scores {
  /** The share of cases passed, one a repeat. A truncated reply is wrong, whatever it holds. */
  accuracy: number[];
  truncatedRate: number;
  /** Asking once more after a wrong reply: calls a request, and the accuracy reached. Null with one repeat. */
  retry: { calls: number; accuracy: number } | null;
}

/** A row with what its advice needs besides. */
export interface ScoredRow {
  row: SweepRow;
  texts: string;
  /** How many repeats passed, by case. */
  passes: number[];
}

export function scoreRows({ rows, cases: asked }: SweepRecord, cases: Map<string, Case>): ScoredRow[] {
  return rows.map(({ used, texts, settings, ...facts }) => {
    const decided = asked.flatMap(({ id }, index) => {
      const found = cases.get(id);
      return found ? [{ case: found, decisions: (used[index] ?? []).map(({ decision }) => decision) }] : [];
    });
    const scores = scoreAll(decided);
    const { repeats } = scores;
    const passed = decided.map((each) =>
      each.decisions.map((decision) => scoreCase(each.case, decision).wrong.length === 0),
    );
    const accuracy = Array.from({ length: repeats }, (_, repeat) =>
      mean(passed.map((row) => Number(row[repeat]))),
    );
    const passes = passed.map((row) => row.filter(Boolean).length);
    // Pairs of a case's own repeats: a case that always fails gains nothing from a retry.
    const bothFail = passes.map((n) => ((repeats - n) * (repeats - n - 1)) / (repeats * (repeats - 1)));
    const retry = repeats > 1 ? { calls: 2 - mean(accuracy), accuracy: 1 - mean(bothFail) } : null;
    const truncatedRate = scores.unusable.truncated / Math.max(1, decided.length * repeats);
    return { row: { settings, accuracy, truncatedRate, retry, ...facts, ...scores }, texts, passes };
  });
}
