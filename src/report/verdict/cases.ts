import type { Case } from '../../cases/case.ts';
import type { Comparison } from '../../core/comparison.ts';
import type { RepeatPair } from '../../core/pairs.ts';
import { openIn } from '../../core/pairs.ts';
import { mean, sum, tally } from '../../stats/descriptive.ts';
import type { Decision } from '../../tasks/common/decision.ts';
import { isUnusable } from '../../tasks/common/decision.ts';
import { errorsIn, type Score } from '../../tasks/common/scoring.ts';
import { hasAssertions, scoreCase, subjectsOf, taskOf, timesWrong } from '../../tasks/index.ts';
import { clipLine } from '../../text/phrases.ts';
import { byMeasure, harmOf, type Values } from '../../verdict/measure.ts';
import { bySide, SIDES, type Sides } from '../../verdict/pairs.ts';

const SHIFTS = ['worse', 'better', 'traded', 'same'] as const;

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
    const decision = ordered.at((side === 'candidate') === change > 0 ? -1 : 0) as Decision;
    const text = isUnusable(decision) ? `(${decision.detail})` : taskOf(testCase).shown?.(decision).text;
    return text === undefined ? undefined : clipLine(text, 38);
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

/** A case that is in no figure, since a side has no result for it. */
export interface MissingCase {
  id: string;
  why: string;
}

export function missingCases(pairs: RepeatPair[], comparison: Comparison): MissingCase[] {
  return pairs.flatMap((pair) => {
    const causes = SIDES.filter((side) => pair[side].length === 0).map((side) => {
      const [first] = pair.missing?.[side] ?? [];
      const { variant } = comparison[side];
      return first ? `${variant} has no score: ${clipLine(first.detail, 120)}` : `${variant} lacks it`;
    });
    return causes.length > 0 ? { id: pair.id, why: causes.join('; ') } : [];
  });
}
