import { ERROR_KINDS } from '../score/errors.ts';
import { blindSpot, casesNeeded, repeatsNeeded } from './advice.ts';
import { type Changes, confirmedBy, deciding, measureChanges, rulesOutHarm } from './change.ts';
import { showsGain } from './gain.ts';
import { passesNoHarm } from './no-harm.ts';
import { rounds } from './pairs.ts';
import { withFreshReplies } from './recheck.ts';
import { fixesTargets, targetTotals } from './targets.ts';
import type { PairedCase, Plan, Stage, Trial } from './trial.ts';
import type { Reason, Verdict } from './verdict.ts';

type Finding = Omit<Verdict, 'changes'>;
type Facts = Omit<Verdict, 'verdict' | 'reason'>;

/** The verdict on whatever has been measured. docs/verdict.md gives the rule in words. */
export function judge(plan: Plan, trial: Trial): Verdict {
  const facts = gatherFacts(plan, trial);
  if (facts.noHarm && failsGateAfresh(plan, trial))
    return { ...notShown('baseline-changed'), ...facts, noHarm: false };
  return { ...(findHarm(facts) ?? findGain(plan, trial, facts)), ...facts };
}

/** The verdict if the re-check's fresh replies had been there all along. */
export function judgeAfresh(plan: Plan, { target }: Trial, fresh: PairedCase[]): Verdict {
  const main = fresh.map((each) => ({ ...each, aged: false, agedCandidate: false }));
  return judge({ ...plan, policiesLeftOut: false }, { main, target });
}

function failsGateAfresh(plan: Plan, trial: Trial): boolean {
  const fresh = trial.recheck && withFreshReplies(trial);
  return fresh !== undefined && passesNoHarm(plan, fresh, measureChanges(plan, fresh)) !== true;
}

function gatherFacts(plan: Plan, trial: Trial): Facts {
  const main = trial.main ?? [];
  const measured = measureChanges(plan, main);
  const fresh = plan.question === 'either' && trial.recheck && withFreshReplies(trial);
  const done = rounds(main);
  const stoppedEarly = !plan.fixed && done > 0 && done < plan.repeats;
  const facts: Facts = fresh ? confirmedBy(measureChanges(plan, fresh), measured) : { ...measured };
  if (stoppedEarly) facts.stoppedEarly = true;
  if (trial.target) facts.targets = targetTotals(trial.target);
  if (plan.question === 'no-harm')
    facts.noHarm = !stoppedEarly && passesNoHarm(plan, main, measured) === true;
  return facts;
}

function findHarm(measured: Changes): Finding | undefined {
  if (!deciding(measured).some((change) => change.worse)) return undefined;
  const { changes, cost } = measured;
  const worse = ERROR_KINDS.find((kind) => changes[kind]?.worse);
  const gained = Object.values(changes).find((change) => change.better && !change.worse);
  if (cost || !worse || !gained) return { verdict: 'reject', reason: 'worse' };
  const rate = (changes[worse]?.difference ?? 0) / -gained.difference;
  const priced = rate > 0 && Number.isFinite(rate);
  return {
    verdict: 'trade-off',
    reason: 'one-better-one-worse',
    ...(priced && { breakEven: { worse, rate } }),
  };
}

function findGain(plan: Plan, trial: Trial, facts: Facts): Finding {
  const main = trial.main ?? [];
  if (main.length > 0 && main.every((each) => each.identical)) return notShown('identical');
  if (plan.question === 'probe') return notShown('probe');
  const aimed = Boolean(plan.targets?.length);
  if (aimed ? fixesTargets(plan, trial.target ?? []) : showsGain(plan, main)) {
    if (facts.stoppedEarly || rounds(main) === 0) return notShown('stopped-early');
    if (rulesOutHarm(facts) && facts.noHarm !== false) return checkAdoption(plan, trial, aimed);
    return { ...notShown('harm-not-ruled-out'), repeatsNeeded: repeatsNeeded(plan, main) };
  }
  if (aimed) return notShown('not-fixed');
  if (deciding(facts).some((change) => change.better)) {
    return { ...notShown('may-not-carry-over'), casesNeeded: casesNeeded(plan, main) };
  }
  return notShown(facts.stoppedEarly ? 'stopped-early' : 'no-difference');
}

/** The last two hurdles: the verdict holds against a fresh baseline, and nothing breaks with the policies in. */
function checkAdoption(plan: Plan, trial: Trial, aimed: boolean): Finding {
  const main = trial.main ?? [];
  const unchecked: Stage[] = [];
  const fresh = withFreshReplies(trial);
  if (!fresh) unchecked.push('recheck');
  else if (fresh !== main && judgeAfresh(plan, trial, fresh).verdict !== 'adopt')
    return notShown('baseline-changed');
  const shipped = plan.policiesLeftOut ? judgeShipped(plan, trial) : undefined;
  if (shipped?.noHarm === false) return { ...notShown('harm-as-shipped'), shipped };
  if (plan.policiesLeftOut && !shipped) unchecked.push('shipped');
  if (unchecked.length > 0 && plan.question !== 'gain') return notShown('gain-unchecked');
  return {
    verdict: 'adopt',
    reason: aimed ? 'fixed-on-targets' : 'gain',
    blindSpot: blindSpot(main.length),
    ...(shipped && { shipped }),
    ...(unchecked.length > 0 && { unchecked }),
  };
}

function judgeShipped(plan: Plan, { shipped }: Trial): Verdict['shipped'] {
  if (!shipped) return undefined;
  const measured = measureChanges(plan, shipped);
  const noHarm = passesNoHarm(plan, shipped, measured);
  return noHarm === undefined ? undefined : { noHarm, ...measured };
}

function notShown(reason: Reason): Finding {
  return { verdict: 'not-shown', reason };
}
