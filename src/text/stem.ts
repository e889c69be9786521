import { InputError } from '../errors.ts';
import { termKey } from './term.ts';

/** Takes a word as written and gives the key of its stem. */
export type Stemmer = (word: string) => string;

const STEMMERS: Record<string, () => Promise<{ stemmer: (word: string) => string }>> = {
  ar: () => import('@orama/stemmers/arabic'),
  bg: () => import('@orama/stemmers/bulgarian'),
  da: () => import('@orama/stemmers/danish'),
  de: () => import('@orama/stemmers/german'),
  el: () => import('@orama/stemmers/greek'),
  en: () => import('@orama/stemmers/english'),
  es: () => import('@orama/stemmers/spanish'),
  fi: () => import('@orama/stemmers/finnish'),
  fr: () => import('@orama/stemmers/french'),
  hi: () => import('@orama/stemmers/indian'),
  hu: () => import('@orama/stemmers/hungarian'),
  id: () => import('@orama/stemmers/indonesian'),
  it: () => import('@orama/stemmers/italian'),
  lt: () => import('@orama/stemmers/lithuanian'),
  nb: () => import('@orama/stemmers/norwegian'),
  nl: () => import('@orama/stemmers/dutch'),
  no: () => import('@orama/stemmers/norwegian'),
  pt: () => import('@orama/stemmers/portuguese'),
  ro: () => import('@orama/stemmers/romanian'),
  ru: () => import('@orama/stemmers/russian'),
  sr: () => import('@orama/stemmers/serbian'),
  sv: () => import('@orama/stemmers/swedish'),
  tr: () => import('@orama/stemmers/turkish'),
  uk: () => import('@orama/stemmers/ukrainian'),
};

/** "tr" from "tr-TR". */
export function languageCode(language: string): string {
  const code = /^([a-z]{2,3})(?:[-_]\w+)*$/i.exec(language.trim())?.[1];
  if (code) return code.toLowerCase();
  throw new InputError(`The language "${language}" must be a code, such as tr or en.`);
}

/** The stemmer for a language code, if there is one. */
export async function loadStemmer(code: string): Promise<Stemmer | undefined> {
  const stemmer = (await STEMMERS[code]?.())?.stemmer;
  if (!stemmer) return undefined;
  return (word) => {
    const lower = (code === 'tr' ? word.replaceAll('I', 'ı').replaceAll('İ', 'i') : word).toLowerCase();
    const stem = stemmer(lower);
    // Porter's rules go past endings, and would make one word of "generator" and "general".
    return termKey(code === 'en' && lower.length - stem.length > 3 ? lower : stem);
  };
}

/** What a word's key may be the English or Turkish plural of. */
export function singulars(key: string): string[] {
  const found = [
    key.replace(/(?<=..[^s])s$/, ''),
    key.replace(/(?<=.(?:[sxzo]|[cs]h))es$/, ''),
    key.replace(/(?<=..)ies$/, 'y'),
    key.replace(/(?<=.[aeiou]l?)ves$/, 'f'),
    key.replace(/(?<=.i)ves$/, 'fe'),
    key.replace(/(?<=[aou][^aeiouöü]*)lar$|(?<=..[eiöü][^aeiouöü]*)ler$/, ''),
  ];
  return found.filter((form) => form !== key);
}

/** Plural, possessive, case and copula, after a vowel and after a consonant. */
const CASE_AFTER_POSSESSIVE = '(?:n[iuüae]|n[dt][ae]n?|n[iuü]n|yl[ae])?';
const PLURAL = `l[ae]r(?:i${CASE_AFTER_POSSESSIVE}|[ae]|d[ae]n?|in|l[ae])?`;
const SHARED = `${PLURAL}|[dt][ae](?:n|ki)?|[dt][iuü]r`;
const AFTER_VOWEL = new RegExp(`^(?:${SHARED}|[sy][iuü]${CASE_AFTER_POSSESSIVE}|y[ae]|[ny][iuü]n|yl[ae])$`);
const AFTER_CONSONANT = new RegExp(`^(?:${SHARED}|[iuü]${CASE_AFTER_POSSESSIVE}|[ae]|[iuü]n|l[ae])$`);
const HARD: Record<string, string> = { ğ: 'k', g: 'k', b: 'p', c: 'ç', d: 't' };

/**
 * What a word's key may be a Turkish inflection of. The Snowball stemmer alone is not enough for a
 * guard: it gives "yumurta" and "yumurtanın" different stems, and cuts "unun" to "u".
 */
export function turkishBases(key: string): string[] {
  const bases: string[] = [];
  for (let cut = Math.max(2, key.length - 10); cut < key.length; cut++) {
    const [base, ending] = [key.slice(0, cut), key.slice(cut)];
    if (!(/[aeiouöü]$/.test(base) ? AFTER_VOWEL : AFTER_CONSONANT).test(ending)) continue;
    if (!inHarmony(base, ending)) continue;
    const hard = /^[aeiuü]/.test(ending) ? HARD[base.slice(-1)] : undefined;
    bases.push(base, ...(hard ? [base.slice(0, -1) + hard] : []));
  }
  return bases;
}

/** The vowels that an ending may start with after each last vowel. A key's "i" also stands for "ı". */
const HARMONY: Record<string, string> = { a: 'ai', e: 'ei', i: 'aei', o: 'au', u: 'au', ö: 'eü', ü: 'eü' };

function inHarmony(base: string, ending: string): boolean {
  const last = /([aeiouöü])[^aeiouöü]*$/.exec(base)?.[1] ?? '';
  return HARMONY[last]?.includes(/[aeiuü]/.exec(ending)?.[0] ?? '') ?? false;
}

/** A key as someone types it on a keyboard without accents. */
export function withoutAccents(key: string): string {
  return key
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/gu, '')
    .normalize('NFC');
}
