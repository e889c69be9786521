import { inspect } from 'node:util';
import { InputError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { clip, grouped } from '../text/phrases.ts';
import type { Case, Fields } from './case.ts';

/** One test, as a program gives it. */
export interface InlineCase<Input = string, Expected = unknown> {
  /** What reports call it. Default: the start of its input. */
  id?: string;
  /** A function gets a copy of this. A prompt sees a text as `{{ input }}`, and each key of an object by its name. */
  input: Input;
  /** The right output: a text, or any JSON value. */
  expected?: Expected;
  /** More for prompts and scorers to use. */
  fields?: Fields;
  /** Tags. No slice may get worse. */
  slices?: string[];
  slice?: string | string[];
  /** Cases that share this count as one piece of evidence. */
  cluster?: string;
}

/** A case that keeps the values that it was made from, which its text may not be able to hold. */
export interface GivenCase extends Case {
  given?: InlineCase<unknown>;
}

export function fromInline(kind: string, inline: InlineCase<unknown>[]): GivenCase[] {
  if (inline.length === 0) throw new InputError('There are no cases.');
  if (inline.length > LIMITS.cases)
    throw new InputError(`There are over ${grouped(LIMITS.cases)} cases, which is the limit.`);
  const ids = new Set<string>();
  return inline.map((given, serial) => {
    if (typeof given !== 'object' || given === null || !('input' in given))
      throw new InputError(
        `Case ${serial + 1} has no "input". A case looks like { input: 'I was billed twice', expected: 'billing' }.`,
      );
    const { input, fields, slices = [], slice = [], cluster } = given;
    // A Blob or an instance of a class may hold more than its text shows, so it is never taken for another.
    const query = isPlainData(input) ? asText(input) : `case ${serial + 1}`;
    let id = String(given.id ?? (clip(query.replace(/\s+/g, ' ').trim(), 80) || `case ${serial + 1}`));
    if (ids.has(id) && given.id !== undefined) throw new InputError(`Two cases have the id "${id}".`);
    while (ids.has(id)) id = `${id} #${serial + 1}`;
    ids.add(id);
    return {
      kind,
      serial,
      id,
      query,
      fields: typeof input === 'string' || !isPlainData(input) ? fields : { ...fieldsIn(input), ...fields },
      standing: 'train',
      slices: [slices, slice].flat().map(String),
      cluster: cluster === undefined ? undefined : String(cluster),
      given,
    };
  });
}

/** As fields, two structures that merely have the same words count as different inputs. */
function fieldsIn(input: unknown): Fields {
  const json = asJson(input);
  return (isPlainObject(json) ? json : { value: json }) as Fields;
}

/** Its query and, where its input is a structure, each text in that. Any of them may be a query of a project's set. */
export function queriesIn({ query, given }: GivenCase): string[] {
  const textsIn = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : (partsOf(value) ?? []).flatMap(textsIn);
  const isStructure = given && typeof given.input === 'object' && isPlainData(given.input);
  return isStructure ? [query, ...textsIn(given.input)] : [query];
}

/** Whether outputs can be compared with this value. All Blobs, for one, would be equal as JSON. */
export function canBeExpected(value: unknown): boolean {
  return value !== undefined && (isPlainData(value) || !['{}', ''].includes(asText(value)));
}

/** A copy of what a function is given for this case, so that one which changes its input spoils no other call. */
export function inputOf({ given, query }: GivenCase): unknown {
  return given ? copyOf(given.input) : query;
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  // A test runner's sandbox has an Object of its own, so this counts prototypes and does not compare them.
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** What a list, a plain object, a Set or a Map holds. Undefined for anything else. */
function partsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value) || value instanceof Set || value instanceof Map) return [...value];
  return isPlainObject(value) ? Object.values(value) : undefined;
}

/** Whether a text can hold all that is in it. `within` are the structures around it. */
export function isPlainData(value: unknown, within: unknown[] = []): boolean {
  if (typeof value !== 'object' || value === null) return !['function', 'symbol'].includes(typeof value);
  if (value instanceof Date || value instanceof RegExp) return true;
  if (within.includes(value)) return false;
  return partsOf(value)?.every((part) => isPlainData(part, [...within, value])) ?? false;
}

/** Instances of classes stay as they are, since a copy would lose their methods. */
export function copyOf(value: unknown, copies = new Map<unknown, unknown>()): unknown {
  if (copies.has(value)) return copies.get(value);
  const copy = (part: unknown) => copyOf(part, copies);
  if (value instanceof Date) return new Date(value);
  if (value instanceof Set) return new Set([...value].map(copy));
  if (value instanceof Map) return new Map([...value].map(([key, part]) => [key, copy(part)]));
  if (!Array.isArray(value) && !isPlainObject(value)) return value;
  const own = Array.isArray(value) ? [] : {};
  copies.set(value, own);
  return Object.assign(
    own,
    Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copy(part)])),
  );
}

/** A text as it is, and anything else as JSON. */
export function asText(value: unknown): string {
  if (typeof value === 'string') return value;
  try {
    return JSON.stringify(value, jsonPart) ?? '';
  } catch {
    // It holds itself.
    return inspect(value);
  }
}

export function asJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value, jsonPart) ?? 'null');
}

/** JSON would write every Set, Map and Error as {}, and NaN as null, which makes them all alike. */
function jsonPart(_: string, part: unknown): unknown {
  if (part instanceof Set) return [...part].sort();
  if (part instanceof Map) return Object.fromEntries(part);
  const isOddNumber = typeof part === 'bigint' || (typeof part === 'number' && !Number.isFinite(part));
  return isOddNumber || part instanceof RegExp || part instanceof Error ? String(part) : part;
}
