import { deciding } from './change.ts';
import { targetNeed } from './gain.ts';
import { pairedOnly } from './missing.ts';
import {
  currentPairs,
  informative,
  type Need,
  type Pair,
  repeatsDone,
  type SecondStage,
  type Stage,
  type Stages,
} from './pairs.ts';
import { checkpointsReached, isGate, type Plan, secondGate } from './plan.ts';
import { remembered } from './remembered.ts';
import { isSample, isYes, type StageResult, stageResult } from './stage-result.ts';
import type { Verdict } from './verdict.ts';

/** What all the stages that have been measured say, and what is still to be measured. */
export interface Assessment {
  /** The cases that the figures are on. */
  pairs: Pair[];
  main: StageResult;
  /** Older replies gave a yes, and fresh ones do not. */
  fadedOnRecheck: boolean;
  /** The gate on the second stage, once it has ended. */
  second?: StageResult & { stage: SecondStage; passes: boolean };
  unchecked: NonNullable<Verdict['unchecked']>;
  need?: Need;
}

/** What to measure next, or undefined when there is enough to judge. */
export function nextNeed(plan: Plan, stages: Stages): Need | undefined {
  if (plan.targets?.length && !stages.target) return targetNeed(plan.targets);
  if (!stages.main)
    return { stage: 'main', repeats: checkpointsReached(plan, 0).now.repeats, size: plan.sizes?.[0] };
  return plan.question === 'none' ? undefined : assess(plan, stages).need;
}

/** What a comparison that runs to its planned repeats measures before its last checks. */
export function plannedNeeds({ repeats, targets }: Plan): Need[] {
  return [{ stage: 'main', repeats }, ...(targets ? [targetNeed(targets)] : [])];
}

/** The loop's last look and the verdict are on the very same pairs, so they share the work. */
const assessments = remembered((_: Pair[]): { latest?: { inputs: unknown[]; result: Assessment } } => ({}));

export function assess(plan: Plan, stages: Stages): Assessment {
  const known = assessments(stages.main ?? []);
  const inputs = [plan, stages.recheck, stages.shipped, stages.general, stages.target];
  if (!known.latest?.inputs.every((input, at) => input === inputs[at]))
    known.latest = { inputs, result: assessAfresh(plan, stages) };
  return known.latest.result;
}

function assessAfresh(given: Plan, stages: Stages): Assessment {
  const asked = currentPairs(stages);
  const pairs = pairedOnly(asked);
  // A sample that has lost cases is no longer a fair one, so it gives way to the whole set.
  const plan = pairs === asked ? given : { ...given, sizes: undefined };
  const main = stageResult(plan, pairs, stages.target);
  const needs: Need[] = [];
  const unchecked: Assessment['unchecked'] = [];
  if (pairs !== asked && isSample(given, asked)) needs.push({ stage: 'main', repeats: 1 });
  if (main.open) needs.push(nextCheckpoint(plan, pairs, stages.recheck ? 'recheck' : 'main'));

  // Old replies may say that there is nothing here. Credit and blame both take fresh ones.
  if (makesClaim(plan, main) && informative(pairs).some((pair) => pair.aged || pair.agedCandidate)) {
    unchecked.push('recheck');
    needs.push({
      stage: 'recheck',
      repeats: repeatsDone(pairs),
      size: isSample(plan, pairs) ? pairs.length : undefined,
    });
  }

  let second: Assessment['second'];
  const stage = plan.secondStage;
  if (stage && isYes(plan, main)) {
    const gate = secondGate(plan);
    const measured = stages[stage] && pairedOnly(stages[stage]);
    const result = measured && stageResult(gate, measured);
    if (result && !result.open) second = { ...result, stage, passes: isYes(gate, result) };
    else {
      unchecked.push(stage);
      needs.push(measured ? nextCheckpoint(gate, measured, stage) : { stage, repeats: gate.repeats });
    }
  }
  return { pairs, main, fadedOnRecheck: hasFaded(plan, stages, main), second, unchecked, need: needs[0] };
}

function hasFaded(plan: Plan, { main, recheck, target }: Stages, now: StageResult): boolean {
  if (!main || !recheck || plan.question === 'either' || now.needsLabels || isYes(plan, now)) return false;
  return isYes(plan, stageResult(plan, pairedOnly(main), target));
}

function nextCheckpoint(plan: Plan, pairs: Pair[], stage: Stage): Need {
  if (isSample(plan, pairs))
    return { stage, repeats: 1, size: plan.sizes?.find((size) => size > pairs.length) };
  return { stage, repeats: checkpointsReached(plan, repeatsDone(pairs)).next?.repeats ?? 0 };
}

function makesClaim(plan: Plan, result: StageResult): boolean {
  if (plan.question === 'either') return deciding(result).some(({ better, worse }) => better || worse);
  // Nobody should label replies that are about to be replaced.
  return isGate(plan) || result.verdict !== 'not-shown' || result.needsLabels !== undefined;
}
