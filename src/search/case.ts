import * as z from 'zod';
import {
  type Case,
  everyCase,
  fieldsSchema,
  type GoldenSet,
  labelSchema,
  stampSchema,
} from '../cases/case.ts';
import { LIMITS } from '../limits.ts';

const item = z.strictObject({
  id: z.string().min(1),
  name: z.string().optional(),
  price: z.number().optional(),
  /** Any other imported column. */
  fields: fieldsSchema.optional(),
  /** The letter of its group. */
  group: z.string().optional(),
  /** The assertion. Scores read this alone; a group's decision is copied here when it is made. */
  label: labelSchema.optional(),
  /** Set when the label was given to this item alone, so that its group's decision leaves it be. `picked`: a review asked for it. */
  overruled: stampSchema.extend({ picked: z.boolean().optional() }).optional(),
});

const group = z.strictObject({
  letter: z.string().regex(/^[A-Z]+$/),
  name: z.string(),
  /** The facet that all members share, when the group was set apart for it. */
  facet: z.string().optional(),
  /** `blanket` marks a decision that came from answering "all" or "none". */
  decision: stampSchema.extend({ label: labelSchema, blanket: z.boolean().optional() }).optional(),
});

export const selectSchema = z.strictObject({
  kind: z.literal('select'),
  ...everyCase,
  frozen: z.strictObject({ at: z.string(), source: z.string(), context: fieldsSchema.optional() }).optional(),
  /** Set when the question was seen and left undecided. */
  skipped: stampSchema.optional(),
  groups: z.array(group).optional(),
  candidates: z.array(item).max(LIMITS.itemsPerCase),
  /** Labelled items that a refresh no longer found. Never sent or scored; kept in case they return. */
  gone: z.array(item).optional(),
  /** Other people's blind answers, by item id. Never scored. */
  seconds: z
    .array(stampSchema.extend({ accept: z.array(z.string()), reject: z.array(z.string()) }))
    .optional(),
});

/** One thing that a select case offers, such as a product. Templates and files list them as `candidates`. */
export type Item = z.infer<typeof item>;
export type Group = z.infer<typeof group>;
export type SelectCase = z.infer<typeof selectSchema>;

/** `accept` holds rising positions in the case's items. */
export interface Selection {
  kind: 'select';
  accept: number[];
}

export function isSelect(testCase: Case): testCase is SelectCase {
  return testCase.kind === 'select';
}

export function selectCases(set: GoldenSet): SelectCase[] {
  return set.cases.filter(isSelect);
}
