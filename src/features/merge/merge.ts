import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { writeWhole } from '../../files/write.ts';
import { LIMITS } from '../../limits.ts';
import { checkOptions } from '../../project/check-options.ts';
import { hintPaths, writeHints } from '../../project/hint-files.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { emptySet, parseGolden } from '../../set/file.ts';
import { type SetTotals, totalsOf } from '../../set/totals.ts';
import { replaceGolden } from '../../set/update.ts';
import type { Branch } from '../../tasks/common/merge.ts';
import { clip, count } from '../../text/phrases.ts';
import { type Disagreement, type MergedSets, mergeSets } from './sets.ts';

export interface MergeOptions extends ProjectOptions {
  /** Whose label to take where the two branches disagree. Default: refuse, and list them. */
  prefer?: Branch;
}

export interface MergeResult extends SetTotals {
  /** The files that had conflicts, and are now merged and staged. */
  files: string[];
  /** Decided by `prefer`. */
  disagreements: Disagreement[];
  /** Cases that one branch held out, while the other had them, or a near-duplicate, in the open. */
  leftHoldout: string[];
}

/**
 * Resolves the conflicts that a git merge, rebase or cherry-pick has left in the set, the policies and the ledger.
 *
 * @example
 * const { files } = await merge();
 */
export async function merge(options: MergeOptions = {}): Promise<MergeResult> {
  const { prefer } = checkOptions(z.object({ prefer: z.enum(['ours', 'theirs']).optional() }), options);
  const project = openProject(options);
  const { setPath, ledgerPath } = project;
  const hintFiles = hintPaths(project).filter((path) => existsSync(path));
  const conflicted = [setPath, ledgerPath, ...hintFiles].filter((path) =>
    git(path, 'ls-files', '--unmerged', '--', basename(path)),
  );
  if (conflicted.length === 0) {
    throw new InputError(
      'git shows no conflict in the set, the policies or the ledger. Run this when `git merge` or `git rebase` has stopped on one.',
    );
  }
  const { disagreements = [], leftHoldout = [] } = conflicted.includes(setPath)
    ? await mergeSet(setPath, prefer)
    : {};
  if (conflicted.includes(ledgerPath)) {
    const lines = [2, 3].flatMap((stage) => versionOf(ledgerPath, stage)?.split(/\r?\n/) ?? []);
    await writeWhole(ledgerPath, `${[...new Set(lines)].filter(Boolean).join('\n')}\n`);
  }
  // Production reads the hints, so they change only if one of the branches had changed them.
  const written = hintFiles.some((path) => conflicted.includes(path) || versionsDiffer(path))
    ? hintFiles
    : [];
  if (written.length > 0) await writeHints(project, readSet(project));
  const files = [...new Set([...conflicted, ...written])];
  for (const path of files) git(path, 'add', '--', basename(path));
  return { files: files.map(shownPath), ...totalsOf(readSet(project).cases), disagreements, leftHoldout };
}

async function mergeSet(path: string, prefer: Branch | undefined): Promise<MergedSets> {
  const file = shownPath(path);
  const [base, ours = emptySet(), theirs = emptySet()] = ['the common base', 'our side', 'their side'].map(
    (name, index) => {
      const text = versionOf(path, index + 1);
      return text ? parseGolden(text, `${file} (${name})`) : undefined;
    },
  );
  const merged = await mergeSets({ base, ours, theirs }, prefer ?? 'ours');
  const { set, disagreements } = merged;
  if (disagreements.length > 0 && !prefer) {
    const listed = disagreements
      .slice(0, 20)
      .map(
        (each) =>
          `\n  ${clip(each.case, 50)}, ${clip(each.on, 50)}: ours ${clip(each.ours, 40)}, theirs ${clip(each.theirs, 40)}`,
      );
    throw new InputError(
      `the branches disagree on ${count(disagreements.length, 'label')}, so nothing was merged.${listed.join('')}\n` +
        'Add --prefer ours or --prefer theirs, and correct single labels afterwards.',
      { file },
    );
  }
  // Reading it back checks it, and puts its keys in their usual order.
  await replaceGolden(path, parseGolden(JSON.stringify(set), file));
  return merged;
}

/** A conflicted file as git keeps it: 1 is the common base, 2 ours and 3 theirs. */
function versionOf(path: string, stage: number): string | undefined {
  return git(path, 'cat-file', '--filters', `:${stage}:./${basename(path)}`);
}

function versionsDiffer(path: string): boolean {
  return Boolean(git(path, 'diff', '--cached', '--name-only', '--', basename(path)));
}

function git(path: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', args, {
    cwd: dirname(path),
    encoding: 'utf8',
    maxBuffer: LIMITS.fileBytes,
  });
  return status === 0 ? stdout : undefined;
}
