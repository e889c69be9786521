import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { InputError, messageOf } from '../errors.ts';
import { shownPath } from '../files/read-text.ts';
import { emptySet, formatGolden, readGolden } from './file.ts';
import type { GoldenSet } from './schema.ts';

/**
 * The one way to write a set. `edit` changes the file's latest content in place, under a lock, so
 * two writers keep each other's work. If it throws, nothing is written.
 */
export async function updateGolden<T>(path: string, edit: (set: GoldenSet) => T): Promise<T> {
  mkdirSync(dirname(path), { recursive: true });
  const release = await lock(path, {
    realpath: false,
    stale: 20_000,
    retries: { retries: 400, minTimeout: 10, maxTimeout: 100, randomize: true },
  }).catch((error) => {
    throw new InputError(`cannot be locked for writing: ${messageOf(error)}`, { file: shownPath(path) });
  });
  try {
    const set = existsSync(path) ? readGolden(path) : emptySet();
    const result = edit(set);
    await writeFileAtomic(path, formatGolden(set));
    return result;
  } finally {
    await release();
  }
}
