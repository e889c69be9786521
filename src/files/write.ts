import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError, messageOf } from '../errors.ts';
import { shownPath } from './read-text.ts';

/** Replaces a file in one step, so that a crash leaves the old one. */
export async function writeWhole(path: string, content: string | Buffer): Promise<void> {
  writing(path, () => mkdirSync(dirname(path), { recursive: true }));
  await writeFileAtomic(path, content).catch((error) => refuse(path, error));
}

/** Runs `work`, and names the file if it fails. */
export function writing<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    return refuse(path, error);
  }
}

function refuse(path: string, error: unknown): never {
  const cause = /^(EACCES|EPERM|EROFS)$/.test(Object(error).code)
    ? 'it or its folder is read-only'
    : messageOf(error);
  throw new InputError(`cannot be written: ${cause}.`, { file: shownPath(path) });
}
