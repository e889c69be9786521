import { compareNumber, isLosslessNumber } from 'lossless-json';
import { isObject } from '../../text/dotted-path.ts';
import { parseExact } from '../../text/exact-json.ts';
import { sameText } from '../../text/fold.ts';
import { parseJson } from '../../text/parse-json.ts';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !Array.isArray(value) && !isLosslessNumber(value);
}

export function isNothing(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

/** Equal as values: keys in any order, 2.0 as 2, texts by `sameText`, and a missing key as null. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (isNothing(a) || isNothing(b)) return isNothing(a) && isNothing(b);
  if (typeof a === 'string' && typeof b === 'string') return sameText(a, b);
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((part, at) => sameJson(part, b[at]));
  if (isRecord(a) && isRecord(b))
    return Object.keys({ ...a, ...b }).every((key) => sameJson(valueUnder(a, [key]), valueUnder(b, [key])));
  return isNumber(a) && isNumber(b) ? compareNumber(String(a), String(b)) === 0 : a === b;
}

/** A tool's stored arguments hold a very long number as its digits. */
function isNumber(value: unknown): boolean {
  return (
    typeof value === 'number' ||
    isLosslessNumber(value) ||
    (typeof value === 'string' && /^-?[1-9]\d{15,}$/.test(value))
  );
}

export function valueUnder(value: unknown, keys: string[]): unknown {
  return keys.reduce(
    (from, key) => (isRecord(from) && Object.hasOwn(from, key) ? from[key] : undefined),
    value,
  );
}

/** An object's fields at any depth, by their keys. A list is one field. */
export function leavesOf(value: unknown, keys: string[] = []): { keys: string[]; value: unknown }[] {
  if (!isRecord(value)) return [{ keys, value }];
  return Object.entries(value).flatMap(([key, part]) => leavesOf(part, [...keys, key]));
}

/** The object or list that a check's value spells, if it does. */
export function structureIn(text: string): unknown {
  return /^\s*[{[]/.test(text) ? parseJson(text, parseExact) : undefined;
}
