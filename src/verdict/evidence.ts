import { countAssertions } from '../golden/cases.ts';
import type { Case, GoldenSet } from '../golden/schema.ts';
import { type AskedCase, type Used, withTodaysLabels } from '../score/past.ts';
import type { ReplyFacts } from '../score/reply-facts.ts';
import { scoreCase } from '../score/score-case.ts';
import type { PairedCase, Plan, Stage, Trial } from './trial.ts';

export type { Used };

/** Both sides' repeats on one case. */
export interface Pair {
  id: string;
  identical: boolean;
  aged: boolean;
  agedCandidate: boolean;
  baseline: Used[];
  candidate: Used[];
}

export type Stages = Partial<Record<Stage, Pair[]>>;

export interface Side {
  name: string;
  source: string;
  fingerprint: string;
  facts: ReplyFacts;
}

/**
 * - `general-rules`: the policies that both variants share were left out.
 * - `as-written`: neither has a policy for these cases.
 * - `with-policies`: as they ship, with the policies that they share. Nothing follows for new cases.
 * - `different-policies`: as they ship, each with its own. Nothing follows for new cases.
 */
export type Measured = 'general-rules' | 'as-written' | 'with-policies' | 'different-policies';

/** All that a verdict rests on except the labels. It is stored, so any verdict can be scored again. */
export interface Evidence {
  baseline: Side;
  candidate: Side;
  plan: Plan;
  measured: Measured;
  cases: AskedCase[];
  stages: Stages;
}

/** The evidence's cases by id, as the replies saw them but with today's labels. */
export function relabelled({ cases, stages }: Evidence, set: GoldenSet): Map<string, Case> {
  const pairs = new Map(stages.main?.map((pair) => [pair.id, pair]));
  return withTodaysLabels(cases, set, (id) =>
    [pairs.get(id)?.baseline ?? [], pairs.get(id)?.candidate ?? []].flat(),
  );
}

/** Counts the errors in each pair whose case is given. */
export function scorePairs(pairs: Pair[], cases: Map<string, Case>): PairedCase[] {
  return pairs.flatMap(({ id, identical, aged, agedCandidate, baseline, candidate }) => {
    const found = cases.get(id);
    if (!found) return [];
    const { accept, reject } = countAssertions(found);
    const [a, b] = [baseline, candidate].map((side) => side.map((used) => scoreCase(found, used.decision)));
    const steady = [a, b].every((side) => side?.every(({ wrong }) => sameList(wrong, side[0]?.wrong ?? [])));
    const assertions = { falseAccepts: reject, misses: accept };
    return [
      { id, assertions, identical, aged, agedCandidate, steady, baseline: a ?? [], candidate: b ?? [] },
    ];
  });
}

function sameList(a: number[], b: number[]): boolean {
  return a.length === b.length && a.every((value, index) => value === b[index]);
}

export function scoreStages(stages: Stages, cases: Map<string, Case>): Trial {
  return Object.fromEntries(
    Object.entries(stages).map(([stage, pairs]) => [stage, scorePairs(pairs, cases)]),
  );
}
