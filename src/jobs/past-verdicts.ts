import { existsSync } from 'node:fs';
import { InputError } from '../errors.ts';
import { readLedger } from '../project/ledger.ts';
import type { EntryOf } from '../project/ledger-entries.ts';
import type { Project } from '../project/project.ts';
import { openStore, type Store } from '../run/store.ts';
import type { Evidence } from '../verdict/evidence.ts';

export type VerdictEntry = EntryOf<'verdict'>;

/** The recorded verdicts, oldest first. One that was reached again stands at its latest place. */
export function pastVerdicts({ ledgerPath }: Project): VerdictEntry[] {
  const entries = readLedger(ledgerPath, 'verdict');
  const last = new Map(entries.map((entry) => [entry.id, entry]));
  return entries.filter((entry) => last.get(entry.id) === entry);
}

/** Reads from the store, or gives undefined where there is none, as in a fresh clone. */
export function fromStore<T>({ storePath }: Project, read: (store: Store) => T): T | undefined {
  if (!existsSync(storePath)) return undefined;
  const store = openStore(storePath);
  try {
    return read(store);
  } finally {
    store.close();
  }
}

/** A recorded verdict with its evidence: the latest, unless an id is given. */
export function pastVerdict(project: Project, id?: string): { entry: VerdictEntry; evidence: Evidence } {
  const entry = pastVerdicts(project).findLast((each) => id === undefined || each.id === id);
  if (!entry) {
    throw new InputError(
      id === undefined
        ? 'There is no verdict yet. Get one with `mihenk compare BASELINE CANDIDATE`.'
        : `No verdict has the id "${id}". \`mihenk history\` lists them.`,
    );
  }
  const evidence = fromStore(project, (store) => store.records.get<Evidence>(entry.replies));
  if (evidence) return { entry, evidence };
  throw new InputError(
    `The replies behind ${entry.candidate.name} against ${entry.baseline.name} are not in this store. ` +
      'Whoever ran it can hand them over with `mihenk store export`, for `mihenk store merge`.',
  );
}
