import { InputError } from '../errors.ts';
import { clip } from '../text/phrases.ts';

export type DecimalMark = 'point' | 'comma';

const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}[A-Z]{0,2}|[A-Z]{3}|TL|tl|Tl|kr\.?|zł|Kč|Ft|lei|Rs\.?|Fr\.?)`;
const AMOUNT = new RegExp(
  String.raw`^([+\-−]?)\s*(?:${CURRENCY}\s*)?([\-−]?)([\d.,][\d.,'’\s]*?)(?:[.,][-–])?\s*${CURRENCY}?$`,
  'u',
);

function spelling(thousands: string, decimal: string): RegExp {
  const gap = `[${thousands}'’\\s]`;
  const grouped = `[1-9]\\d{0,2}(?:${gap}\\d{3})+|[1-9]\\d?(?:${gap}\\d\\d)+${gap}\\d{3}`;
  return new RegExp(`^(?=.*\\d)(\\d*|${grouped})(?:[${decimal}](\\d*))?$`);
}

const SPELLINGS = { point: spelling(',', '.'), comma: spelling('.', ',') };

/** The value of a written amount under each decimal mark that can read it. */
function readingsOf(text: string): Partial<Record<DecimalMark, number>> {
  if (/^\d+(\.\d+)?e[+-]?\d\d?$/i.test(text)) return { point: Number(text) };
  const [, sign, innerSign, digits] = (text.length < 60 && AMOUNT.exec(text)) || [];
  if (digits === undefined) return {};
  const read = (mark: DecimalMark) => {
    const [all, whole = '', fraction = ''] = SPELLINGS[mark].exec(digits) ?? [];
    const minus = innerSign || (sign && sign !== '+') ? '-' : '';
    return all === undefined ? undefined : Number(`${minus}0${whole.replace(/\D/g, '')}.${fraction}`);
  };
  return { point: read('point'), comma: read('comma') };
}

/** What people and programs write for "no value". */
export function isBlank(text: string): boolean {
  return /^\s*(|[-–—?]|#?n\/?a|null|nan|\\N)\s*$/i.test(text);
}

export interface NumberColumn {
  /** What the numbers are, such as "price". */
  what: string;
  decimal?: DecimalMark;
}

/**
 * A reader for one column's amounts, with any currency sign and thousands separator. "1.249" is
 * read as the column's other amounts are written, and refused when they do not settle it.
 */
export function numberReader(column: Iterable<string>, options: NumberColumn): (text: string) => number {
  const { what, decimal } = options;
  const known = new Map([...new Set(column)].map((text) => [text, readingsOf(text.trim())]));
  const marks = new Set<DecimalMark>();
  for (const { point, comma } of known.values()) {
    if ((point === undefined) !== (comma === undefined)) marks.add(point === undefined ? 'comma' : 'point');
  }
  const mark = decimal ?? (marks.size === 1 ? [...marks][0] : undefined);
  return (text) => {
    const readings = known.get(text) ?? readingsOf(text.trim());
    const { point, comma } = readings;
    if (!mark && point !== undefined && comma !== undefined && point !== comma) {
      throw new InputError(
        `the ${what} "${text}" could be ${point} or ${comma}. ` +
          `Say which with --decimal point or --decimal comma.`,
      );
    }
    const value = mark ? readings[mark] : (point ?? comma);
    if (value !== undefined) return value;
    throw new InputError(
      `the ${what} "${clip(text, 40)}" is not a number${decimal ? ` with a decimal ${decimal}` : ''}.`,
    );
  };
}
