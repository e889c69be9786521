import { measureChanges } from './change.ts';
import { looksPromising } from './early-stop.ts';
import { judge } from './judge.ts';
import { passesNoHarm } from './no-harm.ts';
import { gainRepeats, isExtended, pairCount, rounds } from './pairs.ts';
import { casesToRecheck } from './recheck.ts';
import { fixesTargets, pairsPerTarget } from './targets.ts';
import type { Need, PairedCase, Plan, Trial } from './trial.ts';

/** What to measure next, or undefined when the trial is ready to be judged. */
export function nextNeed(plan: Plan, trial: Trial): Need | undefined {
  const { targets, question } = plan;
  if (targets?.length && !trial.target) {
    return { stage: 'target', repeats: pairsPerTarget(targets.length), cases: targets };
  }
  const { main } = trial;
  if (!main) return { stage: 'main', repeats: goesRoundByRound(plan, trial) ? 1 : plan.repeats };
  const done = rounds(main);
  if (done === 0 || question === 'probe') return undefined;
  if (!plan.fixed && done < plan.repeats) {
    if (!goesRoundByRound(plan, trial)) return { stage: 'main', repeats: plan.repeats };
    // A fix that failed on its targets can't be adopted, whatever the rest of the set does.
    return !targets?.length && looksPromising(plan, main) ? { stage: 'main', repeats: done + 1 } : undefined;
  }
  if (question === 'gain') return needToAdopt(plan, trial, main);
  if (question === 'no-harm' && passesNoHarm(plan, main, measureChanges(plan, main)) === undefined) {
    return { stage: 'main', repeats: 2 * plan.repeats };
  }
  return undefined;
}

function goesRoundByRound(plan: Plan, trial: Trial): boolean {
  if (plan.fixed || plan.question === 'no-harm' || plan.question === 'probe') return false;
  return !(trial.target && fixesTargets(plan, trial.target));
}

function needToAdopt(plan: Plan, trial: Trial, main: PairedCase[]): Need | undefined {
  const { reason, unchecked } = judge(plan, trial);
  if (reason === 'harm-not-ruled-out' && !plan.fixed && !isExtended(plan, main)) {
    return { stage: 'main', repeats: 2 * plan.repeats };
  }
  if (unchecked?.includes('recheck') && !trial.recheck) return recheckNeed(plan, main);
  if (unchecked?.includes('shipped'))
    return { stage: 'shipped', repeats: (trial.shipped ? 2 : 1) * plan.repeats };
  return undefined;
}

function recheckNeed(plan: Plan, main: PairedCase[]): Need {
  const cases = casesToRecheck(plan, main);
  const repeats = cases.reduce((least, each) => Math.min(least, pairCount(each)), gainRepeats(plan));
  return { stage: 'recheck', repeats, cases: cases.map(({ id }) => id) };
}
