import { existsSync } from 'node:fs';
import { openStoreToRead, type Store } from '../calls/store/store.ts';
import { type Case, type GoldenSet, holdoutCases, openCases } from '../cases/case.ts';
import type { Judged } from '../core/comparison.ts';
import { type Comparison, type ComparisonContext, judgeEvidence } from '../core/comparison.ts';
import { basisOf, type Evidence, labelsDigest, relabelled } from '../core/evidence.ts';
import { InputError } from '../errors.ts';
import { comparable, TASKS } from '../tasks/index.ts';
import { shortDigest } from '../text/digest.ts';
import { meets } from '../verdict/decide.ts';
import { valuesOf } from '../verdict/measure.ts';
import { type Outcome, outcomeOf } from '../verdict/outcome.ts';
import { bySide, SIDES } from '../verdict/pairs.ts';
import { RULE } from '../verdict/plan.ts';
import { holdoutAnswer } from './holdout-answer.ts';
import { appendLedger, readLedger } from './ledger.ts';
import type { EntryOf } from './ledger-entries.ts';
import { skippedCases } from './load-variant.ts';
import { type Project, setForVerdict } from './project.ts';
import { readEvidence, saveEvidence } from './stored-evidence.ts';
import { storedPlan } from './stored-plan.ts';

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

/** A recorded verdict under today's labels and rule, and with what the holdout has said since. */
export function judgeAgain(
  project: Project,
  set: GoldenSet,
  { entry, evidence }: StoredVerdict,
  cases = casesToday(project, set, evidence),
): Judged {
  return judgeEvidence(evidence, cases, holdoutAnswer(project, set, entry));
}

/** A verdict as it was recorded. */
export function recordedOutcome(entry: Omit<VerdictEntry, 'format' | 'type' | 'replies' | 'order'>): Outcome {
  return outcomeOf({ ...entry, met: meets(entry.plan, entry) });
}

/** The evidence's cases with today's labels, clusters and slices. */
export function casesToday(project: Project, set: GoldenSet, evidence: Evidence): Map<string, Case> {
  return relabelled(evidence, setForVerdict(project, set));
}

/** All but `doubt`, which reads every item's name: see `doubtOf`. */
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
  // Neither answering a review nor asking the holdout is a change of labels.
  const hasOtherCause =
    before?.needsLabels ||
    before?.reason === 'review-open' ||
    [before?.reason, entry.reason].includes('holdout-contradicted');
  return {
    id: entry.id,
    skipped: skippedCases(set, comparable(openCases(set))),
    holdoutCases: holdoutCases(set).length,
    earlierVerdict: before?.verdict === entry.verdict || hasOtherCause ? undefined : before?.verdict,
  };
}

/**
 * Stores each verdict's evidence and notes it in the ledger, unless the same verdicts are the latest there.
 * The one at `lead` goes last, since other commands go on from the latest.
 */
export function recordVerdicts(
  { ledgerPath }: Project,
  store: Store,
  set: GoldenSet,
  judged: Judged[],
  lead: number,
): VerdictEntry[] {
  const basis = basisOf(set);
  const entries = judged.map(({ comparison, evidence, cases }) => {
    const labels = labelsDigest(evidence.cases.flatMap(({ id }) => cases.get(id) ?? []));
    const evidenceId = saveEvidence(store, evidence);
    const { verdict, reason, noHarm, gate, plan, measures, differencesOnly, needsLabels } = comparison;
    const sides = bySide((side) => {
      const { name, source, fingerprint, gist } = evidence[side];
      return Object.assign(
        { name, fingerprint, gist, source, repeats: comparison[side].repeats },
        valuesOf(comparison[side], measures),
      );
    });
    return {
      type: 'verdict' as const,
      // Clusters, slices and the holdout can change the answer too.
      id: shortDigest([evidenceId, labels, RULE, verdict, reason]),
      verdict,
      reason,
      noHarm,
      gate,
      differencesOnly,
      needsLabels,
      ...sides,
      cases: evidence.cases.length,
      plan: storedPlan(plan),
      labels,
      basis,
      replies: evidenceId,
      rule: RULE,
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
