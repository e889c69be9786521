import { existsSync, statSync } from 'node:fs';
import { forgetExpired, pendingBatches } from '../../calls/batch/pending.ts';
import type { SentRequest } from '../../calls/call.ts';
import { isBusy } from '../../calls/claims.ts';
import { type Contents, contentsOf, deleteRest } from '../../calls/store/bulk.ts';
import { selectOne } from '../../calls/store/database.ts';
import { type Store, withStore } from '../../calls/store/store.ts';
import { TEMPORARY, unfinishedSeries } from '../../calls/store/temporary-series.ts';
import { IncompleteError } from '../../errors.ts';
import { variantFrom } from '../../project/load-variant.ts';
import { fromStore } from '../../project/past-verdicts.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { variantFiles } from '../../project/variants.ts';
import { keysIn, type LedgerRecord, recordIds } from './ledger-records.ts';

export interface PruneStoreOptions extends ProjectOptions {
  /** Also delete the replies that today's variants and graders would still use. Default false. */
  ledgerOnly?: boolean;
  /** Only count. */
  dryRun?: boolean;
}

export interface PrunedStore {
  dryRun: boolean;
  removed: Contents;
  kept: Contents;
  pendingBatches: number;
  /** The store's size; the same twice in a dry run. */
  bytes: { before: number; after: number };
}

/**
 * Deletes the replies that neither the ledger nor today's variants refer to, and shrinks the file.
 *
 * @example
 * const { removed } = await pruneStore({ dryRun: true });
 */
export async function pruneStore(options: PruneStoreOptions = {}): Promise<PrunedStore> {
  const { ledgerOnly = false, dryRun = false } = options;
  const project = openProject(options);
  const { storePath } = project;
  const none = { replies: 0, records: 0 };
  if (!existsSync(storePath)) {
    return { dryRun, removed: none, kept: none, pendingBatches: 0, bytes: { before: 0, after: 0 } };
  }
  const before = sizeOf(storePath);
  const inUse = ledgerOnly ? [] : await todaysRequests(project);

  const counts = withStore(storePath, (store) => {
    const result = store.atomically(() => {
      if (isBusy(store) && !dryRun) {
        throw new IncompleteError(
          'Another command is fetching replies in this project. Prune when it has ended.',
        );
      }
      if (!dryRun) forgetExpired(store);
      const all = contentsOf(store.database);
      const removed = deleteRest(store.database, toKeep(project, store, inUse, ledgerOnly), dryRun);
      const kept = { replies: all.replies - removed.replies, records: all.records - removed.records };
      return { removed, kept, pendingBatches: pendingBatches(store).length };
    });
    if (!dryRun) store.database.exec('VACUUM');
    return result;
  });
  return { dryRun, ...counts, bytes: { before, after: dryRun ? before : sizeOf(storePath) } };
}

function toKeep(project: Project, store: Store, inUse: string[], ledgerOnly: boolean) {
  const records = recordIds(project);
  const keys = records.flatMap((id) => {
    const record = store.records.get<LedgerRecord>(id);
    return record ? keysIn(record) : [];
  });
  // A grader's requests follow from replies, not from a variant, so all of them count as in use.
  const known = new Set(inUse);
  const caseless = (ledgerOnly ? [] : store.requests.ids()).filter(
    (id) => !known.has(id) && store.requests.get<SentRequest>(id)?.caseless,
  );
  return {
    keys,
    records,
    requests: [...inUse, ...caseless],
    temporary: TEMPORARY,
    series: unfinishedSeries(store),
  };
}

/** The digests of all that today's variants would ask, with their policies and without. */
async function todaysRequests(project: Project): Promise<string[]> {
  const set = readSet(project);
  const sql = 'SELECT json_group_array(DISTINCT repeat) FROM replies';
  const stored: number[] = JSON.parse(fromStore(project, ({ database }) => selectOne(database, sql)) ?? '[]');
  const requests = new Set<string>();
  for (const name of Object.keys(project.settings.variants)) {
    const files = variantFiles(project, name);
    if (files.settings.decisions) continue;
    const variant = await variantFrom(project, set, files);
    for (const policies of new Set([variant.hints, undefined])) {
      for (const repeat of files.settings.shuffle ? stored : [0]) {
        for (const testCase of set.cases) {
          // A variant keeps what it has rendered, which here would be every prompt; a copy starts empty.
          for (const { request } of variant.withHints(policies).calls(testCase, repeat))
            requests.add(request);
        }
      }
    }
  }
  return [...requests];
}

function sizeOf(path: string): number {
  return statSync(path).size + (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0);
}
