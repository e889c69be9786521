import type { Prompt } from '../../calls/call.ts';
import type { ReplyKey } from '../../calls/store/store.ts';
import type { Case } from '../../cases/case.ts';
import type { Reply } from '../../models/model.ts';
import type { ModelSettings, Surroundings } from '../../models/settings.ts';
import { byMeasure, type Measure, type Values, valuesOf } from '../../verdict/measure.ts';
import type { Graded } from '../../verdict/pairs.ts';
import { bySide, type Pair, type Sides } from '../../verdict/pairs.ts';

export const UNUSABLE_KINDS = ['truncated', 'invalid', 'refused', 'overflow'] as const;

export type UnusableKind = (typeof UNUSABLE_KINDS)[number];

/** What a variant decided on one repeat of one case, as its task read it. It is stored as JSON. */
export interface Decision {
  kind: string;
}

/** The variant's reply was broken. */
export interface Unusable {
  kind: 'unusable';
  reason: UnusableKind;
  detail: string;
}

export function isUnusable(decision: Decision): decision is Unusable {
  return decision.kind === 'unusable';
}

export function invalid(detail: string): Unusable {
  return { kind: 'unusable', reason: 'invalid', detail };
}

/** One decision against today's labels. */
export interface Score {
  values: Values;
  /** The positions of the assertions that failed, where a case has a list of them. */
  wrong?: number[];
  /** The errors in each of the case's `partMaxima`. */
  parts?: Record<string, Values>;
}

/** All that the engine knows of a kind of task. */
export interface Scorer<C extends Case = Case, D extends Decision = Decision> {
  measures: Measure[];
  /** The top of each measure's scale on this case; each starts at 0. All are 0 for a case with no label. */
  maxima(testCase: C): Values;
  /** Where parts of a case are slices of their own, as the fields of an extraction are: the most errors in each. */
  partMaxima?(testCase: C): Record<string, Values> | undefined;
  /** Pure. It is never given an unusable reply. */
  score(testCase: C, decision: D): Score;
  /** For a case that lacks labels: what these decisions leave open. An unusable reply is undefined. */
  differences?(testCase: C, decisions: Sides<(D | undefined)[]>): Differences<C> | undefined;
  /** For a case whose scorer people can check: each reply with their grade. */
  grades?(testCase: C): { any: boolean; of(decision: D): Graded } | undefined;
  /** For scoring that needs the user's code or a model. It fails before any call if it could not grade. */
  grader?(cases: C[], project: GraderSettings): Promise<Grade>;
}

export interface Differences<C> {
  /** The unlabelled things on which the sides differ: items by id, or replies by text. */
  open: string[];
  /** The case, with what both sides agree on taken as right. That changes no difference, and gives margins their size. */
  presumed: C;
  /** The same, with every open thing labelled as this side would have it. */
  favouring(side: keyof Sides<unknown>): C;
}

export type ScorerOf = (testCase: Case) => Scorer;

export interface GraderSettings extends Surroundings {
  grader?: ModelSettings;
}

/** One reply a prompt, stored, retried and budgeted like any other. One that does not serve is asked again, a few times. */
export type Ask = (
  model: ModelSettings,
  prompts: Prompt[],
  serves?: (reply: Reply) => boolean,
) => Promise<Reply[]>;

/** Gives the decisions again, with all that `score` will need.  */
export type Grade = (decided: { case: Case; decision: Decision }[], ask: Ask) => Promise<Decision[]>;

/** An unusable reply gets the worst value in every measure, so it can never improve a number. */
export function scoreDecision(scorer: Scorer, testCase: Case, decision: Decision): Score {
  if (!isUnusable(decision)) return scorer.score(testCase, decision);
  return { values: turnHigherMeasures(scorer, testCase, scorer.maxima(testCase)) };
}

/** Turns values into errors, and errors into values: where higher is better, an error is a point not won. */
function turnHigherMeasures(scorer: Scorer, testCase: Case, values: Values): Values {
  const higher = scorer.measures.filter(({ better }) => better === 'higher');
  if (higher.length === 0) return values;
  const top = scorer.maxima(testCase);
  return { ...values, ...byMeasure(higher, (name) => (top[name] ?? 0) - (values[name] ?? 0)) };
}

export function isFlawless(scorer: Scorer, testCase: Case, { values }: Score): boolean {
  return !Object.values(turnHigherMeasures(scorer, testCase, values)).some(Boolean);
}

export function errorsIn(scorer: Scorer, testCase: Case, decision: Decision): Values {
  return turnHigherMeasures(scorer, testCase, scoreDecision(scorer, testCase, decision).values);
}

/** One independent sample of a variant on a case: the decision, and the replies that it was read from. */
export interface Repeat {
  decision: Decision;
  /** One a call; none for a recording. */
  replies: ReplyKey[];
}

/** A pair before it is scored, which is how it is stored. */
export interface RepeatPair
  extends Pick<Pair, 'id' | 'identical' | 'aged' | 'agedCandidate' | 'named'>,
    Sides<Repeat[]> {
  /** Null where it is unknown. */
  spent?: Sides<(number | null)[]>;
}

/** Scores each pair whose case is given. */
export function scorePairs(scorerOf: ScorerOf, pairs: RepeatPair[], cases: Map<string, Case>): Pair[] {
  return pairs.flatMap(({ spent, ...pair }) => {
    const testCase = cases.get(pair.id);
    if (!testCase) return [];
    const scorer = scorerOf(testCase);
    const decisions = bySide((side) => pair[side].map(({ decision }) => decision));
    const errorsOn = (labelled: Case) => ({
      // In the order of the measures, since an exchange rate prices the first in the second.
      maxima: valuesOf(scorer.maxima(labelled), scorer.measures),
      ...bySide((side) => decisions[side].map((decision) => errorsIn(scorer, labelled, decision))),
    });
    const differences = scorer.differences?.(testCase, usable(decisions));
    const grades = scorer.grades?.(testCase);
    return {
      ...pair,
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
      parts: partsOf(scorer, testCase, decisions),
      unlabelled: differences?.open.length
        ? {
            count: differences.open.length,
            worst: errorsOn(differences.favouring('baseline')),
            best: errorsOn(differences.favouring('candidate')),
          }
        : undefined,
      spent: spent && bySide((side) => spent[side].map((each) => each ?? Number.NaN)),
    };
  });
}

export function usable(decisions: Sides<Decision[]>): Sides<(Decision | undefined)[]> {
  return bySide((side) => decisions[side].map((each) => (isUnusable(each) ? undefined : each)));
}

function partsOf(scorer: Scorer, testCase: Case, decisions: Sides<Decision[]>): Pair['parts'] {
  const all = scorer.partMaxima?.(testCase);
  if (!all) return undefined;
  const scored = bySide((side) =>
    decisions[side].map((decision) => scoreDecision(scorer, testCase, decision).parts ?? all),
  );
  return Object.entries(all).map(([name, maxima]) => ({
    name,
    maxima,
    ...bySide((side) => scored[side].map((parts) => parts[name] ?? maxima)),
  }));
}

/** The one reason to try again that cannot be the model's doing. */
export const THROTTLED = 'a rate limit';
