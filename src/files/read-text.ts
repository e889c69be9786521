import { readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { InputError, messageOf } from '../errors.ts';
import { LIMITS, megabytes } from '../limits.ts';

/** A path as the user would type it from the current folder. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near === '' || near.startsWith('..') ? path : near;
}

export function readBytes(path: string, maxBytes: number = LIMITS.fileBytes): Buffer {
  const place = { file: shownPath(path) };
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new InputError('no such file.', place);
  if (stats.isDirectory()) throw new InputError('this is a folder, not a file.', place);
  if (stats.size > maxBytes) {
    throw new InputError(`the file is over the limit of ${megabytes(maxBytes)}.`, place);
  }
  try {
    return readFileSync(path);
  } catch (error) {
    throw new InputError(`cannot be read: ${messageOf(error)}`, place);
  }
}

/** Frees a large file's bytes at the next minor collection, where they would wait for a full one. */
export function release({ buffer, length }: Buffer): void {
  if (length > 1e6) structuredClone(buffer, { transfer: [buffer as ArrayBuffer] });
}

export interface TextOptions {
  /** Default: UTF-8. */
  encoding?: string;
  maxBytes?: number;
  /** What to tell the user when the bytes are not text in that encoding. */
  remedy?: string;
}

/** Reads a user's file. Decoding is strict, since a guessed encoding corrupts names silently. */
export function readText(path: string, options: TextOptions = {}): string {
  const { encoding = 'utf-8', maxBytes, remedy = 'Save it as UTF-8.' } = options;
  const bytes = readBytes(path, maxBytes);
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Unless it streams, Node 20 reads Windows-1252 as Latin-1, which loses € and ’.
    return decoder.decode(bytes, { stream: decoder.encoding !== 'utf-8' }) + decoder.decode();
  } catch (error) {
    if (error instanceof RangeError) throw new InputError(`"${encoding}" is not a known encoding.`);
    throw new InputError(`the file is not ${encoding.toUpperCase()} text. ${remedy}`, {
      file: shownPath(path),
    });
  }
}

/** Changes whenever the file does. */
export function fileState(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return [path, stats?.ino, stats?.size, stats?.ctimeMs].join();
}
