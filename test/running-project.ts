import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';
import { vi } from 'vitest';

export const never = () => new Promise(() => {});

export const until = (holds) => vi.waitUntil(holds, { timeout: 60_000, interval: 5 });

export const refusal = (status, message, { headers = {}, ...error } = {}) => ({
  status,
  headers,
  body: { error: { message, ...error } },
});

/** The rows of a query on a project's store, or on another file. */
export function query(dir, sql, file = '.mihenk/replies.db') {
  const database = new Database(join(dir, file));
  try {
    return database.prepare(sql).raw().all();
  } finally {
    database.close();
  }
}

export const storedReplies = (dir, file) => query(dir, 'SELECT count(*) FROM replies', file)[0][0];

/** Wraps an answer so that it takes a moment. `seen` has, for each call, how many were in flight with it. */
export function crowded(answer, ms = 20) {
  let inFlight = 0;
  const seen = [];
  const slow = async (call) => {
    seen.push(++inFlight);
    await sleep(ms);
    inFlight--;
    return answer(call);
  };
  return Object.assign(slow, { seen });
}

/** A result without what differs between two runs that got the same replies. */
export function totals(result) {
  const differing = ['latency', 'calls', 'spent', 'saved', 'id', 'cost'];
  return JSON.parse(JSON.stringify(result, (key, value) => (differing.includes(key) ? undefined : value)));
}
