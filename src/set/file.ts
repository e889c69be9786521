import { existsSync } from 'node:fs';
import { type Case, caseId, GOLDEN_FORMAT, type GoldenSet } from '../cases/case.ts';
import { InputError, messageOf } from '../errors.ts';
import { readBytes, readText, release, shownPath } from '../files/read-text.ts';
import { itemsOf } from '../tasks/index.ts';
import { type Reading, readByCase } from './read-by-case.ts';
import { goldenSchemas } from './schema.ts';

export function emptySet(): GoldenSet {
  return { format: GOLDEN_FORMAT, nextSerial: 0, cases: [] };
}

export function readGolden(path: string): GoldenSet {
  const bytes = goldenBytes(path);
  const { set } = readingOf(bytes, path);
  release(bytes);
  return set;
}

let latest: Reading | undefined;

/**
 * Like `readGolden`, for a process that reads a set again and again. The cases that have not changed
 * are the very objects that it gave last time, so nothing may alter them.
 */
export function rereadGolden(path: string): Reading {
  latest = readingOf(goldenBytes(path), path, latest);
  return latest;
}

function goldenBytes(path: string): Buffer {
  if (existsSync(path)) return readBytes(path);
  throw new InputError('there is no golden set yet. Make one with `mihenk import` or `mihenk freeze`.', {
    file: shownPath(path),
  });
}

function readingOf(bytes: Buffer, path: string, earlier?: Reading): Reading {
  const reading = readByCase(bytes, earlier);
  if (!reading) return { set: parseGolden(readText(path), shownPath(path)), texts: [] };
  withoutClash(reading.set, shownPath(path), new Set(earlier?.set.cases));
  return reading;
}

export function parseGolden(text: string, file: string): GoldenSet {
  let json: { format?: unknown; cases?: { query?: unknown }[] } | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const conflict = /^<{7}/m.exec(text)?.index;
    const offset = conflict ?? /position (\d+)/.exec(messageOf(error))?.[1];
    const line = offset === undefined ? undefined : text.slice(0, Number(offset)).split('\n').length;
    const problem =
      conflict === undefined
        ? `this is not valid JSON: ${messageOf(error)}`
        : 'git has left a merge conflict here. Run: mihenk merge';
    throw new InputError(problem, { file, line });
  }
  if (typeof json?.format === 'number' && json.format > GOLDEN_FORMAT) {
    throw new InputError(`format ${json.format} was written by a newer mihenk. Upgrade to open it.`, {
      file,
    });
  }
  const parsed = goldenSchemas().set.safeParse(json);
  if (!parsed.success) {
    const [{ path, message } = { path: [], message: '' }] = parsed.error.issues;
    const query = path[0] === 'cases' ? json?.cases?.[Number(path[1])]?.query : undefined;
    const within = typeof query === 'string' ? ` (the case "${query}")` : '';
    throw new InputError(`${path.join('.')}${within}: ${message}`, { file });
  }
  return withoutClash(parsed.data, file);
}

function withoutClash(set: GoldenSet, file: string, checked = new Set<Case>()): GoldenSet {
  const clash = firstClash(set, checked);
  if (clash) throw new InputError(clash, { file });
  return set;
}

function firstClash(set: GoldenSet, checked: Set<Case>): string | undefined {
  const id = firstRepeat(set.cases.map(caseId));
  if (id !== undefined) return `two cases are called "${id}". Remove one, or give each an "id".`;
  const serial = firstRepeat(set.cases.map((testCase) => testCase.serial));
  if (serial !== undefined) return `two cases have the serial ${serial}. Give the newer one "nextSerial".`;
  for (const testCase of set.cases) {
    if (testCase.serial >= set.nextSerial) return `"nextSerial" must be above the serial ${testCase.serial}.`;
    if (checked.has(testCase)) continue;
    const twice = firstRepeat(itemsOf(testCase).map(({ id }) => id));
    if (twice !== undefined) return `the case "${caseId(testCase)}" has the candidate "${twice}" twice.`;
  }
  return undefined;
}

function firstRepeat<T>(values: T[]): T | undefined {
  const seen = new Set<T>();
  return values.find((value) => seen.size === seen.add(value).size);
}

/** The set as JSON with one candidate, group or check a line, so that diffs read well. `texts` are cases written already. */
export function formatGolden({ cases, ...rest }: GoldenSet, texts: (Buffer | undefined)[] = []): Buffer {
  const between = Buffer.from(',\n');
  // Bytes a case at a time: one string for a large set would take several times its size in memory.
  return Buffer.concat([
    Buffer.from(`${JSON.stringify(rest).slice(0, -1)},"cases":[\n`),
    ...cases
      .flatMap((testCase, index) => [between, texts[index] ?? Buffer.from(formatCase(testCase))])
      .slice(1),
    Buffer.from('\n]}\n'),
  ]);
}

function formatCase(testCase: Case): string {
  const entries = Object.entries(testCase);
  const head = JSON.stringify(Object.fromEntries(entries.filter(([, value]) => !Array.isArray(value))));
  const lists = entries.flatMap(([key, value]) =>
    Array.isArray(value) ? [`,\n "${key}":[${value.map((item) => `\n  ${JSON.stringify(item)}`)}\n ]`] : [],
  );
  return `${head.slice(0, -1)}${lists.join('')}}`;
}
