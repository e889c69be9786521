import { InputError } from '../errors.ts';
import { type Columns, headerKey, ID, matchColumns, NAME, PRICE } from '../tables/columns.ts';
import { fieldColumns } from '../tables/fields.ts';
import type { DecimalMark } from '../tables/numbers.ts';
import { cellOf, readTable, type Table } from '../tables/read-table.ts';
import { amountReader, clash, idOf } from '../tables/values.ts';
import type { Item } from './case.ts';

export type Product = Pick<Item, 'id' | 'name' | 'price' | 'fields'>;

export interface Catalog {
  products: Map<string, Product>;
  fields: string[];
  withheld: string[];
}

export interface CatalogOptions {
  catalogEncoding?: string;
  decimal?: DecimalMark;
  /** The headers of the id, name and price, where they are not the usual ones. */
  headers?: Partial<Record<'id' | 'name' | 'price', string>>;
  /** The ids that will be looked up, and their header. A column of the same name is the catalogue's id. */
  joinedOn?: { header: string; ids: string[] };
}

/** A table of products, by id. */
export async function readCatalog(path: string, options: CatalogOptions): Promise<Catalog> {
  const { catalogEncoding: encoding, decimal, headers = {} } = options;
  const columns: Columns<'id' | 'name' | 'price'> = {
    id: { ...ID, chosen: headers.id },
    name: { ...NAME, chosen: headers.name },
    price: { ...PRICE, chosen: headers.price },
  };
  const read = await readTable(path, { columns, encoding, encodingSetting: '--catalog-encoding' });
  const table = {
    ...read,
    at: { ...read.at, id: options.joinedOn ? joinColumn(read, options.joinedOn) : read.at.id },
  };
  if (table.rows.length === 0) throw new InputError('the catalogue has no products.', { file: table.file });
  const priceOf = amountReader(table, 'price', decimal);
  const fields = fieldColumns(table, Object.values(table.at));

  const products = new Map<string, Product & { line: number }>();
  for (const row of table.rows) {
    const product = {
      id: idOf(table, row),
      name: cellOf(table, row, 'name') || undefined,
      price: priceOf(row),
      fields: fields.read(row),
      line: row.line,
    };
    const earlier = products.get(product.id);
    if (!earlier) products.set(product.id, product);
    for (const key of earlier ? (['name', 'price'] as const) : []) {
      if (earlier?.[key] === product[key]) continue;
      const said = (side: typeof earlier) => ({ value: side?.[key] ?? '', line: side?.line ?? 0 });
      throw clash(table, `the ${key} of "${product.id}"`, said(earlier), said(product));
    }
  }
  return { products, fields: fields.names, withheld: fields.withheld };
}

/** A bare `id` may be the row's own, so beside `product_id` the column that holds more of the ids is taken. */
function joinColumn(
  table: Table<'id'>,
  { header, ids }: NonNullable<CatalogOptions['joinedOn']>,
): number | undefined {
  const { head, rows, file } = table;
  const same = head.findIndex((name) => headerKey(name) === headerKey(header));
  if (same < 0) return table.at.id;
  const other =
    headerKey(header) === 'id'
      ? matchColumns(head, { id: ID })
          .get('id')
          ?.find((place) => place !== same)
      : undefined;
  if (other === undefined) return same;
  const [bare, named] = [same, other].map((id) =>
    rows.map((row) => cellOf({ ...table, at: { id } }, row, 'id')),
  ) as [string[], string[]];
  const wanted = new Set(ids);
  const held = (cells: string[]) => new Set(cells.filter((cell) => wanted.has(cell))).size;
  const lead = held(bare) - held(named);
  if (lead !== 0 || bare.join() === named.join()) return lead < 0 ? other : same;
  throw new InputError(
    `the labels' ids fit "${head[same]}" and "${head[other]}" alike. Remove the column that they do not come from.`,
    { file, line: table.headLine },
  );
}
