import { singulars, turkishBases, withoutAccents } from '../text/stem.ts';
import { termKey, wordsOf } from '../text/term.ts';
import { type Case, contextKey } from './case.ts';

/** In a shorter word, one letter makes another word: "butter" and "batter". */
const TYPO_FROM = 7;
const TYPO_TERM_LENGTH = 80;

/**
 * Clusters of two or more items whose terms differ only in letter case, accents, punctuation,
 * spacing, word order, endings, or one typo in a long word. Items and clusters keep their order.
 */
export function nearDuplicates<T>(items: readonly T[], termOf: (item: T) => string): T[][] {
  const terms = items.map(termOf);
  const words = terms.map(wordsOf);
  const vocabulary = new Set(words.flat());
  const base = (word: string) =>
    withoutAccents(
      [...singulars(word), ...turkishBases(word)].find((form) => form.length > 2 && vocabulary.has(form)) ??
        word,
    );

  return linked(items, (_, index) => {
    const own = words[index] ?? [];
    return own.length === 0 ? [termKey(terms[index] ?? '')] : spellings(own, base);
  });
}

/** The groups of two or more items that share a key, directly or through others. Both keep their order. */
export function linked<T>(items: readonly T[], keysOf: (item: T, index: number) => unknown[]): T[][] {
  const parents = items.map((_, index) => index);
  const root = (index: number): number => {
    let at = index;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at] as number] as number;
      at = parents[at] as number;
    }
    return at;
  };
  const firstWith = new Map<unknown, number>();
  for (const [index, item] of items.entries()) {
    for (const key of keysOf(item, index)) {
      const first = firstWith.get(key);
      if (first === undefined) firstWith.set(key, index);
      else parents[root(index)] = root(first);
    }
  }

  const clusters = new Map<number, T[]>();
  for (const [index, item] of items.entries()) {
    const cluster = clusters.get(root(index));
    if (cluster) cluster.push(item);
    else clusters.set(root(index), [item]);
  }
  return [...clusters.values()].filter((cluster) => cluster.length > 1);
}

/** Two terms are near when they share one of these, which spares comparing every pair. */
function spellings(words: string[], base: (word: string) => string): string[] {
  const plain = words.map(withoutAccents);
  // Numbers keep their order and their bounds: "1 23" is neither "12 3" nor "23 1".
  const join = (parts: string[]) => parts.join(' ').replace(/(?<!\d) | (?!\d)/g, '');
  const isNumber = (word: string) => /^\d/.test(word);
  const sorted = words.map(base).filter((word) => !isNumber(word));
  const keys = [join(plain), join([...sorted.sort(), ...plain.filter(isNumber)])];
  if (join(plain).length > TYPO_TERM_LENGTH) return keys;
  for (const [index, word] of plain.entries()) {
    if (word.length < TYPO_FROM || /\d/.test(word)) continue;
    for (let at = 1; at < word.length; at++) {
      keys.push(join(plain.with(index, word.slice(0, at) + word.slice(at + 1))));
    }
  }
  return keys;
}

/** Cases whose inputs are the same or nearly so. Other fields make another input, if the case has an id to show it. */
export function duplicateCases(cases: readonly Case[]): Case[][] {
  const groups = new Map<Case, unknown[]>();
  for (const [index, similar] of nearDuplicates(cases, ({ query }) => query).entries()) {
    for (const testCase of similar) {
      groups.set(testCase, [index + contextKey(testCase), ...(testCase.id === undefined ? [index] : [])]);
    }
  }
  return linked([...groups.keys()], (testCase) => groups.get(testCase) ?? []);
}
