import * as z from 'zod';
import { type Case, everyCase, fieldsSchema, labelSchema } from '../../cases/case.ts';

const check = z.strictObject({
  type: z.enum(['equals', 'contains', 'pattern', 'field', 'function', 'rubric']),
  /** `accept`: it must hold, or it is a miss. `reject`: it must not, or it is a false accept. */
  label: labelSchema,
  /** The text, pattern, field value, module path or rubric. */
  value: z.string(),
  /** For `field`: the dotted path into the JSON reply. */
  path: z.string().optional(),
});

export const answerSchema = z.strictObject({
  kind: z.literal('answer'),
  ...everyCase,
  fields: fieldsSchema.optional(),
  checks: z.array(check),
});

export type Check = z.infer<typeof check>;
export type AnswerCase = z.infer<typeof answerSchema>;

/** `grades` holds the results of function and rubric checks, by `checkKey`. */
export interface Answer {
  kind: 'answer';
  text: string;
  grades?: Record<string, boolean>;
}

export function isAnswer(testCase: Case): testCase is AnswerCase {
  return testCase.kind === 'answer';
}
