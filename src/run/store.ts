import { dirname } from 'node:path';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import Database from 'libsql';
import { IncompleteError, InputError, messageOf } from '../errors.ts';
import { makePrivateFolder } from '../files/private-folder.ts';
import { shownPath } from '../files/read-text.ts';
import type { Reply } from '../models/model.ts';

const STORE_FORMAT = 1;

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

/** Where a reply belongs. */
export interface Slot {
  /** The digest of the case and its full request. */
  request: string;
  /** Empty for the ordinary series. */
  series: string;
  repeat: number;
}

export interface StoredReply extends Slot {
  /** When it arrived, in milliseconds since 1970. */
  at: number;
  /** The identity of the run or comparison that fetched it. */
  origin: string;
  reply: Reply;
}

/** JSON values by id. The first value saved under an id stays. */
export interface Shelf {
  get<T>(id: string): T | undefined;
  put(id: string, value: unknown): void;
  remove(id: string): void;
}

export interface Store {
  /** The replies to these requests in a series, in every repeat and model version. */
  find(requests: string[], series: string): StoredReply[];
  /** Saves a reply at once. If another command filled the slot first, that reply stays and is returned. */
  save(stored: StoredReply): StoredReply;
  /** What was sent, by the request's digest. */
  requests: Shelf;
  /** The evidence behind the ledger's entries. */
  records: Shelf;
  /** What an unfinished command needs in order to resume. */
  unfinished: Shelf;
  close(): void;
}

export function openDatabase(path: string): Database.Database {
  const file = shownPath(path);
  try {
    makePrivateFolder(dirname(path));
    const database = new Database(path);
    database.exec('PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;');
    const [format] = database.prepare('PRAGMA user_version').raw().get() as [number];
    if (format > STORE_FORMAT) throw new Error('it was written by a newer mihenk. Upgrade to open it.');
    if (format === 0) database.exec(`BEGIN IMMEDIATE; ${TABLES} COMMIT;`);
    return database;
  } catch (error) {
    throw new InputError(`the reply store cannot be opened: ${messageOf(error)}`, { file });
  }
}

type Row = [request: string, repeat: number, at: number, origin: string, reply: Reply];

export function openStore(path: string): Store {
  const database = openDatabase(path);
  const writer = (sql: string) => {
    const statement = database.prepare(sql);
    return (...values: unknown[]): boolean => {
      try {
        return statement.run(values).changes > 0;
      } catch (error) {
        throw new IncompleteError(
          `${shownPath(path)} cannot be written: ${messageOf(error)}. What it holds is safe. ` +
            'Free some space and run the same command again.',
        );
      }
    };
  };
  const shelf = (table: string): Shelf => {
    const select = database.prepare(`SELECT body FROM ${table} WHERE id = ?`).raw();
    const insert = writer(`INSERT OR IGNORE INTO ${table} VALUES (?, ?)`);
    return {
      get(id) {
        const row = select.get([id]) as [Uint8Array] | undefined;
        return row && JSON.parse(inflateRawSync(row[0]).toString());
      },
      put: (id, value) => insert(id, deflateRawSync(JSON.stringify(value), { level: 1 })),
      remove: writer(`DELETE FROM ${table} WHERE id = ?`),
    };
  };

  // One JSON text for many rows: crossing into the driver costs more than parsing does.
  const select = database
    .prepare(
      `SELECT json_group_array(json_array(request, repeat, at, origin, json(reply))) FROM replies
       WHERE request IN (SELECT value FROM json_each(?)) AND series = ?`,
    )
    .raw();
  const find: Store['find'] = (requests, series) => {
    const found: StoredReply[] = [];
    for (let start = 0; start < requests.length; start += 200) {
      const [rows] = select.get([JSON.stringify(requests.slice(start, start + 200)), series]) as [string];
      for (const [request, repeat, at, origin, reply] of JSON.parse(rows) as Row[]) {
        found.push({ request, series, repeat, at, origin, reply });
      }
    }
    return found;
  };
  const insert = writer('INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)');

  return {
    find,
    save(stored) {
      const { request, series, repeat, at, origin, reply } = stored;
      if (insert(request, series, repeat, reply.version ?? '', at, origin, JSON.stringify(reply)))
        return stored;
      const same = (other: StoredReply) => other.repeat === repeat && other.reply.version === reply.version;
      return find([request], series).find(same) ?? stored;
    },
    requests: shelf('requests'),
    records: shelf('records'),
    unfinished: shelf('unfinished'),
    close: () => database.close(),
  };
}
