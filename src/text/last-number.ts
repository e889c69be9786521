import { plainText } from './fold.ts';

/** A sign counts only where it is no hyphen, as it is in "10-14". */
const NUMBER = /((?<![\p{L}\d])-\p{Sc}?)?(\d+(?:[.,]\d+)*|(?<![\p{L}\d.])\.\d+)(e[+-]?\d+|\/\d+)?/giu;

/** The number that a text ends on, with a point as its decimal mark and no other. */
export function lastNumberIn(text: string): string | undefined {
  const [, sign, digits, tail = ''] = [...plainText(text).matchAll(NUMBER)].at(-1) ?? [];
  if (digits === undefined) return undefined;
  const grouping = /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits)
    ? ','
    : /^[1-9]\d{0,2}(\.\d{3})+(\.\d{3}|,\d+)$/.test(digits)
      ? '.'
      : undefined;
  const plain = (grouping ? digits.replaceAll(grouping, '') : digits).replaceAll(',', '.');
  // Such as a date or a version.
  if (/\..*\./.test(plain)) return undefined;
  const number = (sign ? '-' : '') + plain.replace(/^\./, '0.').replace(/^0+(?=\d)/, '');
  return tail.startsWith('/') ? String(Number(number) / Number(tail.slice(1))) : number + tail;
}
