import { spreadOf, type Word } from './name-tokens.ts';
import type { Product } from './products.ts';
import type { Query } from './query-match.ts';

const MOST_PHRASES = 3;
/** A name goes on to a further phrase while more than this share of the group has none of them. */
const UNCOVERED = 0.2;

type Taken = (name: string) => boolean;

/** Names the groups of a pool. `taken` tells the names that a new one must differ from. */
export function groupNamer(pool: Product[], query: Query): (members: Product[], taken: Taken) => string {
  const spread = spreadOf(pool.map(({ words }) => words));
  const categories = countCategories(pool);
  return (members, taken) => {
    for (const [category, count] of countCategories(members)) {
      const fits = count >= 0.7 * Math.max(members.length, categories.get(category) ?? 0);
      if (category && fits && !taken(category)) return category;
    }
    return nameByWords(members, spread, query, taken);
  };
}

function countCategories(products: Product[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { category } of products) {
    const name = lowerCase([...new Set(category.map(({ written }) => written))].slice(-4).join(' '));
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return counts;
}

/** The phrases that most members have and few other products do: "süzme yoğurt", or "çilekli, muzlu". */
function nameByWords(members: Product[], pool: Map<string, number>, query: Query, taken: Taken): string {
  const own = spreadOf(members.map(({ words }) => words));
  const precision = ({ key }: Word) => (own.get(key) ?? 0) / (pool.get(key) ?? 1);
  // A word of the query tells something only where most of the pool lacks it.
  const tells = (word: Word) =>
    word.key.length > 1 && (!query.wanted.includes(word.key) || precision(word) > 0.6);
  const isPlain = ({ words }: Product) => words.every(({ key }) => query.wanted.includes(key));

  const phrases = new Set<string>();
  const used = new Set<string>();
  const best = (among: Product[]) => {
    const spread = spreadOf(among.map(({ words }) => words));
    const score = (word: Word) =>
      ((spread.get(word.key) ?? 0) - 0.5) * precision(word) * (word.leading ? 1 : 0.7);
    const free = among.flatMap(({ words }) => words).filter((word) => tells(word) && !used.has(word.key));
    return free.reduce<Word | undefined>((a, b) => (a && score(a) >= score(b) ? a : b), undefined);
  };

  let left = members;
  while (phrases.size < MOST_PHRASES && left.length > UNCOVERED * members.length) {
    const word = left.filter(isPlain).length * 2 >= left.length ? undefined : best(left);
    const holders = left.filter((product) => (word ? placeOf(word, product) >= 0 : isPlain(product)));
    const phrase = word ? phraseAround(word, holders, query) : [];
    if (word || holders.length > 0 || phrases.size === 0) {
      phrases.add(word ? phrase.map((part) => spelling(part, members)).join(' ') : lowerCase(query.written));
    }
    for (const { key } of phrase) used.add(key);
    const covered = new Set(holders);
    left = covered.size > 0 ? left.filter((product) => !covered.has(product)) : [];
  }

  const name = [...phrases].join(', ');
  const further = taken(name) ? best(members) : undefined;
  let distinct = further ? `${name} ${spelling(further, members)}` : name;
  for (let number = 2; taken(distinct); number++) distinct = `${name} ${number}`;
  return distinct;
}

function placeOf({ key }: Word, { words }: Product): number {
  return words.findIndex((word) => word.key === key);
}

/** The word with the neighbours that it nearly always has: "yoğurt mayası" for "mayası". */
function phraseAround(word: Word, holders: Product[], query: Query): Word[] {
  const neighbour = (offset: number) => {
    const beside = holders.flatMap((product) => product.words[placeOf(word, product) + offset] ?? []);
    const spread = spreadOf(beside.map((one) => [one]));
    const usual = beside.find(({ key }) => (spread.get(key) ?? 0) >= 0.8 * holders.length);
    return usual && (holders.length > 1 || query.wanted.includes(usual.key)) ? [usual] : [];
  };
  const isWanted = ({ key }: Word) => query.wanted.includes(key);
  const after = neighbour(1);
  // A query of two words stays whole: "sade maden suyu".
  return [...neighbour(-1), word, ...after, ...(after.some(isWanted) ? neighbour(2).filter(isWanted) : [])];
}

/** The commonest way that the members write a word. Capitals come last, since I may be i or ı. */
function spelling({ key, written }: Word, members: Product[]): string {
  const votes = new Map<string, number>();
  for (const word of members.flatMap(({ words }) => words).filter((one) => one.key === key)) {
    const lower = lowerCase(word.written);
    votes.set(lower, (votes.get(lower) ?? 0) + (word.written === word.written.toUpperCase() ? 0.1 : 1));
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? written;
}

function lowerCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase();
}
