import { InputError } from '../../errors.ts';
import type { Label } from '../schema.ts';
import { QUERY } from '../table/columns.ts';
import { cellOf, readTable } from '../table/read-table.ts';
import { labelReader, requiredCell } from '../table/values.ts';

/** One answered row of a question sheet. */
export interface SheetRow {
  place: { file: string; line: number };
  case: string;
  letter: string;
  label: Label;
  reason: string;
  version: string;
}

const COLUMNS = {
  query: QUERY,
  group: { names: ['letter'] },
  label: { chosen: 'belongs' },
  reason: { optional: true },
  version: {},
};

export async function readSheet(
  path: string,
  encoding: string | undefined,
  blind: boolean,
): Promise<{ rows: SheetRow[]; blank: number }> {
  const table = await readTable(path, { columns: COLUMNS, encoding });
  const labelOf = labelReader(table, { acceptFromSetting: 'yes or no instead' });
  const rows = table.rows.flatMap((row): SheetRow[] => {
    const label = labelOf(row);
    if (!label) return [];
    const place = { file: table.file, line: row.line };
    const version = requiredCell(table, row, 'version').trim().toLowerCase();
    if (version.startsWith('blind') !== blind) {
      throw new InputError(
        blind
          ? 'this sheet was not written blind. Write one with `mihenk label --second --export FILE`.'
          : "this sheet holds a second person's answers. Read it with --second.",
        place,
      );
    }
    const letter = requiredCell(table, row, 'group').trim().toUpperCase();
    const reason = cellOf(table, row, 'reason').trim();
    return [{ place, case: requiredCell(table, row, 'query'), letter, label, reason, version }];
  });
  return { rows, blank: table.rows.length - rows.length };
}
