import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { basename } from 'node:path';
import { LIMITS } from '../limits.ts';
import type { Project } from './project.ts';

/** Changes with any commit, and with any edit to a tracked file but the set and the ledger. Constant outside git. */
export function gitState({ dir, setPath, ledgerPath }: Project): string {
  const git = (...args: string[]) =>
    spawnSync('git', args, { cwd: dir, maxBuffer: LIMITS.fileBytes }).stdout ?? '';
  const own = [setPath, ledgerPath].map((path) => `:(top,exclude,glob)**/${basename(path)}`);
  const commit = git('rev-parse', '--verify', '--quiet', 'HEAD');
  const edits = commit.length > 0 ? git('diff', '--no-ext-diff', 'HEAD', '--', ':(top)', ...own) : '';
  return hash('sha256', `${commit}${edits}`).slice(0, 12);
}
