import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { fileState } from '../../files/read-text.ts';
import type { Reply } from '../../models/model.ts';
import type { StoredReply } from '../stored-reply.ts';
import { replyKey } from '../stored-reply.ts';
import {
  atomically,
  type Connection,
  checkpoint,
  copyDatabase,
  isFullDisk,
  isReadOnly,
  openDatabase,
  selectOne,
  unwritable,
} from './database.ts';

/** JSON values by id. */
export interface JsonTable {
  get<T>(id: string): T | undefined;
  /** The first value saved under an id stays. */
  put(id: string, value: unknown): void;
  replace(id: string, value: unknown): void;
  remove(id: string): void;
  ids(prefix?: string): string[];
}

export interface Store {
  path: string;
  /** The replies to these requests in a series, in every repeat and model version. */
  find(requests: string[], series: string): StoredReply[];
  /** Saves a reply at once. If the slot is filled, that reply stays, takes the new time and is returned. */
  save(stored: StoredReply): StoredReply;
  remove(stored: StoredReply): void;
  /** What was sent, by the request's digest. */
  requests: JsonTable;
  /** The evidence behind the ledger's entries. */
  records: JsonTable;
  /** What an unfinished command needs in order to resume. */
  unfinished: JsonTable;
  atomically<T>(work: () => T): T;
  /** Changes whenever another command writes. */
  revision(): number;
  /** Makes what was written survive a power cut, and leaves all of it in the one file. */
  flush(): void;
  /** For work on the store as a whole. */
  database: Connection;
  close(): void;
}

const ONE_REPLY = 'request = ? AND series = ? AND repeat = ? AND version = ?';

type Row = [request: string, repeat: number, at: number, origin: string, reply: Reply];

export function openStore(path: string): Store {
  const database = openDatabase(path);
  const writing = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw unwritable(path, error);
    }
  };
  const writer = (sql: string) => {
    let statement: ReturnType<Connection['prepare']> | undefined;
    return (...values: unknown[]): boolean =>
      writing(() => {
        // The driver cannot run a statement again once it has failed, so only one that worked is kept.
        const prepared = statement ?? database.prepare(sql);
        statement = undefined;
        const { changes } = prepared.run(values);
        statement = prepared;
        return changes > 0;
      });
  };
  const jsonTable = (table: string): JsonTable => {
    const select = database.prepare(`SELECT body FROM ${table} WHERE id = ?`).raw();
    const putter = (conflict: string) => {
      const write = writer(`INSERT OR ${conflict} INTO ${table} VALUES (?, ?)`);
      return (id: string, value: unknown) => {
        const text = JSON.stringify(value);
        // Setting up the full tables takes longer than packing a short text.
        return write(
          id,
          deflateRawSync(
            text,
            text.length < 2048 ? { level: 1, windowBits: 11, memLevel: 4, chunkSize: 2048 } : { level: 1 },
          ),
        );
      };
    };
    return {
      get(id) {
        const row = select.get([id]) as [Uint8Array] | undefined;
        return row && JSON.parse(inflateRawSync(row[0]).toString());
      },
      put: putter('IGNORE'),
      replace: putter('REPLACE'),
      remove: writer(`DELETE FROM ${table} WHERE id = ?`),
      ids: (prefix = '') =>
        JSON.parse(
          selectOne(database, `SELECT json_group_array(id) FROM ${table} WHERE id GLOB ?`, `${prefix}*`),
        ),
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
  // The newest reply tells which version a model is at, also when it has gone back to an earlier one.
  const touch = writer(`UPDATE replies SET at = max(at, ?) WHERE ${ONE_REPLY}`);
  const remove = writer(`DELETE FROM replies WHERE ${ONE_REPLY}`);

  return {
    path,
    find,
    save(stored) {
      const { request, series, repeat, at, origin, reply } = stored;
      const version = reply.version ?? '';
      if (insert(request, series, repeat, version, at, origin, JSON.stringify(reply))) return stored;
      touch(at, request, series, repeat, version);
      const same = (other: StoredReply) => other.repeat === repeat && other.reply.version === reply.version;
      return find([request], series).find(same) ?? stored;
    },
    remove: (stored) => remove(...replyKey(stored)),
    requests: jsonTable('requests'),
    records: jsonTable('records'),
    unfinished: jsonTable('unfinished'),
    atomically: (work) => writing(() => atomically(database, work)),
    revision: () => selectOne(database, 'PRAGMA data_version'),
    flush: () => writing(() => checkpoint(database)),
    database,
    close: () => database.close(),
  };
}

/** Opens a store for one piece of work, and leaves all of it in the one file. */
export function withStore<T>(path: string, work: (store: Store) => T): T {
  const store = openStore(path);
  try {
    const result = work(store);
    store.flush();
    return result;
  } catch (error) {
    throw isFullDisk(error) ? unwritable(path, error) : error;
  } finally {
    store.close();
  }
}

let readable: { state: string; path: string } | undefined;

/** Opens a store only to read it. SQLite writes beside a file even then, so of a read-only one it opens a copy. */
export function openStoreToRead(path: string): Store {
  if (!isReadOnly(path)) return openStore(path);
  const state = [path, `${path}-wal`].map(fileState).join();
  if (readable?.state !== state) {
    const folder = mkdtempSync(join(tmpdir(), 'mihenk-read-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    readable = { state, path: join(folder, 'replies.db') };
    copyDatabase(path, readable.path);
  }
  return openStore(readable.path);
}
