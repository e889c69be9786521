import { basename } from 'node:path';
import MiniSearch from 'minisearch';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { examples } from '../../text/phrases.ts';
import { wordsOf } from '../../text/term.ts';
import { type Product, readCatalog } from '../catalog.ts';
import type { SearchSource } from './product.ts';
import type { SearchSettings } from './settings.ts';

/**
 * A table of products, searched loosely, as a shop's search is: by any word, its beginning or a near
 * spelling. The look-alikes that this brings are what a set is there to test.
 */
export async function catalogSource(path: string, settings: SearchSettings): Promise<SearchSource> {
  const { id, name, price, ...others } = settings.fields ?? {};
  if (Object.keys(others).length > 0) {
    throw new InputError(
      `Every column of a catalogue is already a field, so remove ${examples(Object.keys(others))} from the fields.`,
    );
  }
  const { products } = await readCatalog(path, { ...settings, headers: { id, name, price } });
  if (![...products.values()].some((product) => product.name)) {
    throw new InputError('no column has the names to search. Point at it with --field name=HEADER.', {
      file: shownPath(path),
    });
  }
  const index = new MiniSearch<Product>({
    fields: ['name', 'fields'],
    extractField: (product, field) =>
      field === 'fields'
        ? Object.values(product.fields ?? {}).join(' ')
        : (product[field as 'id' | 'name'] ?? ''),
    // People type "yogurt" for "yoğurt".
    tokenize: (text) => wordsOf(text.normalize('NFD').replace(/[\u0300-\u036f]/g, '')),
    searchOptions: {
      boost: { name: 4 },
      prefix: (word) => word.length > 2,
      fuzzy: (word) => word.length > 4 && 1,
    },
  });
  index.addAll([...products.values()]);
  return {
    name: basename(path),
    search: async (query) =>
      index
        .search(query)
        .slice(0, settings.limit + 1)
        .flatMap((hit) => products.get(hit.id) ?? []),
  };
}
