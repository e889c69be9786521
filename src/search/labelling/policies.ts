import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { GoldenSet } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { readText, shownPath } from '../../files/read-text.ts';
import { writeWhole } from '../../files/write.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { hasAssertions, withFairLabels } from '../../tasks/index.ts';
import { termKey } from '../../text/term.ts';
import { isSelect, selectCases } from '../case.ts';
import { formatPolicies, makePolicies, type Policies, parsePolicies, stalePolicies } from '../policies.ts';

export interface PoliciesResult {
  files: string[];
  /** The terms that have a policy. */
  policies: number;
  /** Terms whose policy is new, different or gone since the file was last written. */
  changed: string[];
  /** Labelled train terms for which no line could be made. */
  without: string[];
  /** Holdout and seen cases, which get none. */
  withheld: number;
  /** Whether any variant names a policies file. */
  used: boolean;
}

/**
 * Writes every policies file that a variant names, or else policies.json, from the train cases alone.
 *
 * @example
 * const { changed } = await writePolicies();
 */
export async function writePolicies(options: ProjectOptions = {}): Promise<PoliciesResult> {
  const project = openProject(options);
  const set = readSet(project);
  const due = makePolicies(set);
  const lines = new Map(Object.entries(due.policies));
  const paths = policiesPaths(project);
  const changed = new Set<string>();
  for (const path of paths) {
    const before = new Map(Object.entries(readable(path)?.policies ?? {}));
    if (before.size === 0) refuseOtherFile(path);
    for (const term of [...lines.keys(), ...before.keys()]) {
      if (before.get(term) !== lines.get(term)) changed.add(term);
    }
    await writeWhole(path, formatPolicies(due));
  }
  const train = set.cases.filter(({ standing }) => standing === 'train');
  return {
    files: paths.map(shownPath),
    policies: lines.size,
    changed: [...changed],
    without: train
      .filter((testCase) => isSelect(testCase) && hasAssertions(testCase) && !lines.has(testCase.query))
      .map(({ query }) => query),
    withheld: set.cases.length - train.length,
    used: Object.values(project.settings.variants).some(({ policies }) => policies),
  };
}

/** Whether `writePolicies` would write a first policy, or change one. */
export function policiesAreStale(project: Project, set: GoldenSet): boolean {
  return policiesPaths(project).some((path) => {
    const written = readable(path);
    return written
      ? stalePolicies(written, set).length > 0
      : withFairLabels(selectCases(set)).some(
          (testCase) => testCase.standing === 'train' && hasAssertions(testCase),
        );
  });
}

/** Takes these terms out of the policies files, and gives the files that had any. */
export async function withdrawPolicies(project: Project, terms: string[]): Promise<string[]> {
  const keys = new Set(terms.map(termKey));
  const files: string[] = [];
  for (const path of policiesPaths(project)) {
    const before = readable(path);
    const entries = Object.entries(before?.policies ?? {});
    const kept = entries.filter(([term]) => !keys.has(termKey(term)));
    if (!before || kept.length === entries.length) continue;
    await writeWhole(path, formatPolicies({ ...before, policies: Object.fromEntries(kept) }));
    files.push(shownPath(path));
  }
  return files;
}

export function policiesPaths({ dir, settings }: Project): string[] {
  const named = Object.values(settings.variants).flatMap(({ policies }) => policies ?? []);
  return [...new Set((named.length > 0 ? named : ['policies.json']).map((path) => resolve(dir, path)))];
}

/** A damaged file, such as one with merge conflicts, is mended by writing it afresh. */
function readable(path: string): Policies | undefined {
  try {
    return existsSync(path) ? parsePolicies(readText(path), path) : undefined;
  } catch {
    return undefined;
  }
}

/** A slip in the settings must not cost the user their set, or policies that they wrote by hand. */
function refuseOtherFile(path: string): void {
  if (!existsSync(path) || /"policies"\s*:|^[\s{}]*$/.test(readText(path))) return;
  throw new InputError('this file is not one that `mihenk policies` wrote. Move it away, or name another.', {
    file: shownPath(path),
  });
}
