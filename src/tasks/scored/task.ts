import type { Case } from '../../cases/case.ts';
import { mean } from '../../stats/descriptive.ts';
import type { Measure } from '../../verdict/measure.ts';
import type { Scoring } from '../common/task.ts';

/** The scale of a score that another tool gave. */
export interface ScoreScale {
  name: string;
  low: number;
  high: number;
  /** The share of it that nearly all of the baseline's scores keep to. One wild score must not widen a margin. */
  used: number;
  isLoss: boolean;
  /** The scores that could have been chosen in its place. */
  others: string[];
}

/** A case from a file of results. It is in no set, and is never asked. */
export interface ScoredCase extends Case {
  kind: 'higher-score' | 'lower-score';
  scale: ScoreScale;
}

export interface Scored {
  kind: 'scored';
  value: number;
  /** The output, where the file has it. */
  text?: string;
}

export interface ScoredTotals {
  /** For results from files: on their own scale, with every case weighed alike. */
  mean?: number;
}

function scoredTask(better: Measure['better']): Scoring<ScoredCase, Scored, ScoredTotals> {
  const measure: Measure = { name: 'score', label: 'score', better };
  return {
    kind: `${better}-score`,
    measures: [measure],
    worded: ([first]) => [{ ...measure, label: first?.scale.name ?? 'score', isLevel: true }],
    maxima: ({ scale }) => ({ score: scale.high - scale.low }),
    score: (_, { value }) => ({ values: { score: value } }),
    labels: () => null,
    totals: (decided) =>
      decided.length > 0
        ? {
            mean: mean(decided.map(({ decisions }) => mean(decisions.map((each) => (each as Scored).value)))),
          }
        : {},
    // One row serves both tasks.
    figures:
      better === 'higher'
        ? [{ label: 'mean', value: (totals) => totals.mean ?? null, decimals: 3, headline: true }]
        : [],
    shown: ({ value, text }) => ({ text, note: `Scored ${Number(value.toPrecision(4))}` }),
  };
}

export const scoredTasks = [scoredTask('higher'), scoredTask('lower')];
