import { InputError, type Place } from '../errors.ts';
import { examples } from '../text/phrases.ts';
import { termKey } from '../text/term.ts';

export interface Column {
  /** Its usual other names, the likeliest first. The column's own key always comes before them. */
  names?: readonly string[];
  optional?: boolean;
  /** Refuse to choose between two of its other names, because the wrong one would pass unseen. */
  exclusive?: boolean;
  /** The header that the user chose for it, which replaces all its names. */
  chosen?: string;
}

export type Columns<Key extends string> = Record<Key, Column>;

const list = (names: string) => names.split(', ');

export const QUERY: Column = {
  names: list(
    'query text, search query, search term, term, input, question, sorgu, arama terimi, terim, ' +
      'queries, terms, search, keyword, q, query id, qid, topic, topic id',
  ),
};

/** A table of examples. */
export const EXAMPLE_COLUMNS = {
  query: { names: ['condition', ...(QUERY.names ?? []), 'message'] },
  reply: { names: list('answer, response, output, completion, text, yanıt, cevap, expected, label, class') },
};

export const ID: Column = {
  names: list(
    'doc id, document id, product id, item id, candidate id, passage id, corpus id, docno, pid, sku, ' +
      'asin, barcode, ean, gtin, ürün id, ürün kodu, barkod',
  ),
};

export const NAME: Column = {
  optional: true,
  names: list(
    'product name, product title, title, item name, doc title, ürün adı, ad, isim, product, item, ' +
      'candidate, ürün, passage, document, text',
  ),
};

export const PRICE: Column = { optional: true, names: list('product price, sale price, fiyat, preis, prix') };

export const LABEL: Column = {
  exclusive: true,
  names: list(
    'rating, grade, relevance, relevant, is relevant, rel, judgment, judgement, esci label, decision, ' +
      'prediction, accept, accepted, match, is match, score, etiket, karar',
  ),
};

const UNIT = /(?<=\S)\s*[([][^()[\]]*[)\]]\s*$/;

/** The form in which two headers are the same. A unit in brackets, as in "Price (TL)", is left out. */
export function headerKey(header: string): string {
  return termKey(header.slice(0, 200).replace(UNIT, ''))
    .normalize('NFD')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** For each wanted column, the places of the headers that could be it, the likeliest first. */
export function matchColumns<Key extends string>(head: string[], columns: Columns<Key>): Map<Key, number[]> {
  const keys = head.map(headerKey);
  const wanted = Object.entries<Column>(columns);
  const taken = new Set(wanted.flatMap(([, { chosen }]) => (chosen ? headerKey(chosen) : [])));
  const placesOf = (name: string) => {
    const places = keys.flatMap((key, place) => (key === name ? place : []));
    const plain = places.filter((place) => !UNIT.test(head[place] ?? ''));
    return plain.length > 0 ? plain : places;
  };
  return new Map(
    wanted.map(([key, { names = [], chosen }]) => {
      if (chosen && head.includes(chosen)) return [key as Key, [head.indexOf(chosen)]];
      const free = [key, ...names].map(headerKey).filter((name) => !taken.has(name));
      return [key as Key, [...new Set(chosen ? [headerKey(chosen)] : free)].flatMap(placesOf)];
    }),
  );
}

/** The required columns that a header lacks. */
export function missingColumns<Key extends string>(head: string[], columns: Columns<Key>): string[] {
  return [...matchColumns(head, columns)].flatMap(([key, places]) => {
    const { optional, chosen } = columns[key];
    return places.length === 0 && (chosen || !optional) ? (chosen ?? key) : [];
  });
}

/** Where each wanted column is. No header serves as two columns. */
export function placeColumns<Key extends string>(
  head: string[],
  columns: Columns<Key>,
  place: Place,
): Partial<Record<Key, number>> {
  const missing = missingColumns(head, columns);
  if (missing.length > 0) {
    throw new InputError(
      `the header must have the column${missing.length > 1 ? 's' : ''} ${examples(missing, 9)}. ` +
        `It has ${examples(head.filter(Boolean), 12) || 'none'}.`,
      place,
    );
  }
  const at: Partial<Record<Key, number>> = {};
  for (const [key, matches] of matchColumns(head, columns)) {
    const places = matches.filter((index) => !Object.values(at).includes(index));
    const [first, second] = places.map((index) => headerKey(head[index] ?? ''));
    if (first === undefined) continue;
    if (first === second || (second && columns[key].exclusive && first !== headerKey(key))) {
      const rivals = examples(places.map((index) => head[index] ?? ''));
      throw new InputError(
        `${rivals} could each be the ${key} column. Call only one of them "${key}".`,
        place,
      );
    }
    at[key] = places[0];
  }
  return at;
}
