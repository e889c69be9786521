import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { InputError, messageOf } from '../errors.ts';
import { shownPath } from './read-text.ts';

/** Runs `work` while no other command holds the lock on this file. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  mkdirSync(dirname(path), { recursive: true });
  const release = await lock(path, {
    realpath: false,
    stale: 20_000,
    retries: { retries: 400, minTimeout: 10, maxTimeout: 100, randomize: true },
  }).catch((error) => {
    throw new InputError(`cannot be locked for writing: ${messageOf(error)}`, { file: shownPath(path) });
  });
  try {
    return await work();
  } finally {
    await release();
  }
}
