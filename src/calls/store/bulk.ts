import type { ReplyKey } from '../stored-reply.ts';
import { atomically, type Connection, selectOne } from './database.ts';

const KEY = 'request, series, repeat, version';

export interface Contents {
  replies: number;
  /** Verdicts' and sweeps' evidence. */
  records: number;
}

export function contentsOf(database: Connection, schema = 'main'): Contents {
  const rows = (table: string) => selectOne<number>(database, `SELECT count(*) FROM ${schema}.${table}`);
  return { replies: rows('replies'), records: rows('records') };
}

/** Runs `work` with another store's file at hand as `other`. */
export function withOther<T>(database: Connection, path: string, work: () => T): T {
  database.prepare('ATTACH ? AS other').run([path]);
  try {
    return work();
  } finally {
    database.exec('DETACH other');
  }
}

/** Adds what `other` has and this store lacks. Gives the number of slots that the two fill differently. */
export function takeOther(database: Connection): number {
  return atomically(database, () => {
    const differing = selectOne<number>(
      database,
      `SELECT count(*) FROM other.replies AS theirs JOIN main.replies AS ours USING (${KEY})
       WHERE json_remove(theirs.reply, '$.latency', '$.retried') <> json_remove(ours.reply, '$.latency', '$.retried')`,
    );
    for (const table of ['replies', 'requests', 'records']) {
      database.exec(`INSERT OR IGNORE INTO main.${table} SELECT * FROM other.${table}`);
    }
    return differing;
  });
}

/** Adds these replies of `other`, with their requests. */
export function takeReplies(database: Connection, keys: ReplyKey[]): void {
  listKeys(database, keys);
  database.exec(`
    INSERT OR IGNORE INTO main.replies SELECT * FROM other.replies WHERE (${KEY}) IN (SELECT * FROM listed);
    INSERT OR IGNORE INTO main.requests SELECT * FROM other.requests WHERE id IN (SELECT request FROM main.replies);`);
}

export interface Kept {
  keys: ReplyKey[];
  /** Every reply to these stays, unless its series has the prefix `temporary` and is not among `series`. */
  requests: string[];
  temporary: string;
  series: string[];
  records: string[];
}

/** Deletes all but what is kept, or with `dryRun` only counts it. */
export function deleteRest(database: Connection, kept: Kept, dryRun: boolean): Contents {
  const among = '(SELECT value FROM json_each(?))';
  // With NOT IN, SQLite would scan the whole list for each reply that it lacks.
  const replies = `FROM replies WHERE NOT EXISTS (SELECT 1 FROM listed WHERE (${KEY}) = (${KEY.replace(/\w+/g, 'replies.$&')}))
    AND NOT (request IN ${among} AND (series NOT GLOB ? OR series IN ${among}))`;
  const values = [JSON.stringify(kept.requests), `${kept.temporary}*`, JSON.stringify(kept.series)];
  const rows = (from: string, bound: string[]) =>
    dryRun
      ? selectOne<number>(database, `SELECT count(*) ${from}`, ...bound)
      : database.prepare(`DELETE ${from}`).run(bound).changes;
  listKeys(database, kept.keys);
  const removed = {
    replies: rows(replies, values),
    records: rows(`FROM records WHERE id NOT IN ${among}`, [JSON.stringify(kept.records)]),
  };
  rows('FROM requests WHERE id NOT IN (SELECT request FROM replies)', []);
  return removed;
}

function listKeys(database: Connection, keys: ReplyKey[]): void {
  database.exec(
    `CREATE TEMP TABLE listed (request TEXT, series TEXT, repeat INTEGER, version TEXT, PRIMARY KEY (${KEY})) WITHOUT ROWID`,
  );
  database
    .prepare(
      'INSERT OR IGNORE INTO listed SELECT value->>0, value->>1, value->>2, value->>3 FROM json_each(?)',
    )
    .run([JSON.stringify(keys)]);
}
