import type { ReplyFacts } from '../calls/reply-facts.ts';
import { type Case, caseId, casesById, type GoldenSet, openCases } from '../cases/case.ts';
import { comparable, hasAssertions, itemsOf, taskOf, withFairLabels } from '../tasks/index.ts';
import { digest } from '../text/digest.ts';
import { currentPairs, SIDES, type Sides, type Stages } from '../verdict/pairs.ts';
import type { Plan } from '../verdict/plan.ts';
import { joinClusters } from './clusters.ts';
import { type Repeat, type RepeatPair, scorePairs } from './pairs.ts';
import type { Source } from './source.ts';

/**
 * What became of the variants' hints, by the names that results show.
 *
 * - `general-rules`: the hints that both variants share were left out.
 * - `as-written`: neither has a hint for these cases.
 * - `with-policies`: as they ship, with the hints that they share. Nothing follows for new cases.
 * - `different-policies`: as they ship, each with its own. Nothing follows for new cases.
 */
export type HintMode = 'general-rules' | 'as-written' | 'with-policies' | 'different-policies';

/** What the store and the ledger know a variant by. */
export interface VariantRecord {
  name: string;
  fingerprint: string;
  /** The stored name of its `looseFingerprint`. */
  gist?: string;
}

export function variantRecord({ name, fingerprint, looseFingerprint }: Source): VariantRecord {
  return { name, fingerprint, gist: looseFingerprint ?? fingerprint };
}

/** All that a verdict rests on except the labels. It is stored, so any verdict can be scored again. */
export interface Evidence extends Sides<VariantRecord & { source: string; facts: ReplyFacts }> {
  plan: Plan;
  measured: HintMode;
  cases: AskedCase[];
  stages: Stages<RepeatPair>;
  /** Cases that differ only in fields that neither prompt shows, by id. Each list is one piece of evidence. */
  samePrompts?: string[][];
  /** What the variants' sources had to say. */
  warnings?: string[];
}

/** A case with the ids of the items that it offered when it was asked. Decisions name them by position. */
export interface AskedCase {
  id: string;
  candidates: string[];
}

export function askedCase(testCase: Case): AskedCase {
  return { id: caseId(testCase), candidates: itemsOf(testCase).map(({ id }) => id) };
}

/**
 * The asked cases by id, as their replies saw them but with today's labels. A case that has since
 * been removed or put in the holdout, or that `usable` does not give, is left out.
 */
export function withTodaysLabels(
  asked: AskedCase[],
  set: GoldenSet,
  repeatsOn: (id: string) => Repeat[],
  usable: (cases: Case[]) => Case[] = (open) => withFairLabels(open).filter(hasAssertions),
): Map<string, Case> {
  const today = casesById(usable(openCases(set)));
  const cases = asked.flatMap(({ id, candidates }) => {
    const testCase = today.get(id);
    if (!testCase) return [];
    const decisions = () => repeatsOn(id).map(({ decision }) => decision);
    const then = taskOf(testCase).asAsked?.(testCase, candidates, decisions) ?? testCase;
    return then === testCase || hasAssertions(then) || !hasAssertions(testCase) ? then : [];
  });
  return casesById(cases);
}

/** The evidence's cases by id, as the replies saw them but with today's labels. Give it the set `withClustersAndSlices`. */
export function relabelled({ cases, stages, samePrompts }: Evidence, set: GoldenSet): Map<string, Case> {
  const pairs = new Map(currentPairs(stages).map((pair) => [pair.id, pair]));
  const today = withTodaysLabels(
    cases,
    set,
    (id) => SIDES.flatMap((side) => pairs.get(id)?.[side] ?? []),
    comparable,
  );
  return samePrompts ? casesById(joinClusters([...today.values()], samePrompts)) : today;
}

export function scoreStages(stages: Stages<RepeatPair>, cases: Map<string, Case>): Stages {
  return Object.fromEntries(
    Object.entries(stages).map(([stage, pairs]) => [stage, scorePairs(pairs, cases)]),
  );
}

/** Changes with any label or check of these cases. */
export function labelsDigest(cases: Iterable<Case>): string {
  return digest(Array.from(cases, (testCase) => [caseId(testCase), taskOf(testCase).labels(testCase)]));
}

/** Changes with any label, item, cluster or slice of the open cases. Give it the set `withClustersAndSlices`. */
export function basisOf(set: GoldenSet): string {
  const cases = openCases(set);
  return digest([
    labelsDigest(cases),
    cases.map((testCase) => [testCase.cluster, testCase.slices, askedCase(testCase).candidates.join()]),
  ]);
}
