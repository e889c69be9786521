import { languageCode, loadStemmer, singulars, turkishBases, withoutAccents } from '../text/stem.ts';
import { termKey } from '../text/term.ts';

/** Where a phrase stands in a text. `from` and `to` count words. */
export interface Mention {
  from: number;
  to: number;
  line: number;
  written: string;
}

export type FindPhrase = (phrase: string) => Mention[];

interface Word {
  text: string;
  start: number;
  end: number;
  /** Punctuation or a list marker parts it from the word before. */
  parted: boolean;
}

// Scripts without spaces are matched a character at a time.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTERS = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}])+`;
// What follows an apostrophe is an ending ("Lipton'un" does not name "un"), except after an elision ("l'eau").
const ELISION = String.raw`(?:(?:[ldLD]|qu|dell|all)['’](?=\p{L}{2}))?`;
const WORD = new RegExp(String.raw`${ELISION}(?:([${UNSPACED}])|(${LETTERS}|\p{N}+)(?:['’]\p{L}+)?)`, 'gu');
const PARTING = /[,;.:!?"“”()[\]|/、。]|\n\s*\S|\n\s*\n/;
const LONGEST_WORD = 64;

function tidy(text: string): string {
  return text
    .replace(/\p{Cf}/gu, '')
    .replaceAll('ʼ', "'")
    .normalize('NFKC');
}

function* wordsIn(text: string): Generator<Word> {
  // `matchAll` would copy the pattern for each of a large set's item names.
  for (let end = 0; ; ) {
    WORD.lastIndex = end;
    const match = WORD.exec(text);
    if (!match) return;
    const parted = end > 0 && PARTING.test(text.slice(end, match.index));
    end = match.index + match[0].length;
    yield { text: match[1] ?? match[2] ?? '', start: match.index, end, parted };
  }
}

function remembered(forms: (word: string, key: string) => string[]): (word: string) => string[] {
  const known = new Map<string, string[]>();
  return (word) => {
    if (/^\d+$/.test(word)) return [word];
    let found = known.get(word);
    if (!found) {
      const key = termKey(word).replaceAll('ß', 'ss').replaceAll('ς', 'σ');
      found = [...new Set([key, ...(key.length > LONGEST_WORD ? [] : forms(word, key))])];
      known.set(word, found);
    }
    return found;
  };
}

/** Makes texts searchable for phrases, across letter case, Unicode forms and word endings. */
export async function phraseFinder(language: string | undefined): Promise<(text: string) => FindPhrase> {
  const code = language === undefined ? undefined : languageCode(language);
  const stemmer = code === undefined ? undefined : await loadStemmer(code);
  const shared = (word: string, key: string) => {
    const stem = stemmer?.(word) ?? key;
    return [...singulars(key), ...(stem.length > 2 ? [stem] : [])];
  };
  const writtenForms = remembered((word, key) => [
    ...shared(word, key),
    ...(code === undefined || code === 'tr' ? turkishBases(key) : []),
  ]);
  const soughtForms = remembered((word, key) => [
    ...shared(word, key),
    // Short words without their accents are other words: "thé" and "the".
    ...(key.length > 3 ? [withoutAccents(key)] : []),
    // The possessive that ends a Turkish compound gives way to other endings: "maden suyu", "maden suları".
    ...(code === undefined || code === 'tr' ? [key.replace(/(?<=.[aeiouöü])s[iuü]$|(?<=^su)yu$/, '')] : []),
  ]);

  return (raw) => {
    const text = tidy(raw);
    const words = [...wordsIn(text)];
    const places = new Map<string, number[]>();
    for (const [index, word] of words.entries()) {
      for (const form of writtenForms(word.text)) {
        if (!places.get(form)?.push(index)) places.set(form, [index]);
      }
    }

    // Most items' names open with a brand that the text lacks, and need be read no further.
    const openings = new Map<string, boolean>();
    const mayOpen = (opening: string) => {
      const [word] = wordsIn(tidy(opening));
      const found = !word || soughtForms(word.text).some((form) => places.has(form));
      openings.set(opening, found);
      return found;
    };

    return (phrase) => {
      const opening = phrase.slice(0, phrase.indexOf(' ') + 1);
      if (!(openings.get(opening) ?? mayOpen(opening))) return [];
      let starts: number[] = [];
      let length = 0;
      for (const sought of wordsIn(tidy(phrase))) {
        const forms = soughtForms(sought.text);
        const follows = (word: Word | undefined) =>
          word &&
          (sought.parted || !word.parted) &&
          writtenForms(word.text).some((form) => forms.includes(form));
        starts =
          length === 0
            ? forms.flatMap((form) => places.get(form) ?? [])
            : starts.filter((start) => follows(words[start + length]));
        if (starts.length === 0) return [];
        length++;
      }
      return [...new Set(starts)]
        .sort((a, b) => a - b)
        .map((from) => {
          const start = words[from]?.start;
          return {
            from,
            to: from + length,
            written: text.slice(start, words[from + length - 1]?.end),
            get line() {
              return text.slice(0, start).split('\n').length;
            },
          };
        });
    };
  };
}
