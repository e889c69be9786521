import { InputError } from '../../errors.ts';
import { type Columns, headerKey, ID, NAME, PRICE } from '../../tables/columns.ts';
import { fieldColumns } from '../../tables/fields.ts';
import type { DecimalMark } from '../../tables/numbers.ts';
import { cellOf, readTable } from '../../tables/read-table.ts';
import { amountReader, clash, idOf } from '../../tables/values.ts';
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
  /** The header of the ids that will be looked up. A column of the same name is the catalogue's id. */
  joinedOn?: string;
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
  const same = read.head.findIndex(
    (header) => options.joinedOn && headerKey(header) === headerKey(options.joinedOn),
  );
  const table = same >= 0 ? { ...read, at: { ...read.at, id: same } } : read;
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
