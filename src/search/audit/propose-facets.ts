import type { Facets } from '../../tasks/common/task.ts';
import { createNameWords, type Word } from '../../text/name-words.ts';
import type { SelectCase } from '../case.ts';
import { matchFacets } from '../facets.ts';

const MULTIPACK = '\\d+\\s*[x×]\\s*\\d+';
const MOST_WORDS = 5;
const LEAST_CASES = 3;
/** Standard deviations by which a word's products must be rejected more often than their neighbours. */
const LEAST_SKEW = 3;

/** Traits that turn up across cases: a count times a size, and words that go with being rejected. */
export function proposeFacets(cases: SelectCase[]): Facets {
  const isPack = matchFacets({ multipack: MULTIPACK }, cases);
  const packed = cases.filter(({ candidates }) => candidates.some((one) => isPack(one).length > 0));
  const words = tellingWords(cases).map(({ spelling }) => [spelling, `(?<!\\p{L})${spelling}(?!\\p{L})`]);
  return Object.fromEntries(
    [...words, ...(packed.length >= LEAST_CASES ? [['multipack', MULTIPACK]] : [])].reverse(),
  );
}

/** The least telling first. */
function tellingWords(cases: SelectCase[]): Word[] {
  const wordsIn = createNameWords();
  const tallies = new Map<Word, { cases: number; last?: SelectCase; excess: number; variance: number }>();
  for (const testCase of cases) {
    const asked = wordsIn(testCase.query);
    // Only among products that name the query does a word mark a version of the thing, not another thing.
    const named = testCase.candidates
      .map(({ name = '', label }) => ({ label, words: label ? wordsIn(name) : [] }))
      .filter(({ words }) => words.some((word) => asked.includes(word)));
    const level = named.filter(({ label }) => label === 'reject').length / named.length;
    for (const { label, words } of named) {
      for (const word of words) {
        const tally = tallies.get(word) ?? { cases: 0, excess: 0, variance: 0 };
        if (tally.last !== testCase) tally.cases++;
        tally.last = testCase;
        tally.excess += Number(label === 'reject') - level;
        tally.variance += level * (1 - level);
        tallies.set(word, tally);
      }
    }
  }
  // A word that some query uses names a kind of product, not a trait.
  const kinds = new Set(cases.flatMap(({ query }) => wordsIn(query)));
  return [...tallies]
    .filter(([word]) => !kinds.has(word))
    .map(([word, { cases, excess, variance }]) => ({ word, cases, skew: excess / Math.sqrt(variance) }))
    .filter(({ cases, skew }) => cases >= LEAST_CASES && skew >= LEAST_SKEW)
    .sort((a, b) => a.skew - b.skew)
    .slice(-MOST_WORDS)
    .map(({ word }) => word);
}
