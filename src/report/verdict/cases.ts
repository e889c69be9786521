import type { Case, GoldenSet } from '../../cases/case.ts';
import type { Comparison } from '../../core/comparison.ts';
import { labelsDigest } from '../../core/evidence.ts';
import type { RepeatPair } from '../../core/pairs.ts';
import { openIn } from '../../core/pairs.ts';
import { rank } from '../../core/ranking.ts';
import { InputError } from '../../errors.ts';
import { editedSince } from '../../project/load-variant.ts';
import type { StoredVerdict } from '../../project/past-verdicts.ts';
import {
  casesToday,
  doubtOf,
  fromStore,
  judgeAgain,
  pastVerdicts,
  type VerdictEntry,
} from '../../project/past-verdicts.ts';
import type { Project } from '../../project/project.ts';
import { readEvidence } from '../../project/stored-evidence.ts';
import { mean, sum, tally } from '../../stats/descriptive.ts';
import type { Decision } from '../../tasks/common/decision.ts';
import { errorsIn, type Score } from '../../tasks/common/scoring.ts';
import { hasAssertions, scoreCase, subjectsOf, taskOf, timesWrong } from '../../tasks/index.ts';
import { clip } from '../../text/phrases.ts';
import { byMeasure, harmOf, type Values } from '../../verdict/measure.ts';
import { bySide, currentPairs, SIDES, type Sides, type Stage } from '../../verdict/pairs.ts';
import { RULE } from '../../verdict/plan.ts';
import type { Reason } from '../../verdict/verdict.ts';
import type { Block } from '../document.ts';
import { describeRanking } from './ranking.ts';
import { type VerdictView, verdictView } from './view.ts';

const SHIFTS = ['worse', 'better', 'traded', 'same'] as const;

const HARMED_STAGES: Partial<Record<Reason, { stage: Stage; words: string }>> = {
  'harm-as-shipped': { stage: 'shipped', words: 'with the policies in' },
  'harm-without-policies': { stage: 'general', words: 'without the policies' },
};

/** One case in a verdict's list, with each side's means per repeat. */
export interface CaseRow extends Sides<Values> {
  id: string;
  query: string;
  shift: (typeof SHIFTS)[number];
  /** The candidate's errors less the baseline's, with the first measure weighed at the exchange rate. */
  change: number;
  /** It is better in one measure and worse in another, whatever the sum. */
  traded: boolean;
  /** How many items or checks went wrong more or less often, and the one that moved most. */
  moved: number;
  example?: string;
  /** For a case with a class: that one, and those that each side gave. */
  classes?: Sides<string[]> & { expected: string };
}

/** A recorded verdict under today's labels. */
export interface PastVerdictView extends VerdictView {
  at: string;
  /** The worst regression first, then the largest gain, then the rest by their errors. */
  cases: CaseRow[];
  /** Set when the cases are as a last check measured them, because the harm showed there. */
  casesFrom?: string;
  /** All the variants of its command in order, when there were several candidates. */
  ranking: Block[];
}

/** That view, with what it takes to show any of its cases in full. */
export interface OpenedVerdict {
  view: PastVerdictView;
  /** With its `doubt`, and a warning of edited variants. Those are slow to find, so the page asks for them afterwards. */
  inFull(): Promise<VerdictView>;
  cases: Map<string, Case>;
  pairs: Map<string, RepeatPair>;
}

/** Scores a recorded verdict on today's labels. It calls no model. */
export function openVerdict(project: Project, set: GoldenSet, past: StoredVerdict): OpenedVerdict {
  const { entry, evidence } = past;
  const cases = casesToday(project, set, evidence);
  if (cases.size === 0) {
    throw new InputError(
      'None of the cases of this verdict is still labelled and open, so it cannot be scored again.',
    );
  }
  const comparison = judgeAgain(project, set, past, cases);
  const recorded = {
    ...entry,
    labelsChanged: labelsDigest(cases.values()) !== entry.labels,
    ruleChanged: entry.rule !== RULE,
  };

  const harmed = HARMED_STAGES[comparison.reason];
  const pairs = ((harmed && evidence.stages[harmed.stage]) ?? currentPairs(evidence.stages)).filter(
    ({ id }) => cases.has(id),
  );
  const rows = caseRows(pairs, cases, comparison);
  return {
    view: {
      ...verdictView(comparison, recorded),
      at: entry.at,
      cases: rows,
      casesFrom: harmed?.words,
      ranking: rankingOf(project, set, entry),
    },
    async inFull() {
      const edited = await editedSince(project, set, entry);
      const outdated = edited.map(
        (name) =>
          `${name} has been edited since this comparison, which says nothing of it as it is now. Compare again.`,
      );
      return verdictView(
        {
          ...comparison,
          warnings: [...outdated, ...comparison.warnings],
          doubt: doubtOf(comparison, set, project),
        },
        recorded,
      );
    },
    cases,
    pairs: new Map(pairs.map((pair) => [pair.id, pair])),
  };
}

