import { sum } from '../stats/descriptive.ts';
import { blindSpot, breakEven, casesNeeded, repeatsNeeded } from './advice.ts';
import { type Assessment, assess } from './assess.ts';
import { type Circumstances, claimOfFigures, decide, type Ruling, requirementOf } from './decide.ts';
import { targetTotals } from './gain.ts';
import { checkScorer, isCheckable } from './grades.ts';
import { boundMissing } from './missing.ts';
import { clustersOn, copiedSides, currentPairs, type Pair, type Stages } from './pairs.ts';
import type { Plan } from './plan.ts';
import { secondGate } from './plan.ts';
import { isShortOfPlan, type StageResult } from './stage-result.ts';
import { labelledSample } from './unlabelled.ts';
import type { Claim, Verdict } from './verdict.ts';

/** The verdict on whatever has been measured, with its figures. docs/reference/verdict.md gives the rule in words. */
export function judge(plan: Plan, stages: Stages, circumstances: Circumstances = {}): Verdict {
  const assessment = assess(plan, stages);
  const { main, second, unchecked, pairs: all } = assessment;
  const claim = claimOfFigures(assessment);
  const isReviewed = isCheckable(all) && all.some(({ hasGrades }) => hasGrades);
  const review = isReviewed ? checkScorer(plan, all, claim).review : undefined;
  const missing = [
    boundMissing(plan, main, currentPairs(stages), stages.target),
    second && boundMissing(secondGate(plan), second, stages[second.stage] ?? []),
  ].filter((bounds) => bounds !== undefined);
  const ruling = decide(plan, { ...assessment, ...circumstances, review, missing });

  const pairs = main.sampled ? labelledSample(plan, all) : all;
  const clusters = clustersOn(pairs, {}).length;
  const named = pairs.flatMap((pair) => (pair.named ? pair.id : []));
  const copies = plan.deterministic ? [] : copiedSides(pairs);
  const { open: _, ...figures } = main;
  return {
    ...figures,
    ...ruling,
    ...(requirementOf(plan) === 'no-harm' && !plan.saving && { noHarm: ruling.met }),
    ...(second && secondGateOf(second)),
    ...adviceOn(plan, pairs, main, ruling),
    holdout: circumstances.holdout,
    review,
    clusters,
    ...(ruling.verdict === 'adopt' && { blindSpot: blindSpot(clusters) }),
    ...(claim.verdict !== 'adopt' && isShortOfPlan(plan, pairs) && { stoppedEarly: true }),
    ...(unchecked.length > 0 && { unchecked }),
    ...(named.length > 0 && { named }),
    ...(copies.length > 0 && { copies }),
    ...(stages.recheck && { rechecked: true }),
    ...(stages.target && { targets: stages.target.map(targetTotals) }),
    unlabelledDifferences:
      Math.max(...[all, stages.shipped, stages.general, stages.target].map(countUnlabelled)) || undefined,
  };
}

/** The claim before people's grades have their say. */
export function scorersClaim(plan: Plan, stages: Stages): Claim {
  return claimOfFigures(assess(plan, stages));
}

function secondGateOf(second: NonNullable<Assessment['second']>): Pick<Verdict, 'shipped' | 'general'> {
  const { stage, passes, changes, cost, slices } = second;
  return { [stage]: { noHarm: passes, changes, ...(cost && { cost }), slices } };
}

/** What would decide a comparison that has not been decided. */
function adviceOn(
  plan: Plan,
  pairs: Pair[],
  main: StageResult,
  { reason, gate, needsLabels }: Ruling,
): Pick<Verdict, 'breakEven' | 'casesNeeded' | 'repeatsNeeded'> {
  const needsOtherThanRepeats = ['scorer-contradicted', 'checks-pending', 'missing-results'].includes(reason);
  const isHarmOpen =
    reason === 'harm-not-ruled-out' || (gate === 'could-not-tell' && !needsLabels && !needsOtherThanRepeats);
  return {
    ...(reason === 'one-better-one-worse' && { breakEven: breakEven(main) }),
    ...(reason === 'may-not-carry-over' && { casesNeeded: casesNeeded(plan, pairs) }),
    ...(isHarmOpen && { repeatsNeeded: repeatsNeeded(plan, pairs, main) }),
  };
}

function countUnlabelled(pairs: Pair[] = []): number {
  return sum(pairs.map((pair) => pair.unlabelled?.count ?? 0));
}
