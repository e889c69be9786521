import { existsSync } from 'node:fs';
import { openStoreToRead, type Store } from '../calls/store/store.ts';
import { type Case, casesById, type GoldenSet, holdoutCases, openCases } from '../cases/case.ts';
import { type Comparison, type ComparisonContext, judgeEvidence } from '../core/comparison.ts';
import { basisOf, type Evidence, labelsDigest, relabelled } from '../core/evidence.ts';
import { InputError } from '../errors.ts';
import { comparable, TASKS } from '../tasks/index.ts';
import { digest } from '../text/digest.ts';
import type { HoldoutAnswer } from '../verdict/judge.ts';
import { valuesOf } from '../verdict/measure.ts';
import { bySide, SIDES } from '../verdict/pairs.ts';
import { RULE } from '../verdict/plan.ts';
import { appendLedger, readLedger } from './ledger.ts';
import type { EntryOf } from './ledger-entries.ts';
import { skippedCases } from './load-variant.ts';
import { type Project, setForVerdict } from './project.ts';
import { readEvidence } from './stored-evidence.ts';

export type VerdictEntry = EntryOf<'verdict'>;

/** The recorded verdicts, oldest first. One that was reached again stands at its latest place. */
export function pastVerdicts({ ledgerPath }: Project): VerdictEntry[] {
  const entries = readLedger(ledgerPath, 'verdict');
  const last = new Map(entries.map((entry) => [entry.id, entry]));
  return entries.filter((entry) => last.get(entry.id) === entry);
}

/** Undefined where there is no store, as in a fresh clone. */
export function storeToRead({ storePath }: Project): Store | undefined {
  return existsSync(storePath) ? openStoreToRead(storePath) : undefined;
}

export function fromStore<T>(project: Project, read: (store: Store) => T): T | undefined {
  const store = storeToRead(project);
  try {
    return store && read(store);
  } finally {
    store?.close();
  }
}

export interface StoredVerdict {
  entry: VerdictEntry;
  evidence: Evidence;
}

/** A recorded verdict with its evidence: the latest, unless an id is given. */
export function pastVerdict(project: Project, id?: string): StoredVerdict {
  const entry = pastVerdicts(project).findLast((each) => id === undefined || each.id === id);
  if (!entry) {
    throw new InputError(
      id === undefined
        ? 'There is no verdict yet. Get one with `mihenk compare BASELINE CANDIDATE`.'
        : `No verdict has the id "${id}". \`mihenk history\` lists them.`,
    );
  }
  const evidence = fromStore(project, (store) => readEvidence(store, entry.replies));
  if (evidence) return { entry, evidence };
  throw new InputError(
    `The replies behind ${entry.candidate.name} against ${entry.baseline.name} are not in this store. ` +
      'Whoever ran it can hand them over with `mihenk store export`, for `mihenk store merge`.',
  );
}

/** A recorded verdict under today's labels and rule, but for `doubt`: that reads every item's name, so see `doubtOf`. */
export function judgeAgain(
  project: Project,
  set: GoldenSet,
  { entry, evidence }: StoredVerdict,
  cases: Map<string, Case>,
): Comparison {
  return { ...judgeEvidence(evidence, cases), ...contextOf(project, set, entry) };
}

/** The evidence's cases with today's labels, clusters and slices. */
export function casesToday(project: Project, set: GoldenSet, evidence: Evidence): Map<string, Case> {
  return relabelled(evidence, setForVerdict(project, set));
}

export function contextOf(project: Project, set: GoldenSet, entry: VerdictEntry): ComparisonContext {
  const before = readLedger(project.ledgerPath, 'verdict').findLast(
    (other) =>
      other.order <= entry.order &&
      other.labels !== entry.labels &&
      other.cases === entry.cases &&
      other.rule === entry.rule &&
      (['question', 'saving', 'exchangeRate'] as const).every((key) => other.plan[key] === entry.plan[key]) &&
      SIDES.every((side) => other[side].fingerprint === entry[side].fingerprint),
  );
  return {
    id: entry.id,
    skipped: skippedCases(set, comparable(openCases(set))),
    holdoutCases: holdoutCases(set).length,
    holdout: holdoutAnswer(project, set, entry),
    // To answer a review is not to change labels.
    earlierVerdict:
      before?.verdict === entry.verdict || before?.needsLabels || before?.reason === 'review-open'
        ? undefined
        : before?.verdict,
  };
}

