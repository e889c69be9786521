import { singulars, withoutAccents } from '../../text/stem.ts';
import { termKey } from '../../text/term.ts';

/** One word of a product's name. */
export interface Word {
  /** The same for all its spellings and its plural. */
  key: string;
  written: string;
  /** A number, a unit or a word such as "with": it tells no kind from another. */
  filler: boolean;
  /** It stands before the first comma or "for", where a name says what the thing is. */
  leading: boolean;
  afterSize: boolean;
}

const TOKEN = /\d+(?:[.,/]\d+)*|\p{L}[\p{L}\p{M}]*|['’]\p{L}+|[,|([:]|\s[-–]\s/gu;
const wordSet = (words: string) => new Set(words.split(' '));
const UNITS = wordSet(
  'x g gr kg mg l lt ml cl cc cm mm m oz fl lb lbs ft in inch pc pcs pk ct count pack adet li lu gram litre',
);
const LINKS = wordSet('for with without not');
const FILLERS = wordSet('a an and or of the to by on in ve ile icin');
const MOST_WORDS = 60;

const keys = new Map<string, string>();

function keyOf(written: string): string {
  let key = keys.get(written);
  if (key === undefined) {
    const folded = termKey(written);
    key = withoutAccents(singulars(folded).at(-1) ?? folded);
    if (keys.size > 200_000) keys.clear();
    keys.set(written, key);
  }
  return key;
}

export function wordsOfName(name: string): Word[] {
  const words: Word[] = [];
  let leading = true;
  let afterNumber = false;
  let afterSize = false;
  for (const written of name.normalize('NFC').match(TOKEN) ?? []) {
    if (words.length === MOST_WORDS) break;
    if (/^['’]/.test(written)) continue;
    if (!/^[\d\p{L}]/u.test(written)) {
      leading &&= words.length < 3;
      continue;
    }
    const key = keyOf(written);
    const isNumber = /^\d/.test(key);
    if (LINKS.has(key) && words.length > 1) leading = false;
    const isUnit = afterNumber && UNITS.has(key);
    const filler = isNumber || isUnit || LINKS.has(key) || FILLERS.has(key);
    words.push({ key, written, filler, leading, afterSize });
    afterSize ||= isUnit;
    afterNumber = isNumber;
  }
  return words;
}

/** How many of these names have each key. */
export function spreadOf(names: Word[][]): Map<string, number> {
  const spread = new Map<string, number>();
  for (const words of names) {
    for (const key of new Set(words.map((word) => word.key))) spread.set(key, (spread.get(key) ?? 0) + 1);
  }
  return spread;
}
