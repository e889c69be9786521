import { sum } from '../stats/descriptive.ts';
import { leastHalfWidth } from '../stats/welch.ts';
import type { SecondStage } from './pairs.ts';

/** Goes up whenever the same replies and labels could get another verdict. */
export const RULE = 3;

export const REQUIREMENTS = ['adopt', 'no-harm', 'not-worse'] as const;

export type Requirement = (typeof REQUIREMENTS)[number];

/** How a comparison is to be decided. Fixed before any reply is seen, and recorded in the ledger. */
export interface Plan {
  /**
   * - `gain`: is the candidate better?
   * - `no-harm`: the gate. Is harm ruled out?
   * - `not-worse`: is harm shown?
   * - `either`: is it better or worse?
   * - `probe`: a cheap look at part of the set, which never adopts.
   * - `none`: measure the repeats, and judge nothing.
   */
  question: 'gain' | 'no-harm' | 'not-worse' | 'either' | 'probe' | 'none';
  /** What must hold for the result to be `met`. Default: what the question asks. */
  require?: Requirement;
  /** With `no-harm`: what the candidate must also save, to be adopted. */
  saving?: 'cost' | 'latency';
  /** The planned repeats. */
  repeats: number;
  /** The user or a recording fixed the repeats, so there are neither fewer nor more. */
  fixed: boolean;
  /** On a large set: the numbers of cases at which the first repeat may stop. The last is all of them. */
  sizes?: number[];
  /** The repeats that each side has, when it is a recording. */
  recorded?: { baseline?: number; candidate?: number };
  /** The harm that may be tolerated, as a share of each measure's maximum. */
  margin: number;
  /** The user set no margin, so the gate may widen it to what it can resolve. */
  mayWiden?: boolean;
  /** For a task with two measures: what one error of the first costs, in errors of the second. */
  exchangeRate?: number;
  /** Both variants are declared deterministic. */
  deterministic: boolean;
  /** How many candidates are tried against this baseline at once. */
  candidates: number;
  /** Set by `improve`: how many finalists have met these cases, with this one. `candidates` is its square. */
  trial?: number;
  /** The variants can be run in two forms, and `main` measures one. A yes must also pass the gate in this other one. */
  secondStage?: SecondStage;
  /** The ids of the cases that a fix is aimed at. */
  targets?: string[];
  /** Names the review of these two variants, in either order. It seeds the order of the questions, and marks each grade. */
  reviewId?: string;
  /** Slices that may get worse. */
  waived?: string[];
}

export const DEFAULT_MARGIN = 0.01;
const REPLIES_PLANNED = 400;
const FIRST_SAMPLE = 100;

/** About 400 replies a side, which is what ruling out harm takes. The gate needs two repeats to see the noise. */
export function plannedRepeats(cases: number, question: Plan['question'], deterministic = false): number {
  if (deterministic) return 2;
  return Math.min(20, Math.max(question === 'gain' ? 1 : 2, Math.ceil(REPLIES_PLANNED / cases)));
}

/** Where a large set's first repeat may stop: about 100 cases, then twice as many up to half, then all. */
export function sampleSizes(clusterSizes: number[]): number[] | undefined {
  const all = sum(clusterSizes);
  if (clusterSizes.length < REPLIES_PLANNED) return undefined;
  const sizes = [];
  for (let clusters = FIRST_SAMPLE; 2 * clusters <= clusterSizes.length; clusters *= 2) {
    sizes.push(sum(clusterSizes.slice(0, clusters)));
  }
  return [...sizes, all];
}

export function isGate({ question }: Pick<Plan, 'question'>): boolean {
  return question === 'no-harm' || question === 'not-worse';
}

/** A point at which the replies are judged, with the chance that luck fools each of its one-sided tests. */
export interface Checkpoint {
  repeats: number;
  gain: number;
  worse: number;
  /** The chance that the true harm is above the ceiling. */
  ceiling: number;
}

/** Each checkpoint is one more try at being lucky, so the luck that one test may have is shared out. */
const CHANCES = {
  only: { gain: 0.025, worse: 0.025, ceiling: 0.025 },
  early: { gain: 0.008, worse: 0.025, ceiling: 0.005 },
  planned: { gain: 0.025, worse: 0.025, ceiling: 0.01 },
  later: { gain: 0.005, worse: 0.005, ceiling: 0.005 },
  lastOfGate: { gain: 0.005, worse: 0.005, ceiling: 0.01 },
};

/** Repeats that double up to the planned ones, then up to four times those. */
export function checkpoints(plan: Plan): Checkpoint[] {
  const { repeats, question } = plan;
  // Bonferroni's correction. Asking "better or worse?" can end in twice as many claims.
  const claims = Math.max(1, plan.candidates) * (question === 'either' ? 2 : 1);
  const at = (when: keyof typeof CHANCES) => (count: number) => {
    const { gain, worse, ceiling } = CHANCES[when];
    return { repeats: count, gain: gain / claims, worse: worse / claims, ceiling: ceiling / claims };
  };
  if (plan.fixed) return [at('only')(repeats)];

  const early: number[] = [];
  for (let count = repeats; count > 1 && !isGate(plan); early.unshift(count)) count = Math.ceil(count / 2);
  const later = [1, 2, 3, 4].map((times) => times * Math.max(2, repeats)).filter((count) => count > repeats);
  const all = [
    ...early.map(at('early')),
    at('planned')(repeats),
    ...(question === 'either' ? [] : later.map(at('later'))),
  ];
  return isGate(plan) ? all.with(-1, at('lastOfGate')(later.at(-1) as number)) : all;
}

/** The checkpoints up to the one that these repeats have reached. The last of them is `now`. */
export function checkpointsReached(
  plan: Plan,
  repeats: number,
): { all: Checkpoint[]; now: Checkpoint; next?: Checkpoint } {
  const planned = checkpoints(plan);
  const found = planned.findIndex((checkpoint) => checkpoint.repeats >= repeats);
  const index = found < 0 ? planned.length - 1 : found;
  return { all: planned.slice(0, index + 1), now: planned[index] as Checkpoint, next: planned[index + 1] };
}

/** How many more standard deviations a gain needs because it is one of several candidates; 0 for one. */
export function extraDeviations({ candidates }: Plan): number {
  const { gain } = CHANCES.only;
  return leastHalfWidth(gain / Math.max(1, candidates)) - leastHalfWidth(gain);
}

/** The plan of the gate on the second stage. */
export function secondGate(plan: Plan): Plan {
  return {
    ...plan,
    question: plan.question === 'not-worse' ? plan.question : 'no-harm',
    repeats: plan.fixed ? plan.repeats : Math.max(2, plan.repeats),
    saving: undefined,
    sizes: undefined,
    targets: undefined,
  };
}
