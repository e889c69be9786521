import { type Word, wordsOfName } from './name-tokens.ts';

/** A query's words: those that a product should carry, and those after "without". */
export interface Query {
  written: string;
  wanted: string[];
  unwanted: string[];
}

const NEGATION = /^(?:no|not|non|without)$/;

export function readQuery(written: string): Query {
  const words = wordsOfName(written);
  const negation = words.findIndex(({ key }, place) => place > 0 && NEGATION.test(key));
  const keys = (part: Word[]) => [
    ...new Set(part.filter(({ filler, key }) => !filler || /\d/.test(key)).map(({ key }) => key)),
  ];
  return negation < 0
    ? { written, wanted: keys(words), unwanted: [] }
    : { written, wanted: keys(words.slice(0, negation)), unwanted: keys(words.slice(negation + 1)) };
}

/** 1 for the word itself, a half for a longer or shorter form of it ("yoğurtlu"), or else 0. */
export function presence(words: Word[], key: string): number {
  if (words.some((word) => word.key === key)) return 1;
  const related = ({ key: other }: Word) =>
    Math.min(key.length, other.length) > 2 && (other.startsWith(key) || key.startsWith(other));
  return words.some(related) ? 0.5 : 0;
}

/** Whether a name says that it lacks something: "no sugar", "sugar free", "sugarless", "şekersiz". */
export function deniesAny(words: Word[], keys: string[]): boolean {
  return words.some(({ key }, place) => {
    if (!keys.includes(key)) return keys.includes(key.replace(/(?:less|s[iu]z)$|^un/, ''));
    const before = words.slice(Math.max(0, place - 2), place);
    return words[place + 1]?.key === 'free' || before.some((word) => NEGATION.test(word.key));
  });
}