/**
 * Stores each verdict's evidence and notes it in the ledger, unless the same verdicts are the latest there.
 * `lead` goes last, since reports and the page open on the latest.
 */
export function recordVerdicts(
  { ledgerPath }: Project,
  store: Store,
  set: GoldenSet,
  cases: Map<string, Case>,
  gathered: Evidence[],
  judged: ReturnType<typeof judgeEvidence>[],
  lead: number,
): VerdictEntry[] {
  const basis = basisOf(set);
  const entries = gathered.map((evidence, index) => {
    const result = judged[index] as (typeof judged)[number];
    const labels = labelsDigest(evidence.cases.flatMap(({ id }) => cases.get(id) ?? []));
    const evidenceId = digest(evidence);
    store.records.put(evidenceId, evidence);
    const { verdict, reason, noHarm, gate, plan, measures, differencesOnly, needsLabels } = result;
    const sides = bySide((side) => {
      const { name, source, fingerprint, gist } = evidence[side];
      return Object.assign(
        { name, fingerprint, gist, source, repeats: result[side].repeats },
        valuesOf(result[side], measures),
      );
    });
    // Clusters and slices can change the answer too.
    const id = digest([evidenceId, labels, RULE, verdict, reason]).replace(/[-_]/g, '').slice(0, 10);
    const details = { cases: evidence.cases.length, plan, labels, basis, replies: evidenceId, rule: RULE };
    return {
      type: 'verdict' as const,
      id,
      verdict,
      reason,
      noHarm,
      gate,
      differencesOnly,
      needsLabels,
      ...sides,
      ...details,
    };
  });
  const ids = entries.map(({ id }) => id);
  const inOrder = [...entries.toSpliced(lead, 1), ...entries.slice(lead, lead + 1)];
  const latest = readLedger(ledgerPath, 'verdict').slice(-entries.length);
  if (inOrder.some(({ id }, index) => id !== latest[index]?.id)) {
    for (const entry of inOrder)
      appendLedger(ledgerPath, { ...entry, among: ids.length > 1 ? ids : undefined });
  }
  const recorded = readLedger(ledgerPath, 'verdict');
  return ids.map((id) => recorded.findLast((entry) => entry.id === id) as VerdictEntry);
}

/**
 * What the holdout last said that bears on a verdict. A confirmation is for the very variants and labels that it saw.
 * A contradiction also stands when either side is edited, until a look at the edit says otherwise.
 */
export function holdoutAnswer(
  { ledgerPath }: Project,
  set: GoldenSet,
  { baseline, candidate, order }: VerdictEntry,
): HoldoutAnswer | undefined {
  type Seen = { name: string; fingerprint: string; gist?: string };
  const isAlike = (a: Seen, b: Seen) =>
    a.fingerprint === b.fingerprint || (a.gist !== undefined && a.gist === b.gist);
  if (baseline.fingerprint === candidate.fingerprint) return undefined;
  const looks = readLedger(ledgerPath, 'look').filter(({ command, variants: [a, b] }) => {
    if (command !== 'confirm' || !a || !b) return false;
    if (isAlike(a, baseline)) return isAlike(b, candidate) || b.name === candidate.name;
    return a.name === baseline.name && isAlike(b, candidate);
  });
  const own = looks.findLast(
    ({ variants: [a, b] }) => a && isAlike(a, baseline) && b?.fingerprint === candidate.fingerprint,
  );
  const look = own ?? looks.at(-1);
  if (look?.result === 'contradicted') return look.result;
  // Code that can change unseen may no longer be what the look saw.
  const saw =
    own && own.variants[0]?.fingerprint === baseline.fingerprint && (!own.changeable || order <= own.order);
  if (!saw) return undefined;
  const byId = casesById(set.cases);
  const labels = labelsDigest(own.cases.flatMap((id) => byId.get(id) ?? []));
  return (own.labels ?? labels) === labels ? (own.result as HoldoutAnswer) : undefined;
}

/** A sentence on a worse case whose labels go against the other cases, if there is one. */
export function doubtOf(
  { changes, cause }: Pick<Comparison, 'changes' | 'cause'>,
  set: GoldenSet,
  { settings }: Project,
): string | undefined {
  if (cause) return undefined;
  const worse = Object.values(changes).flatMap((change) => (change.worse ? change.worseCases : []));
  return TASKS.flatMap((task) => task.doubtAbout?.(set, settings.facets, worse) ?? [])[0];
}
