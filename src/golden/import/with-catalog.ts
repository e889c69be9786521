import { InputError } from '../../errors.ts';
import { examples } from '../../text/phrases.ts';
import type { Catalog } from '../table/catalog.ts';
import { mergeFields } from '../table/fields.ts';
import { cellOf } from '../table/read-table.ts';
import type { SetTable } from './columns.ts';
import type { CandidateRow, SelectRows } from './select-rows.ts';

/** The cases, with the catalogue filling in the names, prices and fields that their rows lack. */
export function withCatalog(cases: SelectRows[], { products }: Catalog): SelectRows[] {
  const filled = (row: CandidateRow): CandidateRow => {
    const { name, price, fields } = products.get(row.id) ?? {};
    return {
      ...row,
      name: row.name ?? name,
      price: row.price ?? price,
      fields: mergeFields(fields, row.fields),
    };
  };
  return cases.map((found) => ({ ...found, candidates: () => found.candidates().map(filled) }));
}

/** How many of the table's ids the catalogue lacks. If it has none of them, it is the wrong catalogue. */
export function countNotInCatalog(table: SetTable, { products }: Catalog): number {
  const ids = [...new Set(table.rows.map((row) => cellOf(table, row, 'id')))].filter(Boolean);
  const missing = ids.filter((id) => !products.has(id));
  if (missing.length < ids.length) return missing.length;
  const some = (list: string[]) => examples(list.slice(0, 2)) || 'none';
  throw new InputError(
    `none of its ids (${some(ids)}) is in the catalogue (${some([...products.keys()])}).`,
    { file: table.file },
  );
}
