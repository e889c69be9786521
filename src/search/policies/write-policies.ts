import { existsSync } from 'node:fs';
import type { GoldenSet } from '../../cases/case.ts';
import { readText, shownPath } from '../../files/read-text.ts';
import { hintPaths, writeHints } from '../../project/hint-files.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { hasAssertions, withFairLabels } from '../../tasks/index.ts';
import { isSelect, selectCases } from '../case.ts';
import { makePolicies, type Policies, parsePolicies, stalePolicies } from './policies.ts';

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
  const lines = new Map(Object.entries(makePolicies(set).policies));
  const paths = hintPaths(project);
  const changed = new Set<string>();
  for (const path of paths) {
    const before = new Map(Object.entries(readable(path)?.policies ?? {}));
    for (const term of [...lines.keys(), ...before.keys()]) {
      if (before.get(term) !== lines.get(term)) changed.add(term);
    }
  }
  await writeHints(project, set);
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
  return hintPaths(project).some((path) => {
    const written = readable(path);
    return written
      ? stalePolicies(written, set).length > 0
      : withFairLabels(selectCases(set)).some(
          (testCase) => testCase.standing === 'train' && hasAssertions(testCase),
        );
  });
}

/** A damaged file, such as one with merge conflicts, is mended by writing it afresh. */
function readable(path: string): Policies | undefined {
  try {
    return existsSync(path) ? parsePolicies(readText(path), path) : undefined;
  } catch {
    return undefined;
  }
}
