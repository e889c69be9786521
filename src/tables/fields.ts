import { isLosslessNumber } from 'lossless-json';
import { type Fields, fieldText } from '../cases/case.ts';
import { isObject } from '../text/dotted-path.ts';
import { termKey, wordsOf } from '../text/term.ts';
import type { Row, Table } from './read-table.ts';

/** A header that starts with this is a field, whatever the rest of it says. */
export const FIELD_PREFIX = 'fields.';

/** Words in the name of a column that may hold an answer, a hint at one, or a case's standing. */
const TELLING = new RegExp(
  `^(${[
    'labell?(ed|er)?|grade[dr]?|rating|rater|relevan(ce|cy|t)|rel|qrel|judge?(ment|d)?|decision|verdict',
    'accept(ed|able)?|reject(ed)?|match|correct|score|gain|pred(iction|icted)?|gold(en)?|truth|expected',
    'answer|reference|output|annotat(ion|or)|assess(ment|or)|reason|rationale|explanation|comment|note|remark',
    'split|holdout|standing|fold|partition|etiket|karar|puan',
  ].join('|')})s?\\d*$`,
);

const TELLING_VALUE = /^(accept(ed)?|reject(ed)?|(ir|not )?relevant|train|dev|test|hold ?-?out|seen)$/;

/** Whether a name suggests a label, grade or split. zod drops `__proto__`, so that is no field either. */
export function isTellingName(name: string): boolean {
  const words = wordsOf(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '));
  return name === '__proto__' || words.some((word) => TELLING.test(word));
}

/** "Brand" and "BRAND" are the field `brand`, as a template spells it; "unitPrice" stays. */
export function fieldName(header: string): string {
  return /\p{Ll}\p{Lu}/u.test(header) ? header : header.replaceAll('İ', 'i').toLowerCase();
}

export interface FieldColumns {
  read: (row: Row) => Fields | undefined;
  names: string[];
  /** Columns kept from templates, because they may give the answer away. */
  withheld: string[];
}

/** The columns outside `used` as fields. `tells` says whether a column's cells give the answers away. */
export function fieldColumns(
  table: Table,
  used: (number | undefined)[],
  tells: (cells: string[]) => boolean = () => false,
): FieldColumns {
  const kept = new Map<string, number>();
  const booleans = new Set<number>();
  const withheld: string[] = [];
  for (const [place, header] of table.head.entries()) {
    // A column with no name is a spreadsheet's margin or a data frame's row numbers.
    if (used.includes(place) || /^(Unnamed: \d+)?$/.test(header)) continue;
    const cells = table.rows.map((row) => row.cells[place] ?? '');
    if (!cells.some(Boolean)) continue;
    if (holdsBooleans(cells)) booleans.add(place);
    const named = header.startsWith(FIELD_PREFIX);
    if (!named && (isTellingName(header) || holdsLabels(cells) || tells(cells))) withheld.push(header);
    else kept.set(freeName(named ? header.slice(FIELD_PREFIX.length) : fieldName(header), kept), place);
  }
  const columns = [...kept];
  const read = ({ cells, values }: Row) => {
    let fields: Fields | undefined;
    for (const [name, place] of columns) {
      const [text, value] = [cells[place], values?.[place]];
      if (!text) continue;
      fields ??= {};
      const written = booleans.has(place) ? text.toLowerCase() === 'true' : text;
      // A number stays text where it is spelled or shown in another way, as 3.10 and 15% are.
      const isPlain = (typeof value === 'number' || typeof value === 'boolean') && String(value) === text;
      fields[name] = isPlain
        ? value
        : isObject(value) && !(value instanceof Date)
          ? withNumbersAsWritten(value)
          : written;
    }
    return fields;
  };
  return { read, names: [...kept.keys()], withheld };
}

/** Production passes booleans, and a template takes the text "false" as true. */
function holdsBooleans(cells: string[]): boolean {
  return cells.every((text) => /^(true|false|)$/i.test(text));
}

function holdsLabels(cells: string[]): boolean {
  const values = new Set(cells);
  values.delete('');
  return values.size > 1 && [...values].every((value) => TELLING_VALUE.test(termKey(value)));
}

function freeName(name: string, taken: Map<string, number>): string {
  let free = name;
  for (let copy = 2; taken.has(free); copy++) free = `${name}_${copy}`;
  return free;
}

/** `fields` with `changes` laid over it. A value that only lost its type in a CSV file stays as it was. */
export function mergeFields(fields: Fields | undefined, changes: Fields | undefined): Fields | undefined {
  if (!fields || !changes) return fields ?? changes;
  const changed = Object.entries(changes).filter(([name, value]) => !sameValue(fields[name], value));
  return changed.length === 0 ? fields : { ...fields, ...Object.fromEntries(changed) };
}

function sameValue(a: Fields[string] | undefined, b: Fields[string] | undefined): boolean {
  const typed = typeof a === 'number' || typeof b === 'number';
  return typed ? Number(a) === Number(b) : fieldText(a) === fieldText(b);
}

function withNumbersAsWritten(value: object): Fields[string] {
  return JSON.parse(JSON.stringify(value, (_, part) => (isLosslessNumber(part) ? part.value : part)));
}
