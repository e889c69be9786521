import { tally } from '../stats/descriptive.ts';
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

  // Only terms that are the same around a long word can differ by a typo in it.
  const around = (plain: string[], at: number) => joined(plain.with(at, '*'));
  const plains = words.map((own) => own.map(withoutAccents));
  const frames = new Map(tally(plains.flatMap((plain) => mayHaveTypo(plain).map((at) => around(plain, at)))));
  return linked(items, (_, index) => {
    const [own = [], plain = []] = [words[index], plains[index]];
    if (own.length === 0) return [termKey(terms[index] ?? '')];
    const typos = mayHaveTypo(plain)
      .filter((at) => frames.get(around(plain, at)) !== 1)
      .flatMap((at) => withLetterDropped(plain, at));
    const sorted = own
      .map(base)
      .filter((word) => !isNumber(word))
      .sort();
    return [joined(plain), joined([...sorted, ...plain.filter(isNumber)]), ...typos];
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

const isNumber = (word: string) => /^\d/.test(word);

/** Numbers keep their order and their bounds: "1 23" is neither "12 3" nor "23 1". */
function joined(words: string[]): string {
  return words
    .map((word, at) => (at > 0 && isNumber(word) && /\d$/.test(words[at - 1] as string) ? ` ${word}` : word))
    .join('');
}

/** The places of the long words, and of those that a long one becomes by losing a letter. */
function mayHaveTypo(words: string[]): number[] {
  if (words.join('').length > TYPO_TERM_LENGTH) return [];
  return words.flatMap((word, at) => (word.length >= TYPO_FROM - 1 && !/\d/.test(word) ? at : []));
}

/** Two terms are near when they share one of these spellings, which spares comparing every pair. */
function withLetterDropped(words: string[], index: number): string[] {
  const word = words[index] as string;
  if (word.length < TYPO_FROM) return [];
  return Array.from({ length: word.length - 1 }, (_, at) =>
    joined(words.with(index, word.slice(0, at + 1) + word.slice(at + 2))),
  );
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
