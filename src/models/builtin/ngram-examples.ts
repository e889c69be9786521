import { resolve } from 'node:path';
import { InputError } from '../../errors.ts';
import { EXAMPLE_COLUMNS } from '../../tables/columns.ts';
import { cellOf, readTable } from '../../tables/read-table.ts';
import type { ModelSettings, Surroundings } from '../settings.ts';
import type { Example } from './ngram.ts';

/** The table that a variant's `examples` setting names. */
export async function readExamples({ examples }: ModelSettings, { dir }: Surroundings): Promise<Example[]> {
  if (examples === undefined) {
    throw new InputError('builtin:ngram needs "examples": a table with the columns query and reply.');
  }
  const table = await readTable(resolve(dir, examples), { columns: EXAMPLE_COLUMNS });
  const { file, rows } = table;
  if (rows.length === 0) throw new InputError('there are no examples under the header.', { file });
  return rows.map((row) => {
    const example = { query: cellOf(table, row, 'query'), reply: cellOf(table, row, 'reply') };
    const empty = (['query', 'reply'] as const).find((key) => example[key].trim() === '');
    if (empty)
      throw new InputError(`the ${empty} is empty. Fill it in or remove the row.`, { file, line: row.line });
    return example;
  });
}
