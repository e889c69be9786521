import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import { modelSettings } from '../models/settings.ts';
import { variantSettings } from '../sources/variant/settings.ts';
import { TASK_SETTINGS } from '../tasks/index.ts';

/** mihenk.yaml, after each variant's `extends` is applied. */
export const projectSettings = z.strictObject({
  set: z.string().default('golden.json').describe('The golden set.'),
  language: z.string().optional().describe("The set's language, such as tr. Overrides the one in the set."),
  variants: z.record(z.string(), variantSettings).default({}),
  ...TASK_SETTINGS,
  grader: modelSettings.optional().describe('The model that grades rubric checks.'),
  verdict: z
    .strictObject({
      margin: z
        .number()
        .min(0)
        .max(1)
        .optional()
        .describe(
          "Tolerated harm, as a share of a measure's assertions. Default 0.01, which the gate may widen.",
        ),
      waive: z.array(z.string()).optional().describe('Slices that may get worse.'),
      exchangeRate: z
        .number()
        .min(0.01)
        .max(100)
        .optional()
        .describe('How many misses one false accept costs.'),
    })
    .prefault({}),
  maxCost: z.number().min(0).default(5).describe('US dollars that one command may spend.'),
  concurrency: z.int().min(1).max(LIMITS.concurrency).default(8).describe('Calls in flight at once.'),
  retries: z.int().min(0).max(100).default(5).describe('How often a failed call is tried again.'),
  limits: z
    .record(
      z.string(),
      z.strictObject({
        requestsPerMinute: z.number().positive().optional(),
        tokensPerMinute: z.number().positive().optional(),
      }),
    )
    .default({})
    .describe('Rate limits by provider (openai) or model (openai:gpt-5-mini), shared between variants.'),
});

export type ProjectSettings = z.infer<typeof projectSettings>;
