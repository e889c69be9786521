import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Contents, contentsOf, takeReplies, withOther } from '../../calls/store/bulk.ts';
import { type Store, withStore } from '../../calls/store/store.ts';
import type { ReplyKey } from '../../calls/stored-reply.ts';
import { caseId, holdoutCases } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { fromStore } from '../../project/past-verdicts.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { keysIn, type LedgerRecord, recordIds, withoutCases } from './ledger-records.ts';
import { EXPORT_ID, isExport } from './store-file.ts';

export interface ExportStoreOptions extends ProjectOptions {
  file: string;
}

export interface ExportedStore extends Contents {
  file: string;
  bytes: number;
  /** Verdicts and sweeps in the ledger whose replies are not in this store. */
  absent: number;
}

/**
 * Writes the replies, requests and records behind the ledger's verdicts and sweeps, and none of the holdout's.
 *
 * @example
 * const { replies } = exportStore({ file: 'replies.db' });
 */
export function exportStore(options: ExportStoreOptions): ExportedStore {
  const project = openProject(options);
  const path = resolve(options.file);
  const file = shownPath(path);
  if (dirname(path) === dirname(project.storePath) || (existsSync(path) && !isExport(path))) {
    throw new InputError(
      'an export replaces only an earlier export. Choose another name, such as replies.db.',
      { file },
    );
  }
  const ids = recordIds(project);
  if (ids.length === 0) {
    throw new InputError(
      'The ledger has no verdict or sweep, so there is nothing to export. Run `mihenk compare` first.',
    );
  }
  const held = new Set(holdoutCases(readSet(project)).map(caseId));

  mkdirSync(dirname(path), { recursive: true });
  const scratch = mkdtempSync(join(dirname(path), '.mihenk-export-'));
  try {
    const draft = join(scratch, 'replies.db');
    const contents = withStore(draft, (target) => {
      fromStore(project, (source) => {
        const keys = copyRecords(source, target, ids, held);
        if (keys.length > 0)
          withOther(target.database, source.path, () => takeReplies(target.database, keys));
      });
      target.database.exec(`PRAGMA application_id = ${EXPORT_ID}`);
      return contentsOf(target.database);
    });
    if (contents.records === 0) {
      throw new InputError(
        'The replies behind the ledger are not in this store. Export them where they were fetched.',
      );
    }
    renameSync(draft, path);
    return { file, ...contents, bytes: statSync(path).size, absent: ids.length - contents.records };
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A case may have been moved to the holdout by hand since it was measured. */
function copyRecords(source: Store, target: Store, ids: string[], held: Set<string>): ReplyKey[] {
  const keys = new Map<string, ReplyKey>();
  for (const id of ids) {
    const record = source.records.get<LedgerRecord>(id);
    if (!record) continue;
    const open = withoutCases(record, held);
    target.records.put(id, open);
    for (const key of keysIn(open)) keys.set(key.join(), key);
  }
  return [...keys.values()];
}
