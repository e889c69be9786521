import { deciding, measureChanges } from './change.ts';
import { judge, judgeAfresh } from './judge.ts';
import { nextLook } from './looks.ts';
import { passesNoHarm } from './no-harm.ts';
import { rounds } from './pairs.ts';
import { recheckNeed, withFreshReplies } from './recheck.ts';
import { earnsAnotherLook, earnsAnotherRound } from './stopping.ts';
import { fixesTargets, pairsPerTarget } from './targets.ts';
import type { Need, PairedCase, Plan, Stage, Trial } from './trial.ts';
import type { Verdict } from './verdict.ts';

/** What to measure next, or undefined when the trial is ready to be judged. */
export function nextNeed(plan: Plan, trial: Trial): Need | undefined {
  const { targets, question } = plan;
  if (targets?.length && !trial.target) {
    return { stage: 'target', repeats: pairsPerTarget(targets.length), cases: targets };
  }
  const { main } = trial;
  if (!main) return { stage: 'main', repeats: mayStopEarly(plan, trial) ? 1 : plan.repeats };
  const done = rounds(main);
  if (done === 0 || question === 'probe') return undefined;
  const early = !plan.fixed && done < plan.repeats;
  if (early && !mayStopEarly(plan, trial)) return { stage: 'main', repeats: plan.repeats };
  // A fix that failed on its targets can't be adopted, whatever the rest of the set does.
  if (early && !targets?.length && earnsAnotherRound(plan, main)) return { stage: 'main', repeats: done + 1 };
  if (question === 'gain') return needToAdopt(plan, trial, main);
  if (question === 'no-harm') return needToPass(plan, trial, main);
  const measured = measureChanges(plan, main);
  if (!deciding(measured).some((change) => change.better || change.worse)) return undefined;
  // Two or three repeats often agree by luck, so a claim has to last until the planned ones.
  if (early) return { stage: 'main', repeats: done + 1 };
  return withFreshReplies(trial) ? undefined : recheckNeed(trial);
}

function mayStopEarly(plan: Plan, trial: Trial): boolean {
  if (plan.fixed || plan.question === 'no-harm' || plan.question === 'probe') return false;
  return !(trial.target && fixesTargets(plan, trial.target));
}

function needToPass(plan: Plan, trial: Trial, main: PairedCase[]): Need | undefined {
  const gate = (cases: PairedCase[]) => passesNoHarm(plan, cases, measureChanges(plan, cases));
  let passes = gate(main);
  if (passes) {
    const fresh = withFreshReplies(trial);
    if (!fresh) return recheckNeed(trial);
    passes = gate(fresh);
  }
  return passes === undefined ? extend('main', plan, main) : undefined;
}

function needToAdopt(plan: Plan, trial: Trial, main: PairedCase[]): Need | undefined {
  const verdict = judge(plan, trial);
  if (verdict.unchecked?.includes('recheck')) return recheckNeed(trial);
  if (verdict.unchecked?.includes('shipped')) {
    return trial.shipped
      ? extend('shipped', plan, trial.shipped)
      : { stage: 'shipped', repeats: plan.repeats };
  }
  const fresh = verdict.reason === 'baseline-changed' ? withFreshReplies(trial) : undefined;
  const open = fresh ? isOpen(plan, fresh, judgeAfresh(plan, trial, fresh)) : isOpen(plan, main, verdict);
  return open ? extend('main', plan, main) : undefined;
}

/** Whether more repeats could still turn this verdict into `adopt`. */
function isOpen(plan: Plan, cases: PairedCase[], { reason, stoppedEarly }: Verdict): boolean {
  const look = nextLook(plan, cases);
  if (!look || stoppedEarly) return false;
  if (reason === 'harm-not-ruled-out') return true;
  return (
    (reason === 'may-not-carry-over' || reason === 'no-difference') && earnsAnotherLook(plan, cases, look)
  );
}

function extend(stage: Stage, plan: Plan, cases: PairedCase[]): Need | undefined {
  const look = nextLook(plan, cases);
  return look && { stage, repeats: look.repeats };
}
