import type { Ask, GraderSettings } from '../../calls/ask.ts';
import type { Case } from '../../cases/case.ts';
import type { Measure, Values } from '../../verdict/measure.ts';
import type { GradedReply, Sides } from '../../verdict/pairs.ts';
import type { Decision } from './decision.ts';
import { isUnusable } from './decision.ts';

/** One decision against today's labels. */
export interface Score {
  values: Values;
  /** The positions of the assertions that failed, where a case has a list of them. */
  wrong?: number[];
  /** The errors in each of the case's `partMaxima`. */
  parts?: Record<string, Values>;
}

/** How the decisions of a kind of task become numbers. */
export interface Scoring<C extends Case = Case, D extends Decision = Decision> {
  measures: Measure[];
  /** The length of each measure's scale on this case. All are 0 for a case with no label. */
  maxima(testCase: C): Values;
  /** Where parts of a case are slices of their own, as the fields of an extraction are: the most errors in each. */
  partMaxima?(testCase: C): Record<string, Values> | undefined;
  /** Pure. It is never given an unusable reply. */
  score(testCase: C, decision: D): Score;
  /** For a case that lacks labels: what these decisions leave open. An unusable reply is undefined. */
  differences?(testCase: C, decisions: Sides<(D | undefined)[]>): Differences<C> | undefined;
  /** For a case whose scorer people can check: each reply with their grade. */
  peoplesGrades?(testCase: C): { any: boolean; of(decision: D): GradedReply } | undefined;
  /** For scoring that needs the user's code or a model. It fails before any call if it could not grade. */
  grader?(cases: C[], project: GraderSettings): Promise<Grader>;
  /** How many model calls the grader makes for one reply. */
  graderCalls?(testCase: C): number;
}

export interface Differences<C> {
  /** The unlabelled things on which the sides differ: items by id, or replies by text. */
  open: string[];
  /** The case, with what both sides agree on taken as right. That changes no difference, and gives margins their size. */
  presumed: C;
  /** The same, with every open thing labelled as this side would have it. */
  favouring(side: keyof Sides<unknown>): C;
}

/** Gives the decisions again, with all that `score` will need. */
export type Grader = (decided: { case: Case; decision: Decision }[], ask: Ask) => Promise<Decision[]>;

/** An unusable reply gets the worst value in every measure that has one, so it can never pass for a gain. */
export function scoreDecision(scoring: Scoring, testCase: Case, decision: Decision): Score {
  if (!isUnusable(decision)) return scoring.score(testCase, decision);
  const maxima = scoring.maxima(testCase);
  const worst = scoring.measures.map(({ name, better, low = 0, standIn }) => [
    name,
    standIn ?? (better === 'higher' ? low : low + (maxima[name] ?? 0)),
  ]);
  return { values: Object.fromEntries(worst) };
}

/** How far each value is from the best end of its scale. The rule counts these, so that lower is always better. */
function asErrors(scoring: Scoring, testCase: Case, values: Values): Values {
  if (scoring.measures.every(({ better, low }) => better === 'lower' && !low)) return values;
  const maxima = scoring.maxima(testCase);
  const errors: Values = {};
  for (const { name, better, low = 0 } of scoring.measures) {
    const height = (values[name] ?? 0) - low;
    errors[name] = better === 'higher' ? (maxima[name] ?? 0) - height : height;
  }
  return errors;
}

export function isFlawless(scoring: Scoring, testCase: Case, { values }: Score): boolean {
  return !Object.values(asErrors(scoring, testCase, values)).some(Boolean);
}

export function errorsIn(scoring: Scoring, testCase: Case, decision: Decision): Values {
  return asErrors(scoring, testCase, scoreDecision(scoring, testCase, decision).values);
}
