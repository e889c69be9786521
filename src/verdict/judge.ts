import { sum } from '../stats/descriptive.ts';
import { blindSpot, breakEven, casesNeeded, repeatsNeeded } from './advice.ts';
import { type Answer, answerOn, isSample, isShortOfPlan, isYes } from './answer.ts';
import { deciding } from './change.ts';
import { showsGain, targetNeed, targetTotals } from './gain.ts';
import { afterReview, checkScorer, isCheckable } from './grades.ts';
import {
  clustersOn,
  copiedSides,
  currentPairs,
  informative,
  type Need,
  type Pair,
  repeatsDone,
  type Stage,
  type Stages,
} from './pairs.ts';
import { checkpointsReached, isGate, type Plan, secondStage } from './plan.ts';
import { blockingSlices } from './slices.ts';
import { labelledSample, leaning } from './unlabelled.ts';
import type { Verdict } from './verdict.ts';

/** The verdict on whatever has been measured. docs/reference/verdict.md gives the rule in words. */
export function judge(plan: Plan, stages: Stages): Verdict {
  const all = currentPairs(stages);
  const { open: _, ...scored } = standing(plan, stages).answer;
  const pairs = scored.sampled ? labelledSample(plan, all) : all;
  const review =
    isCheckable(all) && all.some(({ hasGrades }) => hasGrades)
      ? checkScorer(plan, all, scored).review
      : undefined;
  const answer = review ? { ...scored, review, ...afterReview(scored, review) } : scored;
  const { verdict, reason } = answer;
  const named = pairs.flatMap((pair) => (pair.named ? pair.id : []));
  const copies = plan.deterministic ? [] : copiedSides(pairs);
  const unlabelled = (some: Pair[] = []) => sum(some.map((pair) => pair.unlabelled?.count ?? 0));
  const clusters = clustersOn(pairs, {}).length;
  return {
    ...answer,
    clusters,
    ...(plan.question === 'no-harm' && !plan.saving && { noHarm: answer.gate === 'passed' }),
    ...(verdict !== 'adopt' && isShortOfPlan(plan, pairs) && { stoppedEarly: true }),
    ...(verdict === 'adopt' && { blindSpot: blindSpot(clusters) }),
    ...(reason === 'one-better-one-worse' && { breakEven: breakEven(answer) }),
    ...(reason === 'may-not-carry-over' && { casesNeeded: casesNeeded(plan, pairs) }),
    ...((reason === 'harm-not-ruled-out' ||
      (answer.gate === 'could-not-tell' && !answer.needsLabels && reason !== 'scorer-contradicted')) && {
      repeatsNeeded: repeatsNeeded(plan, pairs, answer),
    }),
    ...(named.length > 0 && { named }),
    ...(copies.length > 0 && { copies }),
    ...(stages.recheck && { rechecked: true }),
    ...(stages.target && { targets: stages.target.map(targetTotals) }),
    unlabelledDifferences:
      Math.max(unlabelled(all), unlabelled(stages.shipped ?? stages.general), unlabelled(stages.target)) ||
      undefined,
  };
}

/** The answer before people's grades have their say. */
export function scorersAnswer(plan: Plan, stages: Stages): Pick<Verdict, 'verdict' | 'reason' | 'gate'> {
  return standing(plan, stages).answer;
}

/** What to measure next, or undefined when there is enough to judge. */
export function nextNeed(plan: Plan, stages: Stages): Need | undefined {
  if (plan.targets?.length && !stages.target) return targetNeed(plan.targets);
  if (!stages.main)
    return { stage: 'main', repeats: checkpointsReached(plan, 0).now.repeats, size: plan.sizes?.[0] };
  return plan.question === 'none' ? undefined : standing(plan, stages).need;
}

/** What a comparison that runs to its planned repeats measures before its last checks. */
export function plannedNeeds({ repeats, targets }: Plan): Need[] {
  return [{ stage: 'main', repeats }, ...(targets ? [targetNeed(targets)] : [])];
}

/** The plan of the gate on the second stage. */
export function secondGate(plan: Plan): Plan {
  const question = plan.question === 'not-worse' ? plan.question : 'no-harm';
  const repeats = plan.fixed ? plan.repeats : Math.max(2, plan.repeats);
  return { ...plan, question, repeats, saving: undefined, sizes: undefined, targets: undefined };
}

