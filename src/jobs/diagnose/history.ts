import { type GoldenSet, openCases } from '../../cases/case.ts';
import { type Outcome, outcomeOf, sameOutcome } from '../../diagnose/stakes.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { type Comparison, judgeEvidence } from '../../score/comparison.ts';
import { type Evidence, labelsDigest } from '../../score/evidence.ts';
import { hasAssertions, measuresOf } from '../../tasks/index.ts';
import type { HoldoutAnswer } from '../../verdict/judge.ts';
import { type Measure, type Values, valuesOf } from '../../verdict/measure.ts';
import { RULE } from '../../verdict/plan.ts';
import {
  casesToday,
  contextOf,
  holdoutAnswer,
  pastVerdict,
  pastVerdicts,
  storeToRead,
  type VerdictEntry,
} from '../past-verdicts.ts';
import { createFreshCosts, type FreshCost, type FreshCosts } from './fresh-cost.ts';

export interface HistoryOptions extends ProjectOptions {
  /** Only this verdict, with its full `assessment`. */
  id?: string;
}

/** A verdict as the ledger has it, and as it stands today. */
export interface PastVerdict extends Omit<VerdictEntry, 'format' | 'type' | 'replies' | 'order'> {
  /** Whether its replies are in this store. Without them it cannot be scored again. */
  stored: boolean;
  /** Its labels are not today's. Null when that cannot be told without its replies. */
  labelsChanged: boolean | null;
  /** From the same replies under today's labels. Error counts are means per repeat. */
  today?: Outcome & { cases: number; baseline: Values; candidate: Values };
  /** It was decided by an earlier rule than today's. */
  ruleChanged: boolean;
  /** Today's verdict is another. */
  changed: boolean;
  /** When its labels have changed: what `compare` would have to ask anew. */
  fresh?: FreshCost;
  /** What `holdout confirm` said of this pair, if it was asked. */
  holdout?: HoldoutAnswer;
  assessment?: Comparison;
}

export interface History {
  /** What the totals of each side are. */
  measures: Measure[];
  /** Oldest first. */
  verdicts: PastVerdict[];
}

/**
 * Every recorded verdict, and what it would be under today's labels. It calls no model.
 *
 * @example
 * const overturned = (await history()).verdicts.filter(({ changed }) => changed);
 */
export async function history(options: HistoryOptions = {}): Promise<History> {
  const project = openProject(options);
  const entries = options.id === undefined ? pastVerdicts(project) : [pastVerdict(project, options.id).entry];
  if (entries.length === 0) return { measures: [], verdicts: [] };
  const set = readSet(project);
  const store = storeToRead(project);
  const freshCosts = createFreshCosts(project, set, store);
  const verdicts: PastVerdict[] = [];
  try {
    for (const entry of entries) {
      const [past, judged] = await rescore(
        project,
        set,
        entry,
        store?.records.get<Evidence>(entry.replies),
        freshCosts,
      );
      const assessment = options.id !== undefined &&
        judged && { ...judged, ...contextOf(project, set, entry) };
      verdicts.push({
        ...past,
        holdout: holdoutAnswer(project, set, entry),
        ...(assessment && { assessment }),
      });
    }
  } finally {
    store?.close();
  }
  return { measures: measuresOf(set.cases), verdicts };
}

async function rescore(
  project: Project,
  set: GoldenSet,
  line: VerdictEntry,
  evidence: Evidence | undefined,
  freshCosts: FreshCosts,
): Promise<[PastVerdict, ReturnType<typeof judgeEvidence>?]> {
  const { format: _format, type: _type, order: _order, replies: _replies, ...recorded } = line;
  const entry = { ...recorded, ruleChanged: line.rule !== RULE };

  if (!evidence) {
    const open = openCases(set).filter(hasAssertions);
    const labelsChanged = open.length === entry.cases ? labelsDigest(open) !== entry.labels : null;
    return [{ ...entry, stored: false, labelsChanged, changed: false }];
  }
  const cases = casesToday(project, set, evidence);
  const labelsChanged = labelsDigest(cases.values()) !== entry.labels;
  if (cases.size === 0) return [{ ...entry, stored: true, labelsChanged, changed: false }];
  const assessment = judgeEvidence(evidence, cases);
  const past = {
    ...entry,
    stored: true,
    labelsChanged,
    today: {
      ...outcomeOf(assessment),
      cases: cases.size,
      baseline: valuesOf(assessment.baseline, assessment.measures),
      candidate: valuesOf(assessment.candidate, assessment.measures),
    },
    changed: !sameOutcome(entry as Outcome, assessment),
    fresh: labelsChanged ? await freshCosts(evidence, cases) : undefined,
  };
  return [past, assessment];
}
