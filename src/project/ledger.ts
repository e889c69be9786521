import { closeSync, existsSync, fstatSync, fsyncSync, openSync, readSync, writeFileSync } from 'node:fs';
import { InputError } from '../errors.ts';
import { fileState, readBytes, shownPath } from '../files/read-text.ts';
import { writing } from '../files/write.ts';
import { parseJson } from '../text/parse-json.ts';
import { termKey } from '../text/term.ts';
import { type EntryOf, type EntryType, LEDGER_FORMAT, ledgerEntry, type NewEntry } from './ledger-entries.ts';

interface Line {
  json: { type?: unknown; format?: unknown; at?: string; order?: number };
  line: number;
  order: number;
}

/** A job asks for the ledger again and again, so it is parsed once for each state of its file. */
let latest: { state: string; lines: Line[]; byType: Map<EntryType, unknown[]> } | undefined;

/** The entries of one type, oldest first. A union merge may repeat or reorder lines; neither matters. */
export function readLedger<Type extends EntryType>(path: string, type: Type): readonly EntryOf<Type>[] {
  const { lines, byType } = readingOf(path);
  const entries =
    byType.get(type) ??
    lines
      .filter(({ json }) => json.type === type)
      .map((line) => parseEntry(line, path))
      .sort((a, b) => a.order - b.order);
  byType.set(type, entries);
  return entries as EntryOf<Type>[];
}

function readingOf(path: string): NonNullable<typeof latest> {
  const state = fileState(path);
  if (latest?.state !== state)
    latest = { state, lines: existsSync(path) ? linesIn(path) : [], byType: new Map() };
  return latest;
}

function linesIn(path: string): Line[] {
  const seen = new Set<string>();
  // Not strict, since a crash can cut a line inside a letter.
  const lines = new TextDecoder()
    .decode(readBytes(path))
    .split(/\r\n?|\n/)
    .flatMap((text, index): Line | [] => {
      if (seen.size === seen.add(text).size) return [];
      const json = parseJson(text) as Line['json'] | undefined;
      if (typeof json?.type === 'string') return { json, line: index + 1, order: orderOf(json) };
      if (recordsNothing(text)) return [];
      // Passing over a damaged line could forget a look at the holdout, or a burn.
      throw new InputError('this line is not one JSON entry. Restore it from git.', {
        file: shownPath(path),
        line: index + 1,
      });
    });
  // A time that has yet to come is from a wrong clock, so there the order of the lines decides.
  const now = Date.now();
  let next = Infinity;
  for (const line of lines.toReversed()) {
    if (line.order > now) line.order = Math.min(line.order, next - 1);
    next = line.order;
  }
  return lines;
}

function orderOf({ order, at = '' }: Line['json']): number {
  return order ?? (Date.parse(at) || 0);
}

function parseEntry({ json, line, order }: Line, path: string): EntryOf<EntryType> {
  const refuse = (why: string) => new InputError(why, { file: shownPath(path), line });
  if (Number(json.format) > LEDGER_FORMAT)
    throw refuse('this line was written by a newer mihenk. Upgrade to read it.');
  const parsed = ledgerEntry.safeParse(json);
  if (parsed.success) return { ...parsed.data, order };
  const [issue] = parsed.error.issues;
  throw refuse(`${issue?.path.join('.')}: ${issue?.message}`);
}

/** A blank line, a merge's conflict marker, or a line that a crash cut short. */
function recordsNothing(text: string): boolean {
  const isCut = text.startsWith('{') && text.split('{').length > text.split('}').length;
  return isCut || /^(\s*$|[<=>|]{7})/.test(text);
}

export function appendLedger(path: string, entry: NewEntry): void {
  const now = new Date();
  // Where an earlier entry's clock was ahead of this one, `order` keeps the new entry after it for good.
  const newest = readingOf(path).lines.reduce((most, { json }) => Math.max(most, orderOf(json)), 0);
  const order = newest >= now.getTime() ? newest + 1 : undefined;
  const file = writing(path, () => openSync(path, 'a+'));
  try {
    const { size } = fstatSync(file);
    const last = Buffer.from('\n');
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    const line = JSON.stringify({ format: LEDGER_FORMAT, at: now.toISOString(), order, ...entry });
    writeFileSync(file, `${last.toString() === '\n' ? '' : '\n'}${line}\n`);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** The keys of the queries whose results someone may have seen. These never enter the holdout. */
export function queriesRun(path: string): Set<string> {
  return new Set(readLedger(path, 'ran').flatMap(({ queries }) => queries.map(termKey)));
}

/** The keys of the queries that were given up from the holdout. */
export function queriesBurned(path: string): Set<string> {
  return new Set(readLedger(path, 'burn').map(({ query }) => termKey(query)));
}

export function recordRun(path: string, cases: { query: string }[]): void {
  const known = queriesRun(path);
  const fresh = [...new Set(cases.map(({ query }) => query))].filter((query) => !known.has(termKey(query)));
  if (fresh.length > 0) appendLedger(path, { type: 'ran', queries: fresh });
}
