import { mean } from '../../stats/descriptive.ts';
import type { Item } from '../case.ts';
import { brandsIn, type Lexicon } from './lexicon.ts';
import { spreadOf, type Word, wordsOfName } from './name-tokens.ts';
import { deniesAny, presence, type Query } from './query-match.ts';
import type { Vector } from './ward.ts';

/** An item as grouping sees it. Its label plays no part. */
export interface Product {
  item: Item;
  /** The words of its name, without the brand, sizes and fillers. */
  words: Word[];
  /** The words of its category, where the set has such a column. */
  category: Word[];
  vector: Vector;
}

/** What each trait counts for, beside the name's other words at 1. `bench/grouping.ts` measures them. */
const WEIGHT = {
  /** Which of the query's words it carries. This tells most about whether it belongs. */
  wanted: 2.5,
  unwanted: 2.5,
  denied: 1.3,
  allWanted: 0.7,
  /** The query's words stand where the name says what the thing is, */
  wantedLeading: 0.7,
  /** and one of them is its noun: "süzme yoğurt", but not "yoğurt mayası". */
  wantedHead: 0.3,
  head: 0.1,
  /** The name is the query and nothing else. */
  plain: 1.1,
  /** A Turkish "with" word, such as "çilekli". It draws flavours together that share no word. */
  flavoured: 0.4,
  category: 0.2,
  categoryWords: 0.75,
  brand: 0.15,
  aside: 0.35,
  /** Factors on a word that no other name has, and on one after the name's first phrase. */
  loneWord: 0.6,
  trailingWord: 0.55,
};

const BRAND_FIELD = /brand|marka|marke|marque|manufacturer|vendor/i;
const CATEGORY_FIELD = /categor|kategori|type|aisle|department|reyon/i;

export function productsOf(pool: Item[], query: Query, lexicon: Lexicon): Product[] {
  const names = pool.map(({ name = '' }) => wordsOfName(name));
  const isBrandWord = brandsIn(names, lexicon);
  const spread = spreadOf(names);
  const asked = new Set([...query.wanted, ...query.unwanted]);

  return pool.map((item, index) => {
    const name = names[index] ?? [];
    const maker = fieldWords(item, BRAND_FIELD);
    const category = fieldWords(item, CATEGORY_FIELD);
    const isAside = ({ key }: Word) => lexicon.asides.has(key) && !asked.has(key);
    const content = name.filter((word) => !word.filler && !isAside(word));
    const isBrand = ({ key }: Word, place: number) =>
      !asked.has(key) &&
      (maker.length > 0 ? maker.some((word) => word.key === key) : place < 2 && isBrandWord(key));
    const words = content.filter((word, place) => !isBrand(word, place));
    const others = words.filter(({ key }) => !asked.has(key));
    const head = words.findLast(({ leading }) => leading);
    const weightOf = ({ key, leading }: Word) =>
      (spread.get(key) === 1 ? WEIGHT.loneWord : 1) * (leading ? 1 : WEIGHT.trailingWord);

    const vector = queryTraits(query, name, [...name, ...maker, ...category]);
    const mark = (feature: string, holds: unknown, weight: number) => holds && vector.set(feature, weight);
    addWords(vector, 'word', others, weightOf, 1);
    addWords(vector, 'aside', name.filter(isAside), () => 1, WEIGHT.aside);
    addWords(vector, 'in', category, () => 1, WEIGHT.categoryWords);
    mark(`category ${category.map(({ key }) => key)}`, category.length, WEIGHT.category);
    mark(`brand ${content.find(isBrand)?.key}`, words.length < content.length, WEIGHT.brand);
    mark(`head ${head?.key}`, head, WEIGHT.head);
    mark('wanted head', head && asked.has(head.key), WEIGHT.wantedHead);
    mark('plain', words.length > 0 && others.length === 0, WEIGHT.plain);
    mark(
      'flavoured',
      others.some(({ written }) => /...l[ıiuü]$/i.test(written)),
      WEIGHT.flavoured,
    );
    return { item, words, category, vector };
  });
}

function queryTraits({ wanted, unwanted }: Query, name: Word[], everything: Word[]): Vector {
  const vector: Vector = new Map();
  const scale = 1 / Math.sqrt(wanted.length + unwanted.length);
  for (const key of wanted) vector.set(`wanted ${key}`, presence(everything, key) * WEIGHT.wanted * scale);
  for (const key of unwanted) {
    vector.set(`unwanted ${key}`, presence(everything, key) * WEIGHT.wanted * WEIGHT.unwanted * scale);
  }
  if (unwanted.length > 0 && deniesAny(name, unwanted)) vector.set('denied', WEIGHT.denied);
  if (wanted.every((key) => presence(everything, key) === 1)) vector.set('all wanted', WEIGHT.allWanted);
  const leading = name.filter((word) => word.leading);
  vector.set('wanted leading', mean(wanted.map((key) => presence(leading, key))) * WEIGHT.wantedLeading);
  return vector;
}

/** Adds words as one block of a fixed length, so that a long name counts for no more than a short one. */
function addWords(
  vector: Vector,
  block: string,
  words: Word[],
  weightOf: (word: Word) => number,
  length: number,
) {
  const weights = new Map(words.toReversed().map((word) => [word.key, weightOf(word)]));
  const scale = length / Math.hypot(...weights.values());
  for (const [key, weight] of weights) vector.set(`${block} ${key}`, weight * scale);
}

function fieldWords({ fields }: Item, header: RegExp): Word[] {
  return Object.entries(fields ?? {})
    .flatMap(([field, value]) => (typeof value === 'string' && header.test(field) ? wordsOfName(value) : []))
    .filter(({ filler }) => !filler);
}
