import { InputError } from './errors.ts';
import { grouped } from './text/phrases.ts';

const MB = 1024 * 1024;

/** What mihenk refuses to go past. Each is far above real use; docs/reference/files.md lists them. */
export const LIMITS = {
  fileBytes: 256 * MB,
  archiveBytes: 2048 * MB,
  settingsBytes: MB,
  cases: 100_000,
  itemsPerCase: 10_000,
  promptBytes: 16 * MB,
  replyBytes: 8 * MB,
  examples: 500,
  repeats: 1000,
  sweepRows: 200,
  concurrency: 1024,
  templateMs: 5000,
  patternMs: 2000,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB)} MB`;
}

/** Checks a count that a flag or a program gave. */
export function wholeNumber(name: string, value: number, most: number): number {
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new InputError(`The ${name} must be a whole number from 1 to ${grouped(most)}, not ${value}.`);
}
