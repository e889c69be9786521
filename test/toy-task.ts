import * as z from 'zod';
import { everyCase } from '../src/cases/case.ts';
import { invalid } from '../src/engine/score.ts';

/** A whole kind of task: guess a number, and win ten points less the distance to it. */
export const guessTask = {
  kind: 'guess',
  schema: z.strictObject({ kind: z.literal('guess'), ...everyCase, truth: z.number() }),
  measures: [{ name: 'points', label: 'points', better: 'higher' }],
  assertions: () => ({ points: 10 }),
  labels: ({ truth }) => truth,
  parts: ({ query }) => [{ kind: 'guess', input: { query } }],
  read: (text) => (/^\d+$/.test(text) ? { kind: 'guess', value: Number(text) } : invalid('it is no number')),
  score: ({ truth }, { value }) => ({ values: { points: Math.max(0, 10 - Math.abs(value - truth)) } }),
};
