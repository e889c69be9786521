import { closeSync, existsSync, fstatSync, fsyncSync, openSync, readSync, writeFileSync } from 'node:fs';
import { InputError } from '../errors.ts';
import { readBytes, shownPath } from '../files/read-text.ts';
import { parseJson } from '../text/parse-json.ts';
import { termKey } from '../text/term.ts';
import { type EntryOf, type EntryType, LEDGER_FORMAT, ledgerEntry, type NewEntry } from './ledger-entries.ts';

/** The entries of one type, oldest first. A union merge may repeat or reorder lines; neither matters. */
export function readLedger<Type extends EntryType>(path: string, type: Type): EntryOf<Type>[] {
  if (!existsSync(path)) return [];
  const file = shownPath(path);
  const seen = new Set<string>();
  // Not strict, since a crash can cut a line inside a letter.
  const entries = new TextDecoder()
    .decode(readBytes(path))
    .split(/\r\n?|\n/)
    .flatMap((text, index) => {
      if (seen.size === seen.add(text).size) return [];
      const json = parseJson(text) as { type?: unknown; format?: unknown } | undefined;
      const place = { file, line: index + 1 };
      // Passing over a damaged line could forget a look at the holdout, or a burn.
      if (typeof json?.type !== 'string' && !recordsNothing(text)) {
        throw new InputError('this line is not one JSON entry. Restore it from git.', place);
      }
      if (json?.type !== type) return [];
      if (Number(json.format) > LEDGER_FORMAT) {
        throw new InputError('this line was written by a newer mihenk. Upgrade to read it.', place);
      }
      const parsed = ledgerEntry.safeParse(json);
      if (parsed.success) return [parsed.data as EntryOf<Type>];
      const [issue] = parsed.error.issues;
      throw new InputError(`${issue?.path.join('.')}: ${issue?.message}`, place);
    });
  return entries.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** A blank line, a merge's conflict marker, or a line that a crash cut short. */
function recordsNothing(text: string): boolean {
  const isCut = text.startsWith('{') && text.split('{').length > text.split('}').length;
  return isCut || /^(\s*$|[<=>|]{7})/.test(text);
}

export function appendLedger(path: string, entry: NewEntry): void {
  const file = openSync(path, 'a+');
  try {
    const { size } = fstatSync(file);
    const last = Buffer.from('\n');
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    const line = JSON.stringify({ format: LEDGER_FORMAT, at: new Date().toISOString(), ...entry });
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
