import * as z from 'zod';
import { LIMITS } from '../limits.ts';

export const GOLDEN_FORMAT = 1;

const label = z.enum(['accept', 'reject']);
const fields = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));

/** Who decided, when (ISO 8601) and why. */
const stamp = z.strictObject({ by: z.string(), at: z.string(), reason: z.string().optional() });

const candidate = z.strictObject({
  id: z.string().min(1),
  name: z.string().optional(),
  price: z.number().optional(),
  /** Any other imported column. */
  fields: fields.optional(),
  /** The letter of its group. */
  group: z.string().optional(),
  /** The assertion. Scores read this alone; a group's decision is copied here when it is made. */
  label: label.optional(),
  /** Set when the label was given to this candidate alone, so that its group's decision leaves it be. */
  overruled: stamp.optional(),
});

const group = z.strictObject({
  letter: z.string().regex(/^[A-Z]+$/),
  name: z.string(),
  /** The facet that all members share, when the group was set apart for it. */
  facet: z.string().optional(),
  /** `blanket` marks a decision that came from answering "all" or "none". */
  decision: stamp.extend({ label, blanket: z.boolean().optional() }).optional(),
});

const check = z.strictObject({
  type: z.enum(['equals', 'contains', 'pattern', 'field', 'function', 'rubric']),
  /** `accept`: it must hold, or it is a miss. `reject`: it must not, or it is a false accept. */
  label,
  /** The text, pattern, field value, module path or rubric. */
  value: z.string(),
  /** For `field`: the dotted path into the JSON reply. */
  path: z.string().optional(),
});

const everyCase = {
  /** Given once, when the case is added. */
  serial: z.int().min(0),
  /** Tells apart cases that share a query. */
  id: z.string().min(1).optional(),
  query: z.string().min(1),
  standing: z.enum(['train', 'seen', 'holdout']),
  /** Set once `split` or an imported column has chosen the standing, which then stays. */
  split: z.boolean().optional(),
};

const selectCase = z.strictObject({
  kind: z.literal('select'),
  ...everyCase,
  frozen: z.strictObject({ at: z.string(), source: z.string(), context: fields.optional() }).optional(),
  /** Set when the question was seen and left undecided. */
  skipped: stamp.optional(),
  groups: z.array(group).optional(),
  candidates: z.array(candidate).max(LIMITS.candidatesPerCase),
  /** Labelled candidates that a refresh no longer found. Never sent or scored; kept in case they return. */
  gone: z.array(candidate).optional(),
  /** Other people's blind answers, by candidate id. Never scored. */
  seconds: z.array(stamp.extend({ accept: z.array(z.string()), reject: z.array(z.string()) })).optional(),
});

const answerCase = z.strictObject({
  kind: z.literal('answer'),
  ...everyCase,
  fields: fields.optional(),
  checks: z.array(check),
});

export const goldenSchema = z.strictObject({
  format: z.literal(GOLDEN_FORMAT),
  /** A language code such as `tr` or `en`. The holdout guard matches word endings by it. */
  language: z.string().optional(),
  nextSerial: z.int().min(0),
  /** Audit findings that someone looked at and left as they are, by finding id. */
  settled: z.record(z.string(), stamp).optional(),
  cases: z.array(z.discriminatedUnion('kind', [selectCase, answerCase])).max(LIMITS.cases),
});

export type Label = z.infer<typeof label>;
export type Fields = z.infer<typeof fields>;
export type Stamp = z.infer<typeof stamp>;
export type Candidate = z.infer<typeof candidate>;
export type Group = z.infer<typeof group>;
export type Check = z.infer<typeof check>;
export type SelectCase = z.infer<typeof selectCase>;
export type AnswerCase = z.infer<typeof answerCase>;
export type Case = SelectCase | AnswerCase;
export type Standing = Case['standing'];
export type GoldenSet = z.infer<typeof goldenSchema>;
