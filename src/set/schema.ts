import * as z from 'zod';
import { type Case, GOLDEN_FORMAT, type GoldenSet, stampSchema } from '../cases/case.ts';
import { LIMITS } from '../limits.ts';
import { TASKS } from '../tasks/index.ts';

let schemas: ReturnType<typeof makeSchemas> | undefined;

/** The schemas of golden.json and of one case in it, for the tasks that there are. */
export function goldenSchemas(): ReturnType<typeof makeSchemas> {
  schemas ??= makeSchemas();
  return schemas;
}

function makeSchemas(): { set: z.ZodType<GoldenSet>; case: z.ZodType<Case> } {
  const kinds = TASKS.map(({ schema }) => schema) as [z.ZodObject];
  const anyCase = z.discriminatedUnion('kind', kinds) as z.ZodType as z.ZodType<Case>;
  const set = z.strictObject({
    format: z.literal(GOLDEN_FORMAT),
    language: z.string().optional(),
    nextSerial: z.int().min(0),
    settled: z.record(z.string(), stampSchema).optional(),
    cases: z.array(anyCase).max(LIMITS.cases),
  });
  return { set, case: z.compile(anyCase) };
}
