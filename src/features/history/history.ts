import type { ComparisonInContext } from '../../core/comparison.ts';
import { holdoutAnswer } from '../../project/holdout-answer.ts';
import {
  contextOf,
  judgeAgain,
  pastVerdict,
  pastVerdicts,
  recordedOutcome,
  storeToRead,
  type VerdictEntry,
} from '../../project/past-verdicts.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { measuresOf } from '../../tasks/index.ts';
import type { Measure } from '../../verdict/measure.ts';
import { sameOutcome } from '../../verdict/outcome.ts';
import { RULE } from '../../verdict/plan.ts';
import type { HoldoutAnswer } from '../../verdict/verdict.ts';
import { type Rescored, rescoreAll } from './rescore.ts';

export interface HistoryOptions extends ProjectOptions {
  /** Only this verdict, with its full `assessment`. */
  id?: string;
}

/** A verdict as the ledger has it, and as it stands today. */
export interface PastVerdict
  extends Omit<VerdictEntry, 'format' | 'type' | 'replies' | 'order' | 'basis'>,
    Rescored {
  /** As it was recorded. */
  met: boolean;
  /** It was decided by an earlier rule than today's. */
  ruleChanged: boolean;
  /** Today's verdict is another. */
  changed: boolean;
  /** What `holdout confirm` said of this pair, if it was asked. */
  holdout?: HoldoutAnswer;
  assessment?: ComparisonInContext;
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
  try {
    const rescored = await rescoreAll(project, set, store, entries);
    const verdicts: PastVerdict[] = [];
    for (const [index, entry] of entries.entries()) {
      const {
        format: _format,
        type: _type,
        order: _order,
        basis: _basis,
        replies: _replies,
        ...recorded
      } = entry;
      const now = rescored[index] as Rescored;
      const then = recordedOutcome(entry);
      const changed = now.today !== undefined && !sameOutcome(then, now.today);
      verdicts.push({
        ...recorded,
        ruleChanged: entry.rule !== RULE,
        met: then.met,
        ...now,
        changed,
        holdout: holdoutAnswer(project, set, entry),
      });
    }
    if (options.id !== undefined && verdicts[0]?.today) {
      const past = pastVerdict(project, options.id);
      verdicts[0].assessment = {
        ...judgeAgain(project, set, past).comparison,
        ...contextOf(project, set, past.entry),
      };
    }
    return { measures: measuresOf(set.cases), verdicts };
  } finally {
    store?.close();
  }
}
