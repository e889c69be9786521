import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Code } from '../calls/store/temporary-series.ts';
import { LIMITS } from '../limits.ts';
import { splitCommand } from '../models/own/split-command.ts';
import type { VariantSettings } from '../sources/variant/settings.ts';
import type { Project } from './project.ts';

/** Changes with any commit, and with any edit to a tracked file but the set and the ledger. Constant outside git. */
function gitState({ dir, setPath, ledgerPath }: Project): string {
  const git = (...args: string[]) =>
    spawnSync('git', args, { cwd: dir, maxBuffer: LIMITS.fileBytes }).stdout ?? '';
  const own = [setPath, ledgerPath].map((path) => `:(top,exclude,glob)**/${basename(path)}`);
  const commit = git('rev-parse', '--verify', '--quiet', 'HEAD');
  const edits = commit.length > 0 ? git('diff', '--no-ext-diff', 'HEAD', '--', ':(top)', ...own) : '';
  return hash('sha256', `${commit}${edits}`).slice(0, 12);
}

const MOST_FILES = 20_000;

/** What can be seen of the user's own systems. An address can serve anything, so it may always have changed. */
export function ownCode(project: Project, variants: VariantSettings[]): Code {
  const { dir, setPath, ledgerPath } = project;
  const named = variants.flatMap(
    ({ module, command }) =>
      module ?? (typeof command === 'string' ? splitCommand(command) : (command ?? [])),
  );
  return {
    state: () => gitState(project),
    changedSince(time) {
      if (time > Date.now() || variants.some(({ url }) => url)) return true;
      const paths = [dir, ...named.map((word) => resolve(dir, word))];
      for (const path of paths) {
        const stats = statSync(path, { throwIfNoEntry: false });
        if (stats?.isFile() && stats.ctimeMs > time + 1 && path !== setPath && path !== ledgerPath)
          return true;
        const names = stats?.isDirectory() ? readdirSync(path) : [];
        const own = names.filter(
          (name) => !['.git', '.mihenk', 'node_modules', '__pycache__', '.venv'].includes(name),
        );
        // A folder too large to look through may hide a change.
        if (paths.length + own.length > MOST_FILES) return true;
        paths.push(...own.map((name) => join(path, name)));
      }
      return false;
    },
  };
}
