import type { Fields } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { ID, matchColumns, NAME, PRICE } from '../../tables/columns.ts';
import { isTellingName } from '../../tables/fields.ts';
import { isBlank, numberReader } from '../../tables/numbers.ts';
import { isObject, valueAt } from '../../text/dotted-path.ts';
import { examples } from '../../text/phrases.ts';
import type { Product } from '../catalog.ts';
import type { SearchSettings } from './settings.ts';

export interface SearchSource {
  /** What the set records. It never holds a key. */
  name: string;
  /** A term's products, the best first. Throws a `CallError` when only this term failed. */
  search(query: string, context: Fields, signal: AbortSignal): Promise<Product[]>;
  close?(): Promise<void>;
}

const USUAL = { id: { names: [...(ID.names ?? []), 'object id', 'code'] }, name: NAME, price: PRICE };

type Item = Record<string, unknown>;
type Part = keyof typeof USUAL;

/** How to read a search's results: where `fields` says, or else under the usual keys. */
function layoutOf(results: unknown[], fields: Record<string, string> = {}) {
  const items: Item[] = results.map((item) => (isObject(item) ? item : { id: item }));
  const keys = [...new Set(items.flatMap((item) => Object.keys(item)))];
  const usual = matchColumns(keys, USUAL);
  const pathOf = (part: Part) => fields[part] ?? keys[usual.get(part)?.[0] ?? -1];

  const read = (item: Item, part: Part) => {
    const path = pathOf(part);
    const value = path === undefined ? undefined : valueAt(item, path);
    if (scalar(value) !== undefined || !isObject(value) || Object.keys(value).length === 0)
      return scalar(value);
    throw new InputError(
      `A product's "${path}" has the parts ${examples(Object.keys(value), 8)}. Pick one with --field ${part}=${path}.PART.`,
    );
  };
  const idOf = (item: Item) => {
    const id = read(item, 'id');
    if (id === undefined) {
      throw new InputError(
        `A product has no id. Its keys are ${examples(Object.keys(item), 12) || 'none'}. Say where the id is with --field id=PATH.`,
      );
    }
    if (typeof id !== 'number' || Math.abs(id) <= Number.MAX_SAFE_INTEGER) return String(id);
    throw new InputError(
      `The id ${id} is too long to be exact as a number. Use a text id, with --field id=PATH.`,
    );
  };
  const spareKeys = keys.filter(
    (key) => !(['id', 'name', 'price'] as const).some((part) => pathOf(part) === key),
  );
  return { items, read, idOf, spareKeys };
}

export function idsOf(results: unknown[], { fields }: SearchSettings): string[] {
  const { items, idOf } = layoutOf(results, fields);
  return items.map(idOf);
}

/**
 * A search's results as products, each id once. An API's other keys are kept only where `fields`
 * names them; the user's own function chose its keys, so with `everyKey` they are all kept.
 */
export function productsOf(
  results: unknown[],
  { fields = {}, decimal }: SearchSettings,
  everyKey = false,
): Product[] {
  const { items, read, idOf, spareKeys } = layoutOf(results, fields);
  const written = items.map((item) => read(item, 'price')).filter((amount) => typeof amount === 'string');
  const amountOf = numberReader(written, { what: 'price', decimal });
  const priceOf = (amount: Fields[string] = '') =>
    typeof amount === 'number' ? amount : isBlank(String(amount)) ? undefined : amountOf(String(amount));

  const mapped = Object.entries(fields).filter(([name]) => !Object.hasOwn(USUAL, name));
  const spare = everyKey ? spareKeys.filter((key) => !isTellingName(key)) : [];
  const fieldsOf = (item: Item): Fields | undefined => {
    const given = [
      ...spare.map((key) => [key, item[key]]),
      ...(everyKey && isObject(item.fields) ? Object.entries(item.fields) : []),
      ...mapped.map(([name, path]) => [name, valueAt(item, path)]),
    ];
    const kept = given
      .map(([name, value]) => [name, scalar(value)])
      .filter(([, value]) => value !== undefined);
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  };

  const products = new Map<string, Product>();
  for (const item of items) {
    const id = idOf(item);
    const name = read(item, 'name')?.toString();
    if (!products.has(id))
      products.set(id, { id, name, price: priceOf(read(item, 'price')), fields: fieldsOf(item) });
  }
  return [...products.values()];
}

/** A value that a field can hold. A list of words, such as tags, becomes one text. */
function scalar(value: unknown): Fields[string] | undefined {
  if (Array.isArray(value)) return value.some(isObject) ? undefined : scalar(value.join(', '));
  if (typeof value === 'string' || typeof value === 'bigint') return String(value).trim() || undefined;
  return typeof value === 'boolean' || Number.isFinite(value) ? (value as number | boolean) : undefined;
}
