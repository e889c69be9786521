import { existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { Case, GoldenSet } from '../cases/case.ts';
import { withLock } from '../files/lock.ts';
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
    await writeFileAtomic(path, bytes);
    return result;
  });
}
