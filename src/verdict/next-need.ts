import { sum } from '../stats/descriptive.ts';
import { signFlipScore } from '../stats/sign-flip.ts';
import { deciding, measureChanges, passesNoHarm } from './change.ts';
import { fixesTargets, targetNeed } from './gain.ts';
import { judge, judgeAfresh, type Verdict } from './judge.ts';
import { decidingScales, type Scale } from './measure.ts';
import {
  caseDifference,
  informative,
  type Need,
  type Pair,
  recheckNeed,
  rounds,
  type Stage,
  type Stages,
  withFreshReplies,
} from './pairs.ts';
import { type Checkpoint, nextCheckpoint, type Plan, strictness } from './plan.ts';

/** What to measure next, or undefined when there is enough to judge. */
export function nextNeed(plan: Plan, stages: Stages): Need | undefined {
  const { targets, question } = plan;
  if (targets?.length && !stages.target) return targetNeed(targets);
  const { main } = stages;
  if (!main) return { stage: 'main', repeats: mayStopEarly(plan, stages) ? 1 : plan.repeats };
  const done = rounds(main);
  if (done === 0 || question === 'probe') return undefined;
  const early = !plan.fixed && done < plan.repeats;
  if (early && !mayStopEarly(plan, stages)) return { stage: 'main', repeats: plan.repeats };
  // A fix that failed on its targets can't be adopted, whatever the rest of the set does.
  if (early && !targets?.length && earnsAnotherRound(plan, main)) return { stage: 'main', repeats: done + 1 };
  if (question === 'gain') return needToAdopt(plan, stages, main);
  if (question === 'no-harm') return needToPass(plan, stages, main);
  const measured = measureChanges(plan, main);
  if (!deciding(measured).some((change) => change.better || change.worse)) return undefined;
  // Two or three repeats often agree by luck, so a claim has to last until the planned ones.
  if (early) return { stage: 'main', repeats: done + 1 };
  return withFreshReplies(stages) ? undefined : recheckNeed(stages);
}

function mayStopEarly(plan: Plan, stages: Stages): boolean {
  if (plan.fixed || plan.question === 'no-harm' || plan.question === 'probe') return false;
  return !(stages.target && fixesTargets(plan, stages.target));
}

function needToPass(plan: Plan, stages: Stages, main: Pair[]): Need | undefined {
  const gate = (cases: Pair[]) => passesNoHarm(plan, cases, measureChanges(plan, cases));
  let passes = gate(main);
  if (passes) {
    const fresh = withFreshReplies(stages);
    if (!fresh) return recheckNeed(stages);
    passes = gate(fresh);
  }
  return passes === undefined ? extend('main', plan, main) : undefined;
}

function needToAdopt(plan: Plan, stages: Stages, main: Pair[]): Need | undefined {
  const verdict = judge(plan, stages);
  if (verdict.unchecked?.includes('recheck')) return recheckNeed(stages);
  if (verdict.unchecked?.includes('shipped')) {
    return stages.shipped
      ? extend('shipped', plan, stages.shipped)
      : { stage: 'shipped', repeats: plan.repeats };
  }
  const fresh = verdict.reason === 'baseline-changed' ? withFreshReplies(stages) : undefined;
  const open = fresh ? isOpen(plan, fresh, judgeAfresh(plan, stages, fresh)) : isOpen(plan, main, verdict);
  return open ? extend('main', plan, main) : undefined;
}

/** Whether more repeats could still turn this verdict into `adopt`. */
function isOpen(plan: Plan, cases: Pair[], { reason, stoppedEarly }: Verdict): boolean {
  const checkpoint = nextCheckpoint(plan, cases);
  if (!checkpoint || stoppedEarly) return false;
  if (reason === 'harm-not-ruled-out') return true;
  return (
    (reason === 'may-not-carry-over' || reason === 'no-difference') &&
    earnsAnotherCheckpoint(plan, cases, checkpoint)
  );
}

function extend(stage: Stage, plan: Plan, cases: Pair[]): Need | undefined {
  const checkpoint = nextCheckpoint(plan, cases);
  return checkpoint && { stage, repeats: checkpoint.repeats };
}

/** Before the planned repeats: whether enough more cases are better than worse to pay for another round. */
function earnsAnotherRound(plan: Plan, cases: readonly Pair[]): boolean {
  const bar = Math.min(1.5, 0.5 * rounds(cases));
  const leads = caseSigns(plan, cases).map(lead);
  if (plan.question === 'either') return leads.some((each) => Math.abs(each) >= bar);
  return leads.some((each) => each >= bar + strictness(plan));
}

/** After them: whether a gain that isn't shown yet may only be hidden by a few noisy replies. */
function earnsAnotherCheckpoint(plan: Plan, cases: readonly Pair[], checkpoint: Checkpoint): boolean {
  if (informative(cases).every((each) => each.steady)) return false;
  return caseSigns(plan, cases).some((signs) => {
    const bestP = 0.5 ** signs.filter((sign) => sign < 0).length;
    return bestP <= checkpoint.chance && lead(signs) >= 2 + strictness(plan);
  });
}

/** Which way each case moved, on each deciding scale. An exchange rate weights the two measures' directions. */
function caseSigns(plan: Plan, cases: readonly Pair[]): number[][] {
  const sign = (pair: Pair, scale: Scale) =>
    sum(
      Object.entries(scale).map(([name, weight]) => weight * Math.sign(caseDifference(pair, { [name]: 1 }))),
    );
  return decidingScales(plan, cases).map((scale) => informative(cases).map((pair) => sign(pair, scale)));
}

/** (cases better − cases worse) / √(cases changed). One wild reply can't move it far, as it can a total. */
function lead(signs: number[]): number {
  return -signFlipScore(signs);
}

/** What a comparison that runs to its planned repeats measures before its last checks. */
export function plannedNeeds({ repeats, targets }: Plan): Need[] {
  const main: Need = { stage: 'main', repeats };
  return targets ? [main, targetNeed(targets)] : [main];
}
