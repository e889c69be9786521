import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { GoldenSet } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { readText, shownPath } from '../files/read-text.ts';
import { writeWhole } from '../files/write.ts';
import { HINTS } from '../tasks/index.ts';
import type { TextFile } from '../text/liquid.ts';
import type { Project } from './project.ts';

/** The files that variants name as their `policies`, or else the usual one. They may not be there yet. */
export function hintPaths({ dir, settings }: Project): string[] {
  const named = Object.values(settings.variants).flatMap(({ policies }) => policies ?? []);
  return [...new Set((named.length > 0 ? named : ['policies.json']).map((path) => resolve(dir, path)))];
}

/** Writes each of those files afresh from today's labels. */
export async function writeHints(project: Project, set: GoldenSet): Promise<void> {
  const text = HINTS.textFor(set);
  for (const path of hintPaths(project)) {
    if (existsSync(path)) HINTS.refuseOtherFile(textFile(path));
    await writeWhole(path, text);
  }
}

/** Takes out the hints for these queries, and gives the files that had any. */
export async function withdrawHints(project: Project, queries: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of hintPaths(project).filter((each) => existsSync(each))) {
    const text = textWithout(path, queries);
    if (text === undefined) continue;
    await writeWhole(path, text);
    files.push(shownPath(path));
  }
  return files;
}

/** A damaged file, such as one with merge conflicts, is left until it is written afresh. */
function textWithout(path: string, queries: string[]): string | undefined {
  try {
    return HINTS.textWithout(textFile(path), queries);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function textFile(path: string): TextFile {
  return { file: shownPath(path), text: readText(path) };
}