interface Standing {
  answer: Answer & Pick<Verdict, 'shipped' | 'general' | 'unchecked'>;
  need?: Need;
}

/** The answer, and what it still needs: a further checkpoint, fresh replies, or the second stage. */
function standing(plan: Plan, stages: Stages): Standing {
  const pairs = currentPairs(stages);
  const answer: Standing['answer'] = answerOn(plan, pairs, stages.target);
  const needs = answer.open ? [nextCheckpoint(plan, pairs, stages.recheck ? 'recheck' : 'main')] : [];
  const unchecked: NonNullable<Verdict['unchecked']> = [];

  // Old replies may say that there is nothing here. Credit and blame both take fresh ones.
  if (makesClaim(plan, answer) && informative(pairs).some((pair) => pair.aged || pair.agedCandidate)) {
    unchecked.push('recheck');
    needs.push({
      stage: 'recheck',
      repeats: repeatsDone(pairs),
      size: isSample(plan, pairs) ? pairs.length : undefined,
    });
  }
  const second = secondStage(plan);
  if (!isYes(plan, answer)) {
    const wasYes =
      !answer.needsLabels &&
      stages.recheck &&
      stages.main &&
      plan.question !== 'either' &&
      isYes(plan, answerOn(plan, stages.main, stages.target));
    if (wasYes) Object.assign(answer, { verdict: 'not-shown', reason: 'baseline-changed' });
  } else if (second) {
    const [gate, measured] = [secondGate(plan), stages[second]];
    const other = measured && answerOn(gate, measured);
    if (other && !other.open) Object.assign(answer, withSecond(gate, second, answer, other));
    else {
      unchecked.push(second);
      needs.push(
        measured ? nextCheckpoint(gate, measured, second) : { stage: second, repeats: gate.repeats },
      );
    }
  }
  return { answer: unchecked.length > 0 ? { ...answer, unchecked } : answer, need: needs[0] };
}

function nextCheckpoint(plan: Plan, pairs: Pair[], stage: Stage): Need {
  if (isSample(plan, pairs))
    return { stage, repeats: 1, size: plan.sizes?.find((size) => size > pairs.length) };
  return { stage, repeats: checkpointsReached(plan, repeatsDone(pairs)).next?.repeats ?? 0 };
}

function makesClaim(plan: Plan, answer: Answer): boolean {
  if (plan.question === 'either') return deciding(answer).some(({ better, worse }) => better || worse);
  // Nobody should label replies that are about to be replaced.
  return isGate(plan) || answer.verdict !== 'not-shown' || answer.needsLabels !== undefined;
}

function withSecond(gate: Plan, stage: Stage, answer: Answer, other: Answer): Partial<Standing['answer']> {
  const { changes, cost, slices } = other;
  const noHarm = isYes(gate, other);
  const harm = stage === 'shipped' ? 'harm-as-shipped' : 'harm-without-policies';
  const reason = other.reason === 'unlabelled-differences' ? other.reason : harm;
  return {
    [stage]: { noHarm, changes, ...(cost && { cost }), slices },
    ...(!noHarm && { verdict: 'not-shown', reason, needsLabels: other.needsLabels && stage }),
    ...(answer.gate && other.gate !== 'passed' && { gate: other.gate }),
  };
}

export type HoldoutAnswer = 'confirmed' | 'contradicted' | 'inconclusive';

/** Stricter than on train, because a holdout gets five looks. */
const CONFIRMING_CHANCE = 0.005;

/** The one word that a look at the holdout gives. Totals would let a user tune to it. */
export function judgeHoldout(pairs: Pair[], plan: Plan): HoldoutAnswer {
  const look: Plan = { ...plan, fixed: true, candidates: 1, sizes: undefined };
  const answer = answerOn(look, pairs);
  if (plan.saving)
    return answer.gate === 'harm-found' ? 'contradicted' : isYes(look, answer) ? 'confirmed' : 'inconclusive';
  if (deciding(answer).some(({ worse }) => worse) || blockingSlices(answer).length > 0) return 'contradicted';
  return [pairs, leaning(pairs, 'worst')].every((some) => showsGain(look, some, CONFIRMING_CHANCE))
    ? 'confirmed'
    : 'inconclusive';
}
