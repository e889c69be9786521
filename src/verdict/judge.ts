import { blindSpot, casesNeeded, repeatsNeeded } from './advice.ts';
import { type Changes, confirmedBy, deciding, measureChanges, passesNoHarm, rulesOutHarm } from './change.ts';
import { fixesTargets, showsGain, type TargetTotals, targetTotals } from './gain.ts';
import { type Pair, rounds, type Stages, withFreshReplies } from './pairs.ts';
import type { Plan } from './plan.ts';

export type Reason =
  | 'one-better-one-worse'
  | 'worse'
  | 'gain'
  | 'fixed-on-targets'
  | 'harm-not-ruled-out'
  | 'harm-as-shipped'
  | 'baseline-changed'
  | 'gain-unchecked'
  | 'not-fixed'
  | 'may-not-carry-over'
  | 'probe'
  | 'stopped-early'
  | 'identical'
  | 'no-difference';

type LastCheck = 'recheck' | 'shipped';

export interface Verdict extends Changes {
  verdict: 'adopt' | 'reject' | 'trade-off' | 'not-shown';
  reason: Reason;

  /** Fewer repeats were run than planned, so harm was not fully measured. */
  stoppedEarly?: boolean;
  /** The no-harm gate's answer, when that was the question. */
  noHarm?: boolean;
  /** The no-harm gate on the variants as they ship. */
  shipped?: Changes & { noHarm: boolean };
  /** For a trade-off: the measure that got worse, and its new errors for each one removed from the other. */
  breakEven?: { worse: string; better: string; rate: number };
  /** For `harm-not-ruled-out`: the repeats that would likely settle it; absent if more than 50. */
  repeatsNeeded?: number;
  /** For `may-not-carry-over`: about how many cases would settle it; absent with no sign of a gain. */
  casesNeeded?: number;
  /** For `adopt`: a problem in a smaller share of cases than this may be absent from the set. */
  blindSpot?: number;
  /** Each target's errors over its fresh pairs. */
  targets?: TargetTotals[];
  /** Checks that an `adopt` still awaits. The loop runs them, so only a verdict scored again can show any. */
  unchecked?: LastCheck[];
}

type Answer = Omit<Verdict, 'changes'>;
type Facts = Omit<Verdict, 'verdict' | 'reason'>;

/** The verdict on whatever has been measured. docs/reference/verdict.md gives the rule in words. */
export function judge(plan: Plan, stages: Stages): Verdict {
  const facts = gatherFacts(plan, stages);
  if (facts.noHarm && failsGateAfresh(plan, stages))
    return { ...notShown('baseline-changed'), ...facts, noHarm: false };
  return { ...(findHarm(facts) ?? findGain(plan, stages, facts)), ...facts };
}

/** The verdict if the re-check's fresh replies had been there all along. */
export function judgeAfresh(plan: Plan, { target }: Stages, fresh: Pair[]): Verdict {
  const main = fresh.map((each) => ({ ...each, aged: false, agedCandidate: false }));
  return judge({ ...plan, policiesLeftOut: false }, { main, target });
}

function failsGateAfresh(plan: Plan, stages: Stages): boolean {
  const fresh = stages.recheck && withFreshReplies(stages);
  return fresh !== undefined && passesNoHarm(plan, fresh, measureChanges(plan, fresh)) !== true;
}

function gatherFacts(plan: Plan, stages: Stages): Facts {
  const main = stages.main ?? [];
  const measured = measureChanges(plan, main);
  const fresh = plan.question === 'either' && stages.recheck && withFreshReplies(stages);
  const done = rounds(main);
  const stoppedEarly = !plan.fixed && done > 0 && done < plan.repeats;
  const facts: Facts = fresh ? confirmedBy(measureChanges(plan, fresh), measured) : { ...measured };
  if (stoppedEarly) facts.stoppedEarly = true;
  if (stages.target) facts.targets = stages.target.map(targetTotals);
  if (plan.question === 'no-harm')
    facts.noHarm = !stoppedEarly && passesNoHarm(plan, main, measured) === true;
  return facts;
}

function findHarm(measured: Changes): Answer | undefined {
  if (!deciding(measured).some((change) => change.worse)) return undefined;
  const { changes, cost } = measured;
  const worse = Object.keys(changes).find((name) => changes[name]?.worse);
  const better = Object.keys(changes).find((name) => changes[name]?.better && !changes[name].worse);
  if (cost || !worse || !better) return { verdict: 'reject', reason: 'worse' };
  const rate = (changes[worse]?.difference ?? 0) / -(changes[better]?.difference ?? 0);
  const priced = rate > 0 && Number.isFinite(rate);
  return {
    verdict: 'trade-off',
    reason: 'one-better-one-worse',
    ...(priced && { breakEven: { worse, better, rate } }),
  };
}

function findGain(plan: Plan, stages: Stages, facts: Facts): Answer {
  const main = stages.main ?? [];
  if (main.length > 0 && main.every((each) => each.identical)) return notShown('identical');
  if (plan.question === 'probe') return notShown('probe');
  const aimed = Boolean(plan.targets?.length);
  if (aimed ? fixesTargets(plan, stages.target ?? []) : showsGain(plan, main)) {
    if (facts.stoppedEarly || rounds(main) === 0) return notShown('stopped-early');
    if (rulesOutHarm(facts) && facts.noHarm !== false) return checkAdoption(plan, stages, aimed);
    return { ...notShown('harm-not-ruled-out'), repeatsNeeded: repeatsNeeded(plan, main) };
  }
  if (aimed) return notShown('not-fixed');
  if (deciding(facts).some((change) => change.better)) {
    return { ...notShown('may-not-carry-over'), casesNeeded: casesNeeded(plan, main) };
  }
  return notShown(facts.stoppedEarly ? 'stopped-early' : 'no-difference');
}

/** The last two hurdles: the verdict holds against a fresh baseline, and nothing breaks as the variants ship. */
function checkAdoption(plan: Plan, stages: Stages, aimed: boolean): Answer {
  const main = stages.main ?? [];
  const unchecked: LastCheck[] = [];
  const fresh = withFreshReplies(stages);
  if (!fresh) unchecked.push('recheck');
  else if (fresh !== main && judgeAfresh(plan, stages, fresh).verdict !== 'adopt')
    return notShown('baseline-changed');
  const shipped = plan.policiesLeftOut ? judgeShipped(plan, stages) : undefined;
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

function judgeShipped(plan: Plan, { shipped }: Stages): Verdict['shipped'] {
  if (!shipped) return undefined;
  const measured = measureChanges(plan, shipped);
  const noHarm = passesNoHarm(plan, shipped, measured);
  return noHarm === undefined ? undefined : { noHarm, ...measured };
}

function notShown(reason: Reason): Answer {
  return { verdict: 'not-shown', reason };
}

/** Stricter than on train, because a holdout gets five looks. */
const CONFIRMING_CHANCE = 0.005;

export type HoldoutAnswer = 'confirmed' | 'contradicted' | 'inconclusive';

/** The one word that a look at the holdout gives. Totals would let a user tune to it. */
export function judgeHoldout(cases: Pair[], plan: Plan): HoldoutAnswer {
  const checkpoint: Plan = { ...plan, question: 'gain', fixed: true, candidates: 1 };
  if (deciding(measureChanges(checkpoint, cases)).some((change) => change.worse)) return 'contradicted';
  return showsGain(checkpoint, cases, CONFIRMING_CHANCE) ? 'confirmed' : 'inconclusive';
}
