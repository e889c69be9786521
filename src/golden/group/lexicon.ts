import type { Candidate } from '../schema.ts';
import { wordsOfName } from './words.ts';

/** What the places of words in a shop's names say about them. */
export interface Lexicon {
  /** Words that start most of the names that they are in, and the second words of such brands. */
  brands: Set<string>;
  /** Words that often follow the size, such as "ekonomik" or "kutu": they are about the pack, not the kind. */
  asides: Set<string>;
}

interface Tally {
  all: number;
  first: number;
  afterSize: number;
  /** The first word of every name that it is in, while it has always come second; otherwise empty. */
  follows?: string;
}

export function learnLexicon(candidates: Candidate[]): Lexicon {
  const tallies = new Map<string, Tally>();
  const names = new Set(candidates.flatMap(({ name }) => name ?? []));
  let total = 0;
  for (const name of names) {
    const words = wordsOfName(name).filter(({ filler }) => !filler);
    total += words.length;
    for (const [place, { key, afterSize }] of words.entries()) {
      const tally = tallies.get(key) ?? { all: 0, first: 0, afterSize: 0 };
      tallies.set(key, tally);
      const before = place === 1 ? (words[0]?.key ?? '') : '';
      tally.follows = (tally.follows ?? before) === before ? before : '';
      tally.all++;
      tally.first += Number(place === 0);
      tally.afterSize += Number(afterSize);
    }
  }
  const lexicon: Lexicon = { brands: new Set(), asides: new Set() };
  // Names as short as "Çilekli Yoğurt" have no room for a brand. In long titles, anything may follow a size.
  const [branded, terse] = [total >= 2.3 * names.size, total < 7 * names.size];
  for (const [key, { all, first, afterSize, follows = '' }] of tallies) {
    if (terse && afterSize >= 0.3 * all) lexicon.asides.add(key);
    const completes = all > 2 && all >= 0.7 * (tallies.get(follows)?.first ?? Number.POSITIVE_INFINITY);
    if (branded && (first >= 0.7 * all || completes)) lexicon.brands.add(key);
  }
  return lexicon;
}
