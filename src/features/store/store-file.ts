import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { copyDatabase, STORE_FORMAT, selectOne } from '../../calls/store/database.ts';
import { InputError, messageOf } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';

const SQLITE_HEADER = 'SQLite format 3\0';
const APPLICATION_ID_AT = 68;
/** "mhnk". It marks an export, which unlike a store can be written over without loss. */
export const EXPORT_ID = 0x6d686e6b;

/** A store's file, given as itself or as a folder that holds it, the way CI systems hand artifacts over. */
export function findStoreFile(path: string): string {
  const file = shownPath(path);
  if (!existsSync(path)) throw new InputError('no such file.', { file });
  if (!statSync(path).isDirectory()) return path;
  const found = [join(path, 'replies.db'), join(path, '.mihenk', 'replies.db')].find(existsSync);
  if (!found) throw new InputError('this folder holds no replies.db.', { file });
  return found;
}

export function isExport(path: string): boolean {
  return headerOf(path)?.readUInt32BE(APPLICATION_ID_AT) === EXPORT_ID;
}

/** Undefined for anything but an SQLite file. */
function headerOf(path: string): Buffer | undefined {
  if (!statSync(path).isFile()) return undefined;
  const header = Buffer.alloc(100);
  const file = openSync(path, 'r');
  try {
    readSync(file, header);
  } finally {
    closeSync(file);
  }
  return header.toString().startsWith(SQLITE_HEADER) ? header : undefined;
}

/** Makes a checked copy. SQLite writes beside any file that it opens, and the original may be read-only. */
export function copyStoreFile(path: string, copy: string): void {
  const refuse = (why: string) => new InputError(`${why} Nothing was merged.`, { file: shownPath(path) });
  const notAStore =
    'this is not a mihenk store. Give a .mihenk/replies.db, or a file from `mihenk store export`.';
  if (!headerOf(path)) throw refuse(notAStore);
  copyDatabase(path, copy);
  const database = new Database(copy);
  const ask = <T>(sql: string): T => {
    try {
      return selectOne<T>(database, sql);
    } catch (error) {
      throw refuse(`this store is damaged: ${messageOf(error)}.`);
    }
  };
  try {
    const tables =
      "SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name IN ('replies', 'requests', 'records')";
    const format = ask<number>('PRAGMA user_version');
    if (format > STORE_FORMAT && ask(tables))
      throw refuse('it was written by a newer mihenk. Upgrade to merge it.');
    if (format !== STORE_FORMAT || ask(tables) !== 3) throw refuse(notAStore);
    const unreadable = `SELECT count(*) FROM replies WHERE CASE WHEN json_valid(reply)
      THEN json_type(reply, '$.text') IS NOT 'text' OR json_type(reply, '$.status') IS NOT 'text' ELSE 1 END`;
    if (ask('PRAGMA quick_check') !== 'ok' || ask(unreadable)) throw refuse('this store is damaged.');
  } finally {
    database.close();
  }
}
