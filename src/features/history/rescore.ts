import { ifWritable } from '../../calls/store/database.ts';
import type { Store } from '../../calls/store/store.ts';
import { type GoldenSet, openCases } from '../../cases/case.ts';
import { hasDifferencesOnly } from '../../core/comparison.ts';
import { basisOf, type Evidence, labelsDigest, scoreStages } from '../../core/evidence.ts';
import { holdoutAnswer } from '../../project/holdout-answer.ts';
import { casesToday, recordedOutcome, type VerdictEntry } from '../../project/past-verdicts.ts';
import { type Project, setForVerdict } from '../../project/project.ts';
import { readEvidence } from '../../project/stored-evidence.ts';
import { hasAssertions, measuresOf } from '../../tasks/index.ts';
import { nextNeed } from '../../verdict/assess.ts';
import { judge } from '../../verdict/judge.ts';
import { byMeasure, type Values, valuesOf } from '../../verdict/measure.ts';
import { type Outcome, outcomeOf } from '../../verdict/outcome.ts';
import { asTotals, bySide, currentPairs, extentOf, type Need, totalErrors } from '../../verdict/pairs.ts';
import { RULE } from '../../verdict/plan.ts';
import type { HoldoutAnswer } from '../../verdict/verdict.ts';
import { createFreshCosts, type FreshCost } from './fresh-cost.ts';

/** A past verdict under today's labels. */
export interface Rescored {
  /** Whether its replies are in this store. Without them it cannot be scored again. */
  stored: boolean;
  /** Its labels are not today's. Null when that cannot be told without its replies. */
  labelsChanged: boolean | null;
  /** From the same replies under today's labels. Error counts are means per repeat. */
  today?: Outcome & { cases: number; baseline: Values; candidate: Values };
  /** When its labels have changed: what `compare` would have to ask anew. */
  fresh?: FreshCost;
}

/** Scoring thousands of verdicts takes many seconds, so the results wait in the store until the set changes. */
type Kept = Record<string, Pick<Rescored, 'labelsChanged' | 'today'> & { need?: Need }>;

const KEPT_ID = 'history';

/** How each verdict stands today. Only one whose set or rule has changed is scored again. */
export async function rescoreAll(
  project: Project,
  set: GoldenSet,
  store: Store | undefined,
  entries: VerdictEntry[],
): Promise<Rescored[]> {
  const evidenceOf = ({ replies }: VerdictEntry) => readEvidence(store as Store, replies) as Evidence;
  const freshCosts = createFreshCosts(project, set, store);
  const stored = new Set(store?.records.ids());
  const open = openCases(set).filter(hasAssertions);
  const [basis, labels, measures] = [
    basisOf(setForVerdict(project, set)),
    labelsDigest(open),
    measuresOf(open),
  ];
  const rescore = (entry: VerdictEntry, holdout: HoldoutAnswer | undefined): Kept[string] => {
    const evidence = evidenceOf(entry);
    const cases = casesToday(project, set, evidence);
    const labelsChanged = labelsDigest(cases.values()) !== entry.labels;
    if (cases.size === 0) return { labelsChanged };
    const scored = scoreStages(evidence.stages, cases);
    const pairs = currentPairs(scored);
    const own = measuresOf(cases.values());
    const totals = bySide((side) =>
      asTotals(
        byMeasure(own, (name) => totalErrors(pairs, side, name)),
        own,
        extentOf(pairs, own),
      ),
    );
    const verdict = judge(evidence.plan, scored, {
      holdout,
      differencesOnly: hasDifferencesOnly([...cases.values()]),
    });
    const today = { ...outcomeOf(verdict), cases: cases.size, ...totals };
    return { labelsChanged, today, need: labelsChanged ? nextNeed(evidence.plan, scored) : undefined };
  };
  const earlier = store?.unfinished.get<{ state: string; kept: Kept }>(KEPT_ID);
  const state = `rule ${RULE}, set ${basis}`;
  const kept = earlier?.state === state ? earlier.kept : {};
  const rescored: Rescored[] = [];
  for (const entry of entries) {
    const holdout = holdoutAnswer(project, set, entry);
    const holdoutMayTurnIt = holdout === 'contradicted' || entry.reason === 'holdout-contradicted';
    if (!stored.has(entry.replies)) {
      const labelsChanged =
        entry.basis === basis ? false : open.length === entry.cases ? labels !== entry.labels : null;
      rescored.push({ stored: false, labelsChanged });
    } else if (entry.basis === basis && entry.rule === RULE && !holdoutMayTurnIt) {
      const today = {
        ...recordedOutcome(entry),
        cases: entry.cases,
        ...bySide((side) => valuesOf(entry[side], measures)),
      };
      rescored.push({ stored: true, labelsChanged: false, today });
    } else {
      const key = `${entry.replies} ${entry.labels} ${holdout}`;
      kept[key] ??= rescore(entry, holdout);
      const { need, ...known } = kept[key];
      const fresh =
        known.today && known.labelsChanged
          ? await freshCosts(entry, () => evidenceOf(entry), need)
          : undefined;
      rescored.push({ stored: true, ...known, fresh });
    }
  }
  if (Object.keys(kept).length > 0) ifWritable(() => store?.unfinished.replace(KEPT_ID, { state, kept }));
  return rescored;
}
