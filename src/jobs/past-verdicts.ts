import { existsSync } from 'node:fs';
import { type Case, type GoldenSet, holdoutCases } from '../cases/case.ts';
import { openStore, type Store } from '../engine/store/store.ts';
import { InputError } from '../errors.ts';
import { appendLedger, readLedger } from '../project/ledger.ts';
import type { EntryOf } from '../project/ledger-entries.ts';
import type { Project } from '../project/project.ts';
import { type Comparison, judgeEvidence } from '../score/comparison.ts';
import { type Evidence, labelsDigest } from '../score/evidence.ts';
import { doubtAbout } from '../tasks/select/audit/facet-findings.ts';
import { digest } from '../text/digest.ts';
import type { HoldoutAnswer } from '../verdict/judge.ts';
import { valuesOf } from '../verdict/measure.ts';
import type { Sides } from '../verdict/pairs.ts';
import { skippedCases } from './load-variant.ts';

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

/** A recorded verdict under today's labels, but for `doubt`: that reads every item's name, so see `doubtOf`. */
export function judgeAgain(
  project: Project,
  set: GoldenSet,
  { entry, evidence }: ReturnType<typeof pastVerdict>,
  cases: Map<string, Case>,
): Comparison {
  return {
    ...judgeEvidence(evidence, cases),
    id: entry.id,
    skipped: skippedCases(set),
    holdoutCases: holdoutCases(set).length,
    holdout: holdoutAnswer(project, entry),
  };
}

/**
 * Gives a function that stores a verdict's evidence, notes it in the ledger and returns its id.
 * The same `count` verdicts reached twice in a row are noted once.
 */
export function verdictRecorder({ ledgerPath }: Project, store: Store, cases: Case[], count: number) {
  const labels = labelsDigest(cases);
  const latest = readLedger(ledgerPath, 'verdict').slice(-count);
  return (evidence: Evidence, judged: ReturnType<typeof judgeEvidence>): string => {
    const evidenceId = digest(evidence);
    const id = digest([evidenceId, labels]).replace(/[-_]/g, '').slice(0, 10);
    store.records.put(evidenceId, evidence);
    if (latest.some((entry) => entry.id === id)) return id;
    const { verdict, reason, noHarm, plan, measures } = judged;
    const side = (which: keyof Sides<unknown>) => {
      const { name, source, fingerprint } = evidence[which];
      return Object.assign(
        { name, fingerprint, source, repeats: judged[which].repeats },
        valuesOf(judged[which], measures),
      );
    };
    appendLedger(ledgerPath, {
      type: 'verdict',
      ...{ id, verdict, reason, noHarm, baseline: side('baseline'), candidate: side('candidate') },
      ...{ cases: cases.length, plan, labels, replies: evidenceId },
    });
    return id;
  };
}

/** What the holdout last said about this pair of variants, if it was asked. `at` is when a past verdict was recorded. */
export function holdoutAnswer(
  { ledgerPath }: Project,
  { baseline, candidate, at }: Sides<{ fingerprint: string }> & { at?: string },
): HoldoutAnswer | undefined {
  const look = readLedger(ledgerPath, 'look').findLast(
    ({ command, variants: [a, b], changeable, at: taken }) =>
      command === 'confirm' &&
      (!changeable || (at !== undefined && at <= taken)) &&
      a?.fingerprint === baseline.fingerprint &&
      b?.fingerprint === candidate.fingerprint,
  );
  return look?.result as HoldoutAnswer | undefined;
}

/** A sentence on a worse case whose labels go against the other cases, if there is one. */
export function doubtOf(
  { changes, cause }: Pick<Comparison, 'changes' | 'cause'>,
  set: GoldenSet,
  { settings }: Project,
): string | undefined {
  if (cause) return undefined;
  const worse = Object.values(changes).flatMap((change) => (change.worse ? change.worseCases : []));
  return doubtAbout(set, settings.facets, worse);
}
