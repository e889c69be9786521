import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  realpathSync,
  statfsSync,
} from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';
import { IncompleteError, InputError, messageOf } from '../../errors.ts';
import { makePrivateFolder } from '../../files/private-folder.ts';
import { shownPath } from '../../files/read-text.ts';

export const STORE_FORMAT = 1;

const TABLES = `
  CREATE TABLE IF NOT EXISTS replies (
    request TEXT NOT NULL, series TEXT NOT NULL, repeat INTEGER NOT NULL, version TEXT NOT NULL,
    at INTEGER NOT NULL, origin TEXT NOT NULL, reply TEXT NOT NULL,
    PRIMARY KEY (request, series, repeat, version)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS requests (id TEXT PRIMARY KEY, body BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, body BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS unfinished (id TEXT PRIMARY KEY, body BLOB NOT NULL);
  PRAGMA user_version = ${STORE_FORMAT};`;

/** In place of a path, for a store that ends with its command. */
export const IN_MEMORY = ':memory:';

export type Connection = Database.Database;

/** Opens a store's file, and makes it if there is none. */
export function openDatabase(path: string): Connection {
  if (path === IN_MEMORY) {
    const database = new Database(path);
    database.exec(TABLES);
    return database;
  }
  try {
    makePrivateFolder(dirname(path));
    if (isReadOnly(path))
      throw new Error('it or its folder is read-only. `history`, `report` and `audit` still work.');
    const database = new Database(path);
    database.exec('PRAGMA busy_timeout = 30000');
    const format = selectOne<number>(database, 'PRAGMA user_version');
    if (format > STORE_FORMAT) throw new Error('it was written by a newer mihenk. Upgrade to open it.');
    useJournal(database, isOnNetwork(dirname(path)) ? 'TRUNCATE' : 'WAL');
    if (format === 0) database.exec(`BEGIN IMMEDIATE; ${TABLES} COMMIT;`);
    return database;
  } catch (error) {
    if (isFullDisk(error)) throw unwritable(path, error);
    throw new InputError(`the reply store cannot be opened: ${messageOf(error)}`, { file: shownPath(path) });
  }
}

/** When two commands make a store at once, SQLite refuses one of them without waiting. */
function useJournal(database: Connection, mode: 'WAL' | 'TRUNCATE'): void {
  for (let tries = 1; ; tries++) {
    try {
      database.exec(`PRAGMA journal_mode = ${mode}; PRAGMA synchronous = NORMAL;`);
      return;
    } catch (error) {
      if (tries === 100 || !/locked/.test(messageOf(error))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

/** Linux's numbers for NFS, SMB, CIFS, SMB2, 9P, Ceph and FUSE. */
const NETWORK_FILE_SYSTEMS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x00c36400, 0x65735546];

/** A write-ahead log needs memory that is shared, which machines on one network drive do not have. */
function isOnNetwork(folder: string): boolean {
  return (
    realpathSync.native(folder).startsWith('\\\\') ||
    NETWORK_FILE_SYSTEMS.includes(statfsSync(folder).type >>> 0)
  );
}

export function isReadOnly(path: string): boolean {
  try {
    for (const each of [dirname(path), path].filter(existsSync)) accessSync(each, constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

/** Copies a store. A command that was killed leaves its last replies in the log. */
export function copyDatabase(path: string, copy: string): void {
  for (const suffix of ['', '-wal'].filter((each) => existsSync(path + each))) {
    copyFileSync(path + suffix, copy + suffix);
    chmodSync(copy + suffix, 0o600);
  }
}

/** The one value that a query gives. */
export function selectOne<T>(database: Connection, sql: string, ...values: unknown[]): T {
  return (database.prepare(sql).raw().get(values) as [T])[0];
}

/** All of `work` is written, or none of it, and no other command writes meanwhile. */
export function atomically<T>(database: Connection, work: () => T): T {
  if (database.inTransaction) return work();
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    // On a full disk SQLite has already rolled back.
    if (database.inTransaction) database.exec('ROLLBACK');
    throw error;
  }
}

/** Moves the write-ahead log into the main file and onto the disk. */
export function checkpoint(database: Connection): void {
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
}

export function isFullDisk(error: unknown): boolean {
  return /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR)/.test(String(Object(error).code));
}

export function unwritable(path: string, error: unknown): IncompleteError {
  if (error instanceof IncompleteError) return error;
  return new IncompleteError(
    `${shownPath(path)} cannot be written: ${messageOf(error)}. What it holds is safe. ` +
      `${isFullDisk(error) ? 'Free some space' : 'Mend that'} and run the same command again.`,
  );
}

/** For notes that may be lost. A full disk is reported when a reply cannot be stored. */
export function ifWritable(write: () => void): void {
  try {
    write();
  } catch {}
}
