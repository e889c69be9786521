import { type Outcome, outcomeOf, sameOutcome } from '../../diagnose/stakes.ts';
import { hasAssertions, openCases } from '../../golden/cases.ts';
import type { GoldenSet } from '../../golden/schema.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import type { ByKind } from '../../score/errors.ts';
import { type Assessment, assess } from '../../verdict/assess.ts';
import { type Evidence, relabelled } from '../../verdict/evidence.ts';
import { labelsDigest } from '../compare/record.ts';
import { fromStore, pastVerdict, pastVerdicts, type VerdictEntry } from '../past-verdicts.ts';
import { holdoutWord } from '../verdict-context.ts';
import { createFreshCosts, type FreshCost, type FreshCosts } from './fresh-cost.ts';

export interface HistoryOptions extends ProjectOptions {
  /** Only this verdict, with its full `assessment`. */
  id?: string;
}

/** A verdict as the ledger has it, and as it stands today. */
export interface PastVerdict extends Omit<VerdictEntry, 'format' | 'type' | 'replies'> {
  /** Whether its replies are in this store. Without them it cannot be scored again. */
  stored: boolean;
  /** Its labels are not today's. Null when that cannot be told without its replies. */
  labelsChanged: boolean | null;
  /** From the same replies under today's labels. Error counts are means per repeat. */
  today?: Outcome & { cases: number; baseline: ByKind<number>; candidate: ByKind<number> };
  /** Today's verdict is another. */
  changed: boolean;
  /** When its labels have changed: what `compare` would have to ask anew. */
  fresh?: FreshCost;
  /** What `holdout confirm` said of this pair, if it was asked. */
  holdout?: Assessment['holdout'];
  assessment?: Assessment;
}

export interface History {
  /** Oldest first. */
  verdicts: PastVerdict[];
}

/** Every recorded verdict, and what it would be under today's labels. It calls no model. */
export async function history(options: HistoryOptions = {}): Promise<History> {
  const project = openProject(options);
  const entries = options.id === undefined ? pastVerdicts(project) : [pastVerdict(project, options.id).entry];
  if (entries.length === 0) return { verdicts: [] };
  const set = readSet(project);
  const freshCosts = createFreshCosts(project, set);
  const verdicts: PastVerdict[] = [];
  for (const entry of entries) {
    const { assessment, ...past } = await rescore(project, set, entry, freshCosts);
    const holdout = holdoutWord(project, entry);
    verdicts.push({
      ...past,
      holdout,
      ...(options.id !== undefined && assessment && { assessment: { ...assessment, holdout } }),
    });
  }
  return { verdicts };
}

async function rescore(
  project: Project,
  set: GoldenSet,
  { format: _, type: __, replies, ...entry }: VerdictEntry,
  freshCosts: FreshCosts,
): Promise<PastVerdict> {
  const evidence = fromStore(project, (store) => store.records.get<Evidence>(replies));
  if (!evidence) {
    const open = openCases(set).filter(hasAssertions);
    const labelsChanged = open.length === entry.cases ? labelsDigest(open) !== entry.labels : null;
    return { ...entry, stored: false, labelsChanged, changed: false };
  }
  const cases = relabelled(evidence, set);
  const labelsChanged = labelsDigest(cases.values()) !== entry.labels;
  if (cases.size === 0) return { ...entry, stored: true, labelsChanged, changed: false };
  const assessment = assess(evidence, cases);
  const errors = ({ falseAccepts, misses }: ByKind<number>) => ({ falseAccepts, misses });
  return {
    ...entry,
    stored: true,
    labelsChanged,
    today: {
      ...outcomeOf(assessment),
      cases: cases.size,
      baseline: errors(assessment.baseline),
      candidate: errors(assessment.candidate),
    },
    changed: !sameOutcome(entry as Outcome, assessment),
    fresh: labelsChanged ? await freshCosts(evidence, cases) : undefined,
    assessment,
  };
}
