import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Contents, contentsOf, takeOther, withOther } from '../../calls/store/bulk.ts';
import { withStore } from '../../calls/store/store.ts';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { openProject, type ProjectOptions } from '../../project/project.ts';
import { copyStoreFile, findStoreFile } from './store-file.ts';

export interface MergeStoresOptions extends ProjectOptions {
  /** Shards' stores or exports, or folders that hold a `replies.db`. They are only read. */
  files: string[];
}

export interface MergedFile {
  file: string;
  /** The replies that it holds. */
  replies: number;
  added: Contents;
  /** Slots that this store had filled with another reply, which stays. */
  differing: number;
}

export interface MergedStores {
  files: MergedFile[];
  /** The replies in the project's store now. */
  replies: number;
}

/**
 * Adds other stores' replies and records to the project's. Merging a file again changes nothing.
 *
 * @example
 * mergeStores({ files: ['shard-1/replies.db', 'shard-2/replies.db'] });
 */
export function mergeStores(options: MergeStoresOptions): MergedStores {
  if (options.files.length === 0) throw new InputError('Name at least one store to merge.');
  const { storePath } = openProject(options);
  const paths = options.files.map((file) => findStoreFile(resolve(file)));
  const scratch = mkdtempSync(join(tmpdir(), 'mihenk-merge-'));
  const copyOf = (index: number) => join(scratch, `${index}.db`);
  try {
    for (const [index, path] of paths.entries()) copyStoreFile(path, copyOf(index));
    return withStore(storePath, ({ database }) => {
      const files = paths.map((path, index) =>
        withOther(database, copyOf(index), (): MergedFile => {
          const before = contentsOf(database);
          const differing = takeOther(database);
          const after = contentsOf(database);
          const added = { replies: after.replies - before.replies, records: after.records - before.records };
          return { file: shownPath(path), replies: contentsOf(database, 'other').replies, added, differing };
        }),
      );
      return { files, replies: contentsOf(database).replies };
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
