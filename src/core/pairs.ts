import type { ReplyKey } from '../calls/stored-reply.ts';
import type { Case } from '../cases/case.ts';
import type { Decision } from '../tasks/common/decision.ts';
import { isUnusable } from '../tasks/common/decision.ts';
import type { Scoring } from '../tasks/common/scoring.ts';
import { errorsIn, scoreDecision } from '../tasks/common/scoring.ts';
import { taskOf } from '../tasks/index.ts';
import { valuesOf } from '../verdict/measure.ts';
import type { Pair, Sides } from '../verdict/pairs.ts';
import { bySide } from '../verdict/pairs.ts';
import type { Spent } from './source.ts';
/** One independent sample of a variant on a case: the decision, and the replies that it was read from. */
export interface Repeat {
  decision: Decision;
  /** One a call; none for a recording. */
  replies: ReplyKey[];
  /** Where a recording says so. */
  spent?: Spent;
}

/** A pair before it is scored, which is how it is stored. */
export interface RepeatPair
  extends Pick<Pair, 'id' | 'identical' | 'aged' | 'agedCandidate' | 'named'>,
    Sides<Repeat[]> {
  /** Null where it is unknown. */
  spent?: Sides<(number | null)[]>;
  /** The repeats that have no result, which the sides' lists leave out. */
  missing?: Sides<{ repeat: number; detail: string }[]>;
}

/** Scores each pair whose case is given. */
export function scorePairs(pairs: RepeatPair[], cases: Map<string, Case>): Pair[] {
  return pairs.flatMap((pair) => {
    const { id, identical, aged, agedCandidate, named, spent, missing } = pair;
    const testCase = cases.get(pair.id);
    if (!testCase) return [];
    const scoring = taskOf(testCase);
    const decisions = bySide((side) => pair[side].map(({ decision }) => decision));
    const errorsOn = (labelled: Case) => ({
      // In the order of the measures, since an exchange rate prices the first in the second.
      maxima: valuesOf(scoring.maxima(labelled), scoring.measures),
      ...bySide((side) => decisions[side].map((decision) => errorsIn(scoring, labelled, decision))),
    });
    const differences = scoring.differences?.(testCase, usable(decisions));
    const grades = scoring.peoplesGrades?.(testCase);
    return {
      id,
      identical,
      aged,
      agedCandidate,
      named,
      ...errorsOn(differences?.presumed ?? testCase),
      ...(grades && {
        hasGrades: grades.any,
        graded: () =>
          bySide((side) =>
            pair[side].map(({ decision }) =>
              isUnusable(decision) ? { text: '', good: false } : grades.of(decision),
            ),
          ),
      }),
      varies: bySide((side) =>
        decisions[side].some(
          (each, _, [first]) => each !== first && JSON.stringify(each) !== JSON.stringify(first),
        ),
      ),
      cluster: testCase.cluster,
      slices: testCase.slices,
      parts: partsOf(scoring, testCase, decisions),
      unlabelled: differences?.open.length
        ? {
            count: differences.open.length,
            worst: errorsOn(differences.favouring('baseline')),
            best: errorsOn(differences.favouring('candidate')),
          }
        : undefined,
      missing: missing && bySide((side) => missing[side].map(({ repeat }) => repeat)),
      spent: spent && bySide((side) => spent[side].map((each) => each ?? Number.NaN)),
    };
  });
}

export function usable(decisions: Sides<Decision[]>): Sides<(Decision | undefined)[]> {
  return bySide((side) => decisions[side].map((each) => (isUnusable(each) ? undefined : each)));
}

function partsOf(scoring: Scoring, testCase: Case, decisions: Sides<Decision[]>): Pair['parts'] {
  const all = scoring.partMaxima?.(testCase);
  if (!all) return undefined;
  const scored = bySide((side) =>
    decisions[side].map((decision) => scoreDecision(scoring, testCase, decision).parts ?? all),
  );
  return Object.entries(all).map(([name, maxima]) => ({
    name,
    maxima,
    ...bySide((side) => scored[side].map((parts) => parts[name] ?? maxima)),
  }));
}

/** The unlabelled items or replies on which a pair's sides differ. */
export function openIn(testCase: Case | undefined, pair: RepeatPair): string[] {
  const decisions = usable(bySide((side) => pair[side].map(({ decision }) => decision)));
  return (testCase && taskOf(testCase).differences?.(testCase, decisions)?.open) ?? [];
}
