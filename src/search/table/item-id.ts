import { InputError } from '../../errors.ts';
import { headerKey, ID, matchColumns } from '../../tables/columns.ts';
import { cellOf, type Table } from '../../tables/read-table.ts';

/**
 * Beside a column such as `product_id`, one that is called just `id` is the row's own. Taken for the product's,
 * it would put labels on the wrong products. Gives the table with the product's id as `id`.
 */
export function withItemId<Key extends string>(table: Table<Key | 'id'>, remedy: string): Table<Key | 'id'> {
  const { head, at, rows, file, headLine } = table;
  if (headerKey(head[at.id ?? -1] ?? '') !== 'id') return table;
  const other = matchColumns(head, { id: ID })
    .get('id')
    ?.find((place) => !Object.values(at).includes(place));
  if (other === undefined) return table;
  if (headerKey(head[other] ?? '').endsWith('id'))
    return { ...table, head: head.with(at.id as number, ''), at: { ...at, id: other } };
  const numbers = rows.map((row) => Number(cellOf(table, row, 'id')));
  if (rows.length < 3 || !numbers.every((n, index) => n === (numbers[0] as number) + index)) return table;
  throw new InputError(
    `the column "id" counts the rows, so the product's id may be "${head[other]}". ${remedy.replace('HEADER', head[other] ?? '')}`,
    { file, line: headLine },
  );
}
