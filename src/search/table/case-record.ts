import * as z from 'zod';
import { InputError } from '../../errors.ts';
import { type SelectCase, selectSchema } from '../case.ts';

const { shape } = selectSchema;

/** What a select case knows beyond its candidates' rows. It travels as JSON in one cell. */
const caseRecord = z.object({
  frozen: shape.frozen,
  skipped: shape.skipped,
  groups: shape.groups,
  gone: shape.gone,
  seconds: shape.seconds,
  overruled: z.array(shape.candidates.element.pick({ id: true, overruled: true })).optional(),
});

export type CaseRecord = z.infer<typeof caseRecord>;

/** Nothing when the rows say it all. A case with no candidates always has one, to mark its row. */
export function formatCaseRecord(testCase: SelectCase): string | undefined {
  const { frozen, skipped, groups, gone, seconds, candidates } = testCase;
  const overruled = candidates.flatMap(({ id, overruled }) => (overruled ? { id, overruled } : []));
  const used = new Set(candidates.map(({ group }) => group));
  const record: CaseRecord = {
    frozen,
    skipped,
    groups: groups?.some(({ letter, decision, facet }) => decision || facet || !used.has(letter))
      ? groups
      : undefined,
    gone,
    seconds,
    overruled: overruled.length > 0 ? overruled : undefined,
  };
  const text = JSON.stringify(record);
  return text === '{}' && candidates.length > 0 ? undefined : text;
}

export function parseCaseRecord(text: string): CaseRecord {
  try {
    return caseRecord.parse(JSON.parse(text));
  } catch {
    throw new InputError(
      'the case record is not as `mihenk export` wrote it. Restore the cell, or empty it.',
    );
  }
}
