import * as z from 'zod';
import {
  type Case,
  everyCase,
  fieldsSchema,
  labelSchema,
  messageSchema,
  stampSchema,
} from '../../cases/case.ts';
import type { ToolCall } from '../../models/model.ts';
import { digest } from '../../text/digest.ts';
import type { Classes } from './classes.ts';

const check = z.strictObject({
  type: z.enum([
    'equals',
    'one-of',
    'contains',
    'pattern',
    'field',
    'number',
    'schema',
    'tool-calls',
    'function',
    'rubric',
  ]),
  /** `accept`: it must hold, or it is a miss. `reject`: it must not, or it is a false accept. */
  label: labelSchema,
  /** The text, pattern, number, path of a file, or rubric. A list or an object is written as JSON. */
  value: z.string(),
  /** For `field`: the dotted path into the JSON reply. */
  path: z.string().optional(),
  /** For `number`: how far off it may be. */
  tolerance: z.number().min(0).optional(),
  /** Set on a class that a review asked for. */
  picked: z.boolean().optional(),
});

export const answerSchema = z.strictObject({
  kind: z.literal('answer'),
  ...everyCase,
  fields: fieldsSchema.optional(),
  messages: z.array(messageSchema).optional(),
  /** A good answer, for graders and check functions. No variant sees it. */
  reference: z.string().optional(),
  checks: z.array(check),
  /** What people said of replies, each known by its whole text. `between` names the comparison that asked. */
  grades: z
    .array(stampSchema.extend({ output: z.string(), label: labelSchema, between: z.string() }))
    .optional(),
});

export type Check = z.infer<typeof check>;

export interface AnswerCase extends z.infer<typeof answerSchema> {
  /** The set's classes, if it has any. */
  classes?: Classes;
  /** For a case with no checks, as one comparison scores it: whether each reply is good. */
  good?: Map<string, boolean>;
}

export interface Answer {
  kind: 'answer';
  /** What is checked: the text or, where tools were called, their arguments. */
  text: string;
  /** What it said beside its calls. */
  said?: string;
  /** Absent where it is not known that these are all. */
  calls?: ToolCall[];
  /**
   * The outcomes of the checks that need code or a model, and the reasons given, by `checkKey`. They are
   * not people's grades, but stored verdicts and sweeps have them under this key.
   */
  grades?: Record<string, boolean | number>;
  reasons?: Record<string, string>;
}

export function isAnswer(testCase: Case): testCase is AnswerCase {
  return testCase.kind === 'answer';
}

/** A reply as a person reads it, and as their grade names it. */
export function outputOf({ text, said, calls }: Answer): string {
  if (!calls?.length) return text.trim();
  return [said ?? '', ...calls.map(({ name, input }) => `${name}(${JSON.stringify(input)})`)]
    .join('\n')
    .trim();
}

export function needsGrader({ type }: Check): boolean {
  return type === 'function' || type === 'rubric' || type === 'schema';
}

/** A check that ran beside another reference is another check. */
export function checkKey({ type, value }: Check, reference: string | undefined): string {
  return `${type}:${value}${reference === undefined ? '' : `\n${digest(reference)}`}`;
}

export function checksCalls({ checks }: AnswerCase): boolean {
  return checks.some(({ type }) => type === 'tool-calls');
}
