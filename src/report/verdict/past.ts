import type { GoldenSet } from '../../cases/case.ts';
import type { ComparisonInContext, Judged } from '../../core/comparison.ts';
import { labelsDigest } from '../../core/evidence.ts';
import { type Concluded, overallOf } from '../../core/overall.ts';
import { InputError } from '../../errors.ts';
import { editedSince } from '../../project/load-variant.ts';
import {
  casesToday,
  contextOf,
  doubtOf,
  fromStore,
  judgeAgain,
  pastVerdicts,
  recordedOutcome,
  type StoredVerdict,
  type VerdictEntry,
} from '../../project/past-verdicts.ts';
import type { Project } from '../../project/project.ts';
import { readEvidence } from '../../project/stored-evidence.ts';
import { RULE } from '../../verdict/plan.ts';
import { type OpenedVerdict, openVerdict } from './opened.ts';
import { type Recorded, type VerdictView, verdictView } from './view.ts';

/** A recorded verdict under today's labels. */
export interface OpenedPastVerdict extends OpenedVerdict {
  /** With its `doubt`, and a warning of edited variants. Those are slow to find, so the page asks for them afterwards. */
  inFull(): Promise<VerdictView>;
}

/** The verdicts of one recorded command, judged again. */
export interface PastCommand {
  ids: string[];
  /** The one that answers the command today, which may not be the one that did. */
  lead: string;
  open(id: string): OpenedPastVerdict;
}

/** Judges a recorded verdict again, with the other candidates of its command. It calls no model. */
export function reopenCommand(project: Project, set: GoldenSet, past: StoredVerdict): PastCommand {
  const recorded = pastVerdicts(project);
  const stored = (past.entry.among ?? [past.entry.id]).flatMap((id) => {
    const entry = id === past.entry.id ? past.entry : recorded.find((each) => each.id === id);
    const evidence =
      entry === past.entry
        ? past.evidence
        : entry && fromStore(project, (store) => readEvidence(store, entry.replies));
    const cases = evidence && casesToday(project, set, evidence);
    return entry && evidence && cases?.size
      ? { entry, judged: judgeAgain(project, set, { entry, evidence }, cases) }
      : [];
  });
  const ids = stored.map(({ entry }) => entry.id);
  if (!ids.includes(past.entry.id))
    throw new InputError(
      'None of the cases of this verdict is still labelled and open, so it cannot be scored again.',
    );

  const judged = stored.map((each) => each.judged);
  const comparisons = stored.map((each) => ({
    ...each.judged.comparison,
    ...contextOf(project, set, each.entry),
  }));
  const concluded: Concluded = { judged, comparisons, overall: overallOf(judged) };
  return {
    ids,
    lead: ids[concluded.overall.lead] as string,
    open(id) {
      const index = ids.indexOf(id);
      const { entry, judged: own } = stored[index] as (typeof stored)[number];
      const comparison = comparisons[index] as ComparisonInContext;
      const asRecorded = recordOf(entry, own);
      return {
        ...openVerdict(concluded, index, asRecorded),
        async inFull() {
          const outdated = (await editedSince(project, set, entry)).map(
            (name) =>
              `${name} has been edited since this comparison, which says nothing of it as it is now. Compare again.`,
          );
          const warnings = [...outdated, ...comparison.warnings];
          return verdictView(
            { ...comparison, warnings, doubt: doubtOf(comparison, set, project) },
            asRecorded,
          );
        },
      };
    },
  };
}

function recordOf(entry: VerdictEntry, { cases }: Judged): Recorded & { at: string } {
  return {
    ...recordedOutcome(entry),
    plan: entry.plan,
    at: entry.at,
    labelsChanged: labelsDigest(cases.values()) !== entry.labels,
    ruleChanged: entry.rule !== RULE,
  };
}
