import { sum } from '../../stats/descriptive.ts';
import type { Item } from '../case.ts';
import { type Word, wordsOfName } from './name-tokens.ts';

/** What the places of words in a shop's names say about them. */
export interface Lexicon {
  /** Whether the names mostly start with a brand. */
  branded: boolean;
  brands: Set<string>;
  /** Words that often follow the size, such as "ekonomik" or "kutu": they are about the pack, not the kind. */
  asides: Set<string>;
}

/** How often a word stands where. A neighbour is kept while it has always been the same, and is then empty. */
interface Tally {
  all: number;
  first: number;
  afterSize: number;
  /** The first word of the names in which this one comes second. */
  follows?: string;
  /** The second word of the names that this one starts. */
  precedes?: string;
}

export function learnLexicon(candidates: Item[]): Lexicon {
  const names = new Set(candidates.flatMap(({ name }) => name ?? []));
  const tallies = new Map<string, Tally>();
  for (const name of names) tally(tallies, wordsOfName(name));
  const entries = [...tallies];

  // A brand starts most of the names that it is in. So may "Greek", but only a brand goes on in many ways.
  const starters = entries.filter(([, { all, first }]) => first >= 0.7 * all);
  const varied = starters.filter(([, { precedes }]) => precedes === '');
  const branded = sum(varied.map(([, { first }]) => first)) >= 0.4 * names.size;
  const secondWords = entries.filter(
    ([, { all, follows = '' }]) => all > 2 && all >= 0.7 * (tallies.get(follows)?.first ?? Infinity),
  );
  // In long titles, anything may follow a size.
  const terse = sum(entries.map(([, { all }]) => all)) < 7 * names.size;
  const asides = terse ? entries.filter(([, { all, afterSize }]) => afterSize >= 0.3 * all) : [];
  const keys = (list: typeof entries) => new Set(list.map(([key]) => key));
  return { branded, brands: keys(branded ? [...starters, ...secondWords] : []), asides: keys(asides) };
}

/** A shop's brands, with the words that only ever start names in this pool: "Dağ" is a word too. */
export function brandsIn(pool: Word[][], { branded, brands }: Lexicon): (key: string) => boolean {
  const tallies = new Map<string, Tally>();
  for (const words of branded ? pool : []) tally(tallies, words);
  return (key) => {
    const own = tallies.get(key);
    return brands.has(key) || (own?.precedes === '' && own.first === own.all);
  };
}

function tally(tallies: Map<string, Tally>, name: Word[]): void {
  const words = name.filter(({ filler }) => !filler);
  const always = (sofar: string | undefined, key: string) => ((sofar ?? key) === key ? key : '');
  for (const [place, { key, afterSize }] of words.entries()) {
    const own = tallies.get(key) ?? { all: 0, first: 0, afterSize: 0 };
    tallies.set(key, own);
    own.all++;
    own.first += Number(place === 0);
    own.afterSize += Number(afterSize);
    own.follows = always(own.follows, place === 1 ? (words[0]?.key ?? '') : '');
    if (place === 0) own.precedes = always(own.precedes, words[1]?.key ?? key);
  }
}
