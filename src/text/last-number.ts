import { plainText } from './fold.ts';

/** A sign counts only where it is no hyphen, as it is in "10-14". Digits that end a word, as in "m2", are no number. */
const NUMBER =
  /((?<![\p{L}\d])-\p{Sc}?)?((?<![\da-z]|\d[.,])\d+(?:[.,]\d+)*|(?<![\p{L}\d.])\.\d+)(e[+-]?\d+|[/^]-?\d+| (?:thousand|million|billion)\b)?/giu;
const SCALES: Record<string, string> = { ' thousand': 'e3', ' million': 'e6', ' billion': 'e9' };

/** The number that a text ends on, with a point as its decimal mark and no other. */
export function lastNumberIn(text: string): string | undefined {
  const [, sign, digits, tail = ''] = [...withoutMarkup(text).matchAll(NUMBER)].at(-1) ?? [];
  if (digits === undefined) return undefined;
  const grouping = /^[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?$/.test(digits)
    ? ','
    : /^[1-9]\d{0,2}(\.\d{3})+(\.\d{3}|,\d+)$/.test(digits)
      ? '.'
      : undefined;
  const plain = (grouping ? digits.replaceAll(grouping, '') : digits).replaceAll(',', '.');
  // Such as a date or a version.
  if (/\..*\./.test(plain)) return undefined;
  const number = (sign ? '-' : '') + plain.replace(/^\./, '0.').replace(/^0+(?=\d)/, '');
  if (tail.startsWith('^')) return String(Number(number) ** Number(tail.slice(1)));
  return tail.startsWith('/')
    ? String(Number(number) / Number(tail.slice(1)))
    : number + (SCALES[tail.toLowerCase()] ?? tail);
}

/** Without LaTeX's marks, and without spaces between thousands. */
function withoutMarkup(text: string): string {
  return plainText(text)
    .replace(/\\d?frac\{(\d+)\}\{(\d+)\}/g, '$1/$2')
    .replace(/\{,\}|\\,/g, ',')
    .replace(/\^\{(-?\d+)\}/g, '^$1')
    .replace(/(?<![\d.,])\d{1,3}( \d{3})+(?!\d)/g, (spaced) => spaced.replaceAll(' ', ''));
}
