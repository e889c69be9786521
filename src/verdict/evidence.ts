import { caseId, countAssertions, hasAssertions, openCases } from '../golden/cases.ts';
import type { Case, GoldenSet } from '../golden/schema.ts';
import { checkKey } from '../score/checks.ts';
import type { ReplyFacts } from '../score/reply-facts.ts';
import { scoreCase } from '../score/score-case.ts';
import type { Decision } from '../variants/decision.ts';
import type { PairedCase, Plan, Stage, Trial } from './trial.ts';

/** A stored reply's key. */
export type ReplyKey = [request: string, series: string, repeat: number, version: string];

/** One repeat of one case: the decision, and the replies (one a chunk) that it was read from. */
export interface Used {
  decision: Decision;
  replies: ReplyKey[];
}

/** Both sides' repeats on one case. */
export interface Pair {
  id: string;
  identical: boolean;
  aged: boolean;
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
 * - `as-written`: as they ship, with the same policies or none.
 * - `different-policies`: as they ship, so nothing follows for new cases.
 */
export type Measured = 'general-rules' | 'as-written' | 'different-policies';

/** All that a verdict rests on except the labels. It is stored, so any verdict can be scored again. */
export interface Evidence {
  baseline: Side;
  candidate: Side;
  plan: Plan;
  measured: Measured;
  /** Each case's candidate ids at the time, which the decisions' positions refer to. */
  cases: { id: string; candidates: string[] }[];
  stages: Stages;
}

/**
 * The evidence's cases by id, as the replies saw them but with today's labels. A case that has since
 * been removed, emptied of labels or put in the holdout is left out.
 */
export function relabelled(evidence: Evidence, set: GoldenSet): Map<string, Case> {
  const today = new Map(openCases(set).map((found) => [caseId(found), found]));
  const pairs = new Map(evidence.stages.main?.map((pair) => [pair.id, pair]));
  const cases = new Map<string, Case>();
  for (const { id, candidates } of evidence.cases) {
    const found = today.get(id);
    const seen = found && asSeen(found, candidates, pairs.get(id));
    if (seen && hasAssertions(seen)) cases.set(id, seen);
  }
  return cases;
}

function asSeen(found: Case, ids: string[], pair: Pair | undefined): Case {
  if (found.kind === 'answer') {
    // A function or rubric check added since was never graded, so it says nothing about these replies.
    const decisions = [...(pair?.baseline ?? []), ...(pair?.candidate ?? [])].map((used) => used.decision);
    const graded = (key: string) =>
      decisions.every((each) => each.kind !== 'answer' || key in (each.grades ?? {}));
    const checks = found.checks.filter(
      (check) => !['function', 'rubric'].includes(check.type) || graded(checkKey(check)),
    );
    return { ...found, checks };
  }
  const { candidates, gone = [] } = found;
  if (candidates.length === ids.length && ids.every((id, index) => candidates[index]?.id === id))
    return found;
  const byId = new Map([...gone, ...candidates].map((candidate) => [candidate.id, candidate]));
  return { ...found, candidates: ids.map((id) => byId.get(id) ?? { id }) };
}

/** Counts the errors in each pair whose case is given. */
export function scorePairs(pairs: Pair[], cases: Map<string, Case>): PairedCase[] {
  return pairs.flatMap(({ id, identical, aged, baseline, candidate }) => {
    const found = cases.get(id);
    if (!found) return [];
    const { accept, reject } = countAssertions(found);
    const [a, b] = [baseline, candidate].map((side) => side.map((used) => scoreCase(found, used.decision)));
    const steady = [a, b].every((side) => side?.every(({ wrong }) => sameList(wrong, side[0]?.wrong ?? [])));
    const assertions = { falseAccepts: reject, misses: accept };
    return [{ id, assertions, identical, aged, steady, baseline: a ?? [], candidate: b ?? [] }];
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
