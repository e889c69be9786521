import { existsSync } from 'node:fs';
import type { Case, GoldenSet } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { withLock } from '../files/lock.ts';
import { shownPath } from '../files/read-text.ts';
import { writeWhole } from '../files/write.ts';
import { LIMITS, megabytes } from '../limits.ts';
import { emptySet, formatGolden, readGolden, rereadGolden } from './file.ts';

const CARRIAGE_RETURN = 13;

/**
 * The way to write a set. `edit` changes the file's latest content in place, under a lock, so
 * two writers keep each other's work. If it throws, nothing is written.
 */
export function updateGolden<T>(path: string, edit: (set: GoldenSet) => T): Promise<T> {
  return rewrite(path, () => {
    const set = existsSync(path) ? readGolden(path) : emptySet();
    return [edit(set), formatGolden(set)];
  });
}

/**
 * Like `updateGolden`, for a few cases: the others are neither parsed nor formatted again. `edit` may change
 * only what `own` gives it, which is a case's copy that takes its place in the set.
 */
export function updateCases<T>(
  path: string,
  edit: (set: Readonly<GoldenSet>, own: <Found extends Case>(testCase: Found) => Found) => T,
): Promise<T> {
  return rewrite(path, () => {
    const { set, texts } = rereadGolden(path);
    const edited = { ...set, cases: [...set.cases] };
    // A file with Windows line ends is written anew, so that it does not get two kinds.
    const kept = texts.map((text) => (text.includes(CARRIAGE_RETURN) ? undefined : text));
    const result = edit(edited, (testCase) => {
      const [index, copy] = [edited.cases.indexOf(testCase), structuredClone(testCase)];
      edited.cases[index] = copy;
      kept[index] = undefined;
      return copy;
    });
    return [result, formatGolden(edited, kept)];
  });
}

function rewrite<T>(path: string, make: () => [result: T, bytes: Buffer]): Promise<T> {
  return withLock(path, async () => {
    const [result, bytes] = make();
    if (bytes.length > LIMITS.fileBytes) {
      throw new InputError(
        `the set would take ${megabytes(bytes.length)}, over the limit of ${megabytes(LIMITS.fileBytes)}, so it was left as it is. ` +
          'Use fewer cases, or leave long columns out with --ignore.',
        { file: shownPath(path) },
      );
    }
    await writeWhole(path, bytes);
    return result;
  });
}

/** Writes a set in place of whatever the file holds. */
export function replaceGolden(path: string, set: GoldenSet): Promise<void> {
  return rewrite(path, () => [undefined, formatGolden(set)]);
}
