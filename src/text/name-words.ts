import { termKey } from './term.ts';

/** The words of three letters or more in a name, each once, as spelled there in lower case, by `termKey`. */
export type NameWords = (name: string) => readonly Word[];

export interface Word {
  key: string;
  spelling: string;
}

/** Equal words come back as the same object, and each spelling is folded only once. */
export function createNameWords(): NameWords {
  const bySpelling = new Map<string, Word>();
  const byKey = new Map<string, Word>();
  const wordOf = (written: string): Word => {
    const key = termKey(written);
    const spelling = written.replaceAll('İ', 'i').toLowerCase();
    const word = byKey.get(key) ?? { key, spelling };
    // Capitals hide whether an I was dotted, so a spelling that has small letters is preferred.
    if (written !== written.toUpperCase()) word.spelling = spelling;
    byKey.set(key, word);
    bySpelling.set(written, word);
    return word;
  };
  return (name) => {
    const written = name.match(/[\p{L}\p{M}]{3,}/gu) ?? [];
    return [...new Set(written.map((one) => bySpelling.get(one) ?? wordOf(one)))];
  };
}
