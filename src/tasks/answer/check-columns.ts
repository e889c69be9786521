import { headerKey } from '../../tables/columns.ts';
import type { Check } from './case.ts';

/** A check without its value: what a column's header says. */
export type CheckKind = Omit<Check, 'value'>;

const NAMES: [Check['type'], RegExp][] = [
  ['equals', /^(equals?|expected(output|answer|reply|response|label|class)?|answer|ideal|target|class)\d*$/],
  ['one-of', /^(one|any)of\d*$/],
  ['number', /^(expected)?number$/],
  ['schema', /^(json)?schema\d*$/],
  ['tool-calls', /^(expected)?toolcalls?$/],
  ['contains', /^(must|should)?(contains?|includes?)\d*$/],
  ['pattern', /^(pattern|regexp?|matches)\d*$/],
  ['function', /^function\d*$/],
  ['rubric', /^rubric\d*$/],
];

const NEGATION = /^(!|(does|must|should)?[\s_-]*(not|n['’]?t)[\s_-]*)/i;

/** The check that a header such as "contains 2", "not pattern" or "json.status" asks for. */
export function checkKindOf(header: string): CheckKind | undefined {
  const label = NEGATION.test(header) ? 'reject' : 'accept';
  const rest = header.replace(NEGATION, '');
  const path = /^json\.(.+?)( #\d+)?$/i.exec(rest)?.[1];
  if (path) return { type: 'field', label, path };
  const key = headerKey(rest.replace(/ #\d+$/, ''));
  const type = NAMES.find(([, names]) => names.test(key))?.[0];
  return type && { type, label };
}

/** The header of a case's `copy`th check of this kind, from 1. */
export function checkHeader({ type, label, path }: CheckKind, copy = 1): string {
  const name = type === 'field' ? `json.${path}` : type.replace('-', ' ');
  return `${label === 'reject' ? 'not ' : ''}${name}${copy > 1 ? ` #${copy}` : ''}`;
}

/** In a table with no check, the column that is named like a class. */
export function classColumn(head: string[]): number | undefined {
  const places = head.flatMap((header, place) =>
    /^(category|intent|sentiment|labeltext|labelname|kategori|sinif)$/.test(headerKey(header)) ? place : [],
  );
  return places.length === 1 ? places[0] : undefined;
}
