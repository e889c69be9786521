import { tally } from '../../stats/descriptive.ts';
import type { Word } from '../../text/name-words.ts';
import type { IsAllowed } from './improve.ts';

/** A word tells a label if this share of what has it has that label. */
const TELLING = 0.95;

export function quoted(words: Word[]): string {
  return words.map(({ spelling }) => `"${spelling}"`).join(', ');
}

/** The fewest words that account for these texts, among those that tell their label. The word in most cases comes first. */
export async function tellingWords(
  texts: { words: readonly Word[]; case: string }[],
  tells: (word: Word) => boolean,
  most: number,
  isAllowed: IsAllowed,
): Promise<Word[]> {
  const chosen: Word[] = [];

  const telling = new Set(
    tally(texts.flatMap(({ words }) => words)).flatMap(([word, times]) =>
      times > 1 && tells(word) ? word : [],
    ),
  );
  for (let left = texts; chosen.length < most; ) {
    const casesWith = (word: Word) =>
      new Set(left.flatMap((text) => (text.words.includes(word) ? text.case : []))).size;
    const [best] = tally(left.flatMap(({ words }) => words))
      .filter(([word, times]) => times > 1 && telling.has(word))
      .map(([word]) => ({ word, cases: casesWith(word) }))
      .sort((a, b) => b.cases - a.cases);
    if (!best) break;
    telling.delete(best.word);
    if (!(await isAllowed(best.word.spelling))) continue;
    chosen.push(best.word);
    left = left.filter(({ words }) => !words.includes(best.word));
  }
  return chosen;
}

/** Gives a test of whether, in these texts, a word nearly always comes with a label. */
export function tellsLabel<L>(
  texts: { words: readonly Word[]; label: L }[],
): (label: L) => (word: Word) => boolean {
  const labels = new Map<Word, L[]>();
  for (const { words, label } of texts)
    for (const word of words) if (!labels.get(word)?.push(label)) labels.set(word, [label]);
  return (label) => (word) => {
    // A model may take "cream" to mean "creamy" too.
    const all = [...labels].flatMap(([other, own]) => (other.key.startsWith(word.key) ? own : []));
    return all.filter((other) => other === label).length >= TELLING * all.length;
  };
}
