import * as z from 'zod';
import { type Case, everyCase } from '../../cases/case.ts';
import { mean, sum } from '../../stats/descriptive.ts';
import { byMeasure, type Measure, type Values } from '../../verdict/measure.ts';
import type { Decision } from '../common/decision.ts';
import { scoreDecision } from '../common/scoring.ts';
import type { Figure, Task } from '../common/task.ts';
import type { ScoreScale } from './scale.ts';

/** A decision with the scores that scorers, or another tool, gave it. */
export interface Scored extends Decision {
  /** By name. */
  scores: Values;
}

export interface ScoredTotals {
  /** Where a comparison has one named score and no checks: on its own scale, with every case weighed alike. */
  mean?: number;
}

export const MEAN_FIGURE: Figure<ScoredTotals> = {
  label: 'mean',
  value: (totals) => totals.mean,
  decimals: 3,
  headline: true,
};

export interface Output extends Decision {
  kind: 'output';
  /** Absent where a file of results does not have it. */
  text?: string;
}

/** A task with no checks of its own, so that named scores are all that its outputs are judged by. */
export const outputTask: Task<Case, Output> = {
  kind: 'output',
  schema: z.strictObject({ kind: z.literal('output'), ...everyCase }),
  measures: [],
  maxima: () => ({}),
  score: () => ({ values: {} }),
  labels: () => null,
  parts: ({ query, fields, messages }) => [{ input: { query, fields, messages } }],
  read: (text) => ({ kind: 'output', text }),
  shown: ({ text }) => ({ text }),
};

/** A measure of its own, wherever a scale cannot count an unusable reply as the worst. */
export const UNUSABLE_REPLIES: Measure = {
  name: 'unusableReplies',
  label: 'unusable replies',
  singular: 'unusable reply',
  better: 'lower',
};

/** The task with one more measure for each scale, whose values are the `scores` of its decisions. */
export function withScores(base: Task, scales: ScoreScale[]): Task {
  // It weighs as much as the whole of those scales, so that it cannot raise a rank.
  const weight = sum(scales.map(({ low, high, standIn }) => (standIn === undefined ? 0 : high - low)));
  const apart = weight > 0 ? [{ ...UNUSABLE_REPLIES, weight }] : [];
  const measures = [...scales.map(measureOf), ...apart];
  const lengths = {
    ...Object.fromEntries(scales.map(({ name, low, high }) => [name, high - low])),
    ...byMeasure(apart, () => 1),
  };
  const scoresOf = (decision: Decision) => (decision as Scored).scores;
  const isOnlyMeasure = base.measures.length + scales.length === 1;

  const task: Task = {
    ...base,
    measures: [...base.measures, ...measures],
    worded: (cases) => [...(base.worded?.(cases) ?? base.measures), ...measures],
    maxima: (testCase) => (base.measures.length === 0 ? lengths : { ...base.maxima(testCase), ...lengths }),
    score(testCase, decision) {
      const checked = base.score(testCase, decision);
      const named = byMeasure(measures, (name) =>
        name === UNUSABLE_REPLIES.name ? 0 : (scoresOf(decision)[name] as number),
      );
      return { ...checked, values: { ...checked.values, ...named } };
    },
    totals(decided, shared) {
      if (!isOnlyMeasure) return base.totals?.(decided, shared) ?? {};
      const valueIn = (testCase: Case, decision: Decision) =>
        Object.values(scoreDecision(task, testCase, decision).values)[0] as number;
      const means = decided.map((each) => mean(each.decisions.map((one) => valueIn(each.case, one))));
      return { mean: mean(means) };
    },
    shown(decision) {
      const text = base.shown?.(decision).text;
      const scores = scales.map(({ name, label }) => {
        const value = Number(scoresOf(decision)[name]?.toPrecision(4));
        return isOnlyMeasure ? value : `${value} on ${label}`;
      });
      return { text, note: `Scored ${scores.join(', ')}` };
    },
    // The scores judge every reply, so nothing waits for a person.
    differences: undefined,
    review: undefined,
    peoplesGrades: undefined,
  };
  return task;
}

function measureOf({ name, label, low, usualShare, standIn, isLoss }: ScoreScale): Measure {
  return { name, label, better: isLoss ? 'lower' : 'higher', isLevel: true, low, usualShare, standIn };
}

/** The cases, as cases of this task. A spread would give each its own hidden class, and make every read of them slow. */
export function casesOf(task: Task, cases: Case[]): Case[] {
  return cases.map((testCase) => Object.assign({}, testCase, { task }));
}
