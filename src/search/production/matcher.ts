import type { Fields } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { type ServedVariant, type ServingOptions, serveVariant } from '../../production/serve-variant.ts';
import type { Item, SelectCase, Selection } from '../case.ts';

/** A search result. Any other JSON value on it is a column that the template can show. */
export interface Product {
  id: string | number;
  name?: string | null;
  price?: number | null;
}

export type MatcherOptions = ServingOptions;

export interface Matcher extends Pick<ServedVariant, 'answer' | 'close'> {
  /** The products that the variant accepts, in their given order. */
  match<P extends Product>(query: string, products: P[]): Promise<P[]>;
}

/**
 * A variant as production runs it, with the rendering, policies and parser that were measured.
 *
 * @example
 * const matcher = await createMatcher({ variant: 'baseline' });
 * const accepted = await matcher.match('ayran', [{ id: 'a1', name: 'Ayran 200 ml' }]);
 */
export async function createMatcher(options: MatcherOptions): Promise<Matcher> {
  const { decide, answer, close } = await serveVariant(options);

  return {
    async match(query, products) {
      if (products.length === 0) return [];
      const candidates = products.map(asItem);
      const testCase: SelectCase = { kind: 'select', serial: 0, standing: 'train', query, candidates };
      const { accept } = (await decide(testCase)) as Selection;
      return accept.flatMap((position) => products[position] ?? []);
    },
    answer,
    close,
  };
}

function asItem({ id, name, price, ...rest }: Product): Item {
  if (id === undefined || id === null)
    throw new InputError('Each product needs an `id`, and a `name` for the model to read.');
  const columns = Object.entries(rest).filter(
    ([, value]) =>
      ['string', 'number', 'boolean'].includes(typeof value) ||
      Array.isArray(value) ||
      value?.constructor === Object,
  );
  return {
    id: String(id),
    name: name ?? undefined,
    price: price ?? undefined,
    fields: Object.fromEntries(columns) as Fields,
  };
}
