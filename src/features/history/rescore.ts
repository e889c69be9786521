import { ifWritable } from '../../calls/store/database.ts';
import type { Store } from '../../calls/store/store.ts';
import { type GoldenSet, openCases } from '../../cases/case.ts';
import { basisOf, type Evidence, labelsDigest, scoreStages } from '../../core/evidence.ts';
import { casesToday, type VerdictEntry } from '../../project/past-verdicts.ts';
import { type Project, setForVerdict } from '../../project/project.ts';
import { readEvidence } from '../../project/stored-evidence.ts';
import { sum } from '../../stats/descriptive.ts';
import { hasAssertions, measuresOf } from '../../tasks/index.ts';
import { judge, nextNeed } from '../../verdict/judge.ts';
import { type Measure, type Values, valuesOf } from '../../verdict/measure.ts';
import { type Outcome, outcomeOf } from '../../verdict/outcome.ts';
import { bySide, currentPairs, type Need, type Pair, type Sides, totalErrors } from '../../verdict/pairs.ts';
import { RULE } from '../../verdict/plan.ts';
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
  const rescore = (entry: VerdictEntry): Kept[string] => {
    const evidence = evidenceOf(entry);
    const cases = casesToday(project, set, evidence);
    const labelsChanged = labelsDigest(cases.values()) !== entry.labels;
    if (cases.size === 0) return { labelsChanged };
    const scored = scoreStages(evidence.stages, cases);
    const totals = bySide((side) => totalsOn(currentPairs(scored), side, measuresOf(cases.values())));
    const today = { ...outcomeOf(judge(evidence.plan, scored)), cases: cases.size, ...totals };
    return { labelsChanged, today, need: labelsChanged ? nextNeed(evidence.plan, scored) : undefined };
  };
  const earlier = store?.unfinished.get<{ state: string; kept: Kept }>(KEPT_ID);
  const state = `${RULE} ${basis}`;
  const kept = earlier?.state === state ? earlier.kept : {};
  const standings: Rescored[] = [];
  for (const entry of entries) {
    if (!stored.has(entry.replies)) {
      const labelsChanged =
        entry.basis === basis ? false : open.length === entry.cases ? labels !== entry.labels : null;
      standings.push({ stored: false, labelsChanged });
    } else if (entry.basis === basis && entry.rule === RULE) {
      const today = {
        ...outcomeOf(entry as Outcome),
        cases: entry.cases,
        ...bySide((side) => valuesOf(entry[side], measures)),
      };
      standings.push({ stored: true, labelsChanged: false, today });
    } else {
      const key = `${entry.replies} ${entry.labels}`;
      kept[key] ??= rescore(entry);
      const { need, ...known } = kept[key];
      const fresh =
        known.today && known.labelsChanged
          ? await freshCosts(entry, () => evidenceOf(entry), need)
          : undefined;
      standings.push({ stored: true, ...known, fresh });
    }
  }
  if (Object.keys(kept).length > 0) ifWritable(() => store?.unfinished.replace(KEPT_ID, { state, kept }));
  return standings;
}

/** One side's total in each measure, a mean per repeat. The pairs hold errors, which are points not won where higher is better. */
function totalsOn(pairs: Pair[], side: keyof Sides<unknown>, measures: Measure[]): Values {
  const totals = measures.map(({ name, better }) => {
    const errors = totalErrors(pairs, side, name);
    return [name, better === 'lower' ? errors : sum(pairs.map(({ maxima }) => maxima[name] ?? 0)) - errors];
  });
  return Object.fromEntries(totals);
}
