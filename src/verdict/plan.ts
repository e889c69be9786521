import { leastHalfWidth } from '../stats/welch.ts';
import { type Pair, rounds } from './pairs.ts';

/** How a comparison is to be decided. Fixed before any reply is seen, and recorded in the ledger. */
export interface Plan {
  /**
   * - `gain`: is the candidate better?
   * - `no-harm`: did it break anything?
   * - `either`: is it better or worse? Stops early only when neither shows.
   * - `probe`: a cheap look at part of the set, which never adopts.
   */
  question: 'gain' | 'no-harm' | 'either' | 'probe';
  /** The repeats at which to decide. */
  repeats: number;
  /** The user or a recording fixed the repeats: no early stop and no extension. */
  fixed: boolean;
  /** The repeats that each side has, when it is a recording. */
  recorded?: { baseline?: number; candidate?: number };
  /** The harm that may be tolerated, as a share of each measure's assertions. */
  margin: number;
  /** For a task with two measures: what one error of the first costs, in errors of the second. */
  exchangeRate?: number;
  /** Both variants are declared deterministic. */
  deterministic: boolean;
  /** How many candidates are tried against this baseline at once. */
  candidates: number;
  /** `main` leaves out the policies, which both variants ship with, so adopting also needs `shipped`. */
  policiesLeftOut: boolean;
  /** The ids of the cases that a fix is aimed at. */
  targets?: string[];
}

/** The repeats at which to decide: about 400 replies a side, which is what ruling out harm takes. */
export function plannedRepeats(cases: number, deterministic: boolean): number {
  return deterministic ? 2 : Math.min(20, Math.max(2, Math.ceil(400 / cases)));
}

/** How often a one-sided test may be fooled by luck, with one candidate and one checkpoint. */
const CHANCE = 0.025;

/** An undecided comparison is looked at after 1, 2, 3 and 4 times the planned repeats. */
export const MOST_CHECKPOINTS = 4;

/** A point at which the replies are judged, and the luck that its tests allow. */
export interface Checkpoint {
  repeats: number;
  chance: number;
  /** The chance that the true harm is above the ceiling. */
  ceilingChance: number;
}

/** The chance for the first checkpoint, shared between the comparisons made at once (Bonferroni's correction). */
function allowedChance(plan: Plan): number {
  // Asking "better or worse?" can end in twice as many claims.
  return CHANCE / Math.max(1, plan.candidates) / (plan.question === 'either' ? 2 : 1);
}

/** How many more standard deviations a gain needs because it is one of several candidates; 0 for one. */
export function strictness(plan: Plan): number {
  return leastHalfWidth(CHANCE / Math.max(1, plan.candidates)) - leastHalfWidth(CHANCE);
}

/** Each checkpoint is one more try at being lucky, so later ones test at 0.5%, and the first one's ceiling at 1%. */
export function checkpointAt(plan: Plan, number: number): Checkpoint {
  const chance = allowedChance(plan);
  if (plan.fixed) return { repeats: Number.POSITIVE_INFINITY, chance, ceilingChance: chance };
  if (number === 1) return { repeats: plan.repeats, chance, ceilingChance: chance / 2.5 };
  return { repeats: number * plan.repeats, chance: chance / 5, ceilingChance: chance / 5 };
}

/** The number of the checkpoint that the cases have reached, from 1. */
export function checkpointReached(plan: Plan, cases: readonly Pair[]): number {
  return plan.fixed ? 1 : Math.max(1, Math.ceil(rounds(cases) / plan.repeats));
}

export function checkpointsSoFar(plan: Plan, cases: readonly Pair[]): Checkpoint[] {
  return Array.from({ length: checkpointReached(plan, cases) }, (_, at) => checkpointAt(plan, at + 1));
}

/** Undefined when no further checkpoint is allowed. */
export function nextCheckpoint(plan: Plan, cases: readonly Pair[]): Checkpoint | undefined {
  const reached = checkpointReached(plan, cases);
  return plan.fixed || reached >= MOST_CHECKPOINTS ? undefined : checkpointAt(plan, reached + 1);
}
