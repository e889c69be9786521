import * as z from 'zod';
import { everyCase } from '../src/cases/case.ts';
import { invalid } from '../src/tasks/common/decision.ts';
import type { Task } from '../src/tasks/common/task.ts';

const schema = z.strictObject({ kind: z.literal('guess'), ...everyCase, truth: z.number() });

/** A whole kind of task: guess a number, and win ten points less the distance to it. */
export const guessTask: Task<z.infer<typeof schema>, { kind: 'guess'; value: number }> = {
  kind: 'guess',
  schema,
  measures: [{ name: 'points', label: 'points', better: 'higher' }],
  maxima: () => ({ points: 10 }),
  labels: ({ truth }) => truth,
  parts: ({ query }) => [{ input: { query } }],
  read: (text) =>
    /^[\d.]+$/.test(text) ? { kind: 'guess', value: Number(text) } : invalid('it is no number'),
  score: ({ truth }, { value }) => ({ values: { points: Math.max(0, 10 - Math.abs(value - truth)) } }),
};