export function caseRows(pairs: RepeatPair[], cases: Map<string, Case>, comparison: Comparison): CaseRow[] {
  const errors = (row: CaseRow) =>
    sum(comparison.measures.map((measure) => harmOf(measure, { baseline: {}, candidate: row.candidate })));
  // A case that nobody has judged is not level, and to show its replies would unblind the review.
  const isJudged = (pair: RepeatPair, testCase: Case) =>
    hasAssertions(testCase) && openIn(testCase, pair).length === 0;
  return pairs
    .filter((pair) => !comparison.differencesOnly || isJudged(pair, cases.get(pair.id) as Case))
    .map((pair) => caseRow(cases.get(pair.id) as Case, pair, comparison))
    .sort(
      (a, b) =>
        SHIFTS.indexOf(a.shift) - SHIFTS.indexOf(b.shift) ||
        Math.abs(b.change) - Math.abs(a.change) ||
        errors(b) - errors(a),
    );
}

/** Where a case has no items or checks to name: an output of each side that shows the change. */
function outputWords(testCase: Case, pair: RepeatPair, change: number): string | undefined {
  const [before, after] = SIDES.map((side) => {
    const errors = (decision: Decision) => sum(Object.values(errorsIn(taskOf(testCase), testCase, decision)));
    const ordered = pair[side].map(({ decision }) => decision).sort((a, b) => errors(a) - errors(b));
    const text = taskOf(testCase).shown?.(
      ordered.at((side === 'candidate') === change > 0 ? -1 : 0) as Decision,
    ).text;
    return text === undefined ? undefined : clip(text.replace(/\s+/g, ' '), 38);
  });
  return before === undefined || after === undefined ? '' : `${before} → ${after}`;
}

function caseRow(testCase: Case, pair: RepeatPair, { measures, plan }: Comparison): CaseRow {
  const [a = [], b = []] = SIDES.map((side) =>
    pair[side].map(({ decision }) => scoreCase(testCase, decision)),
  );
  const means = (scores: Score[]) =>
    byMeasure(measures, (name) => mean(scores.map(({ values }) => values[name] ?? 0)));
  const sides = { baseline: means(a), candidate: means(b) };
  const weighed = measures.map(
    (measure, index) => harmOf(measure, sides) * ((index === 0 && plan.exchangeRate) || 1),
  );
  const change = Math.round(sum(weighed) * 1e6) / 1e6;

  const traded = weighed.some((harm) => harm > 1e-9) && weighed.some((harm) => harm < -1e-9);
  const before = timesWrong(testCase, a);
  const moves = timesWrong(testCase, b).map((times, at) => times / b.length - (before[at] ?? 0) / a.length);
  const { stratum, classOf } = taskOf(testCase);
  const expected = stratum?.(testCase);
  const classes =
    expected === undefined
      ? undefined
      : {
          expected,
          ...bySide((side) =>
            tally(pair[side].map(({ decision }) => classOf?.(testCase, decision) ?? '')).map(
              ([name]) => name,
            ),
          ),
        };
  const moved = moves.filter((by) => by !== 0);
  const most = subjectsOf(testCase)[moves.indexOf(change < 0 ? Math.min(...moved) : Math.max(...moved))];
  return {
    id: pair.id,
    query: testCase.query,
    ...sides,
    shift: change > 0 ? 'worse' : change < 0 ? 'better' : traded ? 'traded' : 'same',
    change,
    traded,
    moved: moved.length,
    example: classes
      ? classWords(classes)
      : moves.length === 0
        ? outputWords(testCase, pair, change)
        : most && (most.name ?? most.id),
    classes,
  };
}

function classWords({
  expected,
  baseline: [before],
  candidate: [after],
}: NonNullable<CaseRow['classes']>): string {
  if (before === after) return before === expected ? expected : `${expected}, taken for ${before} by both`;
  return `${expected}: ${before === expected ? 'right' : before} → ${after === expected ? 'right' : after}`;
}

function rankingOf(project: Project, set: GoldenSet, { among = [] }: VerdictEntry): Block[] {
  const entries = pastVerdicts(project).filter(({ id }) => among.includes(id));
  const stored = entries.flatMap((entry) => {
    const evidence = fromStore(project, (store) => readEvidence(store, entry.replies));
    const cases = evidence && casesToday(project, set, evidence);
    return evidence && cases?.size
      ? { evidence, cases, judged: judgeAgain(project, set, { entry, evidence }, cases) }
      : [];
  });
  if (stored.length < 2) return [];
  const judged = stored.map((each) => each.judged);
  const ranking = rank(
    stored.map(({ evidence }) => evidence),
    judged,
    new Map(stored.flatMap(({ cases }) => [...cases])),
  );
  return [
    { type: 'heading', text: `All ${judged.length} candidates of that command` },
    ...describeRanking(ranking, judged),
  ];
}
