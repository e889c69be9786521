import { type Change, type Changes, deciding, isOneWay, isWithinMargin, measureChanges } from './change.ts';
import { fixesTargets, leads, measureSaving, showsGain } from './gain.ts';
import { estimateHarm } from './harm.ts';
import { decidingScales } from './measure.ts';
import { clustersOn, copiedSides, informative, type Pair, repeatsDone } from './pairs.ts';
import { checkpointsReached, extraDeviations, isGate, type Plan } from './plan.ts';
import { blockingSlices } from './slices.ts';
import { forSample, labelledSample, settles, withUnlabelledAt } from './unlabelled.ts';
import type { Claim, GateAnswer, Reason, Verdict } from './verdict.ts';

/** What one stage's figures say to the plan's question. `decide` has the last word. */
export interface StageResult extends Claim, Changes, Pick<Verdict, 'saving' | 'needsLabels' | 'sampled'> {
  /** The next checkpoint could change it. */
  open: boolean;
}

/** Harm that is surely over this share of the margin will not be ruled out by any checkpoint. */
const SHARE_TO_GIVE_UP = 0.4;

/** The least gain that all the cases would likely show leads by this many standard deviations on them. */
const LEAD_OF_LEAST_GAIN = 2.8;
/** A sample may fall this many standard deviations short of its share of that lead, by bad luck alone. */
const LUCK_OF_A_SAMPLE = 1.8;

/** Whether a claim says yes to the plan's question. */
export function isYes(
  { question, saving }: Pick<Plan, 'question' | 'saving'>,
  { verdict, gate }: Claim,
): boolean {
  if (question === 'not-worse') return gate !== 'harm-found';
  return question === 'no-harm' && !saving ? gate === 'passed' : verdict === 'adopt';
}

/** The result, if it stands however the unlabelled differences fall, or if a labelled sample of the cases settles it. */
export function stageResult(plan: Plan, pairs: readonly Pair[], targets?: Pair[]): StageResult {
  const labelled = resultOnLabels(plan, pairs, targets);
  const isUnsure = (some: readonly Pair[] = []) => some.some(({ unlabelled }) => unlabelled);
  if (plan.question === 'either' || plan.question === 'probe' || !(isUnsure(pairs) || isUnsure(targets)))
    return labelled;

  const resultAt = (way: 'worst' | 'best') =>
    resultOnLabels(plan, withUnlabelledAt(pairs, way), targets && withUnlabelledAt(targets, way));
  const worst = resultAt('worst');
  const best = resultAt('best');
  const holds = (key: 'verdict' | 'gate') => worst[key] === labelled[key] && best[key] === labelled[key];
  const unshown = { ...labelled, verdict: 'not-shown', reason: 'unlabelled-differences' } as const;
  if (holds('gate') && holds('verdict') && (labelled.open || !best.open)) return labelled;
  if (isGate(plan) && !plan.saving && holds('gate')) return holds('verdict') ? labelled : unshown;

  const sample = targets || isSample(plan, pairs) ? [] : labelledSample(plan, pairs);
  const early = sample.length > 0 && resultOnLabels(forSample(plan), sample);
  if (early && settles(early, { labelled, worst, best }))
    return { ...early, sampled: sample.length, open: false };
  // Labels may yet turn a rejection into a trade-off, but cannot undo its harm.
  if (best.verdict === 'reject' || best.verdict === 'trade-off') return { ...labelled, needsLabels: 'main' };
  return {
    ...unshown,
    gate: labelled.gate && (holds('gate') ? labelled.gate : 'could-not-tell'),
    open: worst.open,
    needsLabels: 'main',
  };
}

function resultOnLabels(plan: Plan, pairs: readonly Pair[], targets?: Pair[]): StageResult {
  const changes = measureChanges(plan, pairs);
  const gained = targets ? fixesTargets(plan, targets) : !isSample(plan, pairs) && showsGain(plan, pairs);
  const [verdict, reason] = gainClaim(plan, pairs, changes, gained);
  const hasMoreToAsk =
    isSample(plan, pairs) || checkpointsReached(plan, repeatsDone(pairs)).next !== undefined;
  const canGoOn = informative(pairs).length > 0 && hasMoreToAsk;
  const result: StageResult = { ...changes, verdict, reason, open: false };
  if (isGate(plan)) return gateResult(plan, pairs, result, canGoOn);
  if (verdict === 'adopt' || reason === 'slice-worse' || reason === 'not-fixed') return result;
  // A sample in which every request is the same says nothing about the cases still to come.
  if (reason === 'identical') return { ...result, open: isSample(plan, pairs) };
  return { ...result, open: canGoOn && isWorthMore(plan, pairs, result, gained) };
}

/** Is the candidate better? The first line that applies says. */
function gainClaim(
  plan: Plan,
  pairs: readonly Pair[],
  changes: Changes,
  gained: boolean,
): [Verdict['verdict'], Reason] {
  const measures = deciding(changes);
  if (measures.some(({ worse }) => worse)) {
    const isTrade = measures.some(({ better, worse }) => better && !worse);
    return isTrade ? ['trade-off', 'one-better-one-worse'] : ['reject', 'worse'];
  }
  if (pairs.length > 0 && pairs.every(({ identical }) => identical)) return ['not-shown', 'identical'];
  if (plan.question === 'probe') return ['not-shown', 'probe'];
  if (gained) {
    if (blockingSlices(changes).length > 0) return ['trade-off', 'slice-worse'];
    if (measures.every(isWithinMargin)) return ['adopt', plan.targets?.length ? 'fixed-on-targets' : 'gain'];
    return ['not-shown', 'harm-not-ruled-out'];
  }
  if (plan.targets?.length) return ['not-shown', 'not-fixed'];

  // Repeats that never differ cannot show a gain to be more than noise, but one with no loss anywhere is worth naming.
  const looksBetter = copiedSides(pairs).length > 0 && measures.some(isOneWay);
  if (looksBetter || measures.some(({ better }) => better)) return ['not-shown', 'may-not-carry-over'];
  return ['not-shown', isShortOfPlan(plan, pairs) ? 'stopped-early' : 'no-difference'];
}

/** Adds the gate's answer to what the figures say of a gain. With a saving to show, that takes the gain's place. */
function gateResult(plan: Plan, pairs: readonly Pair[], onGain: StageResult, canGoOn: boolean): StageResult {
  const within = deciding(onGain).every(isWithinMargin);
  const worse = deciding(onGain).some(
    (change) => change.worse && (plan.question === 'not-worse' || !isWithinMargin(change)),
  );
  const sliceWorse = blockingSlices(onGain).length > 0;
  const gate: GateAnswer = worse || sliceWorse ? 'harm-found' : within ? 'passed' : 'could-not-tell';
  const open = canGoOn && !within && mayRuleOutHarm(plan, pairs, onGain);
  const of = onGain.reason === 'identical' ? undefined : plan.saving;
  const saving = of && measureSaving(plan, pairs, of);
  const gated = { ...onGain, gate, open, ...(saving && { saving }) };

  if (sliceWorse && onGain.verdict === 'not-shown')
    return { ...gated, verdict: 'reject', reason: 'slice-worse' };
  if (!saving || gate === 'harm-found') return gated;
  if (!saving.shown) return { ...gated, verdict: 'not-shown', reason: 'no-saving', open: false };
  if (gate !== 'passed') return { ...gated, verdict: 'not-shown', reason: 'harm-not-ruled-out' };
  return { ...gated, verdict: 'adopt', reason: saving.of === 'cost' ? 'cheaper' : 'faster' };
}

/** More repeats cannot help where harm is sure, nor where the repeats are copies and the cases disagree. */
function mayRuleOutHarm(plan: Plan, pairs: readonly Pair[], changes: Changes): boolean {
  const areCopies = copiedSides(pairs).length === 2 && repeatsDone(pairs) >= plan.repeats;
  return decidingScales(plan, pairs).every((scale, index) => {
    const change = deciding(changes)[index] as Change;
    const harm = estimateHarm(plan, pairs, clustersOn(pairs, scale));
    if (areCopies)
      return isWithinMargin({
        ...change,
        ceiling: Math.min(change.ceiling, harm.ceilingAt(Number.POSITIVE_INFINITY)),
      });
    // The range across cases is the surer sign while there are too few repeats to know the noise.
    return Math.max(harm.floor, change.range[0]) <= SHARE_TO_GIVE_UP * change.margin;
  });
}

/** Whether a comparison that has adopted nothing yet earns its next checkpoint. */
function isWorthMore(plan: Plan, pairs: readonly Pair[], result: StageResult, gained: boolean): boolean {
  const done = repeatsDone(pairs);
  const leadsByScale = leads(plan, pairs);
  const reaches = (bar: number) => leadsByScale.some(({ lead }) => lead >= bar + extraDeviations(plan));
  // A lead is in standard deviations, and a little more is asked of it with each repeat.
  const earlyBar = Math.min(1.5, 0.5 * done);
  if (plan.question === 'either') {
    // Two or three repeats often agree by luck, so a claim has to last until the planned ones.
    return (
      deciding(result).some(({ better, worse }) => better || worse) ||
      leadsByScale.some(({ lead }) => Math.abs(lead) >= earlyBar)
    );
  }
  if (isSample(plan, pairs)) {
    const share = pairs.length / (plan.sizes?.at(-1) ?? 1);
    return reaches(LEAD_OF_LEAST_GAIN * Math.sqrt(share) - LUCK_OF_A_SAMPLE);
  }
  if (done < plan.repeats) return gained || reaches(earlyBar);

  if (result.verdict !== 'not-shown') return false;
  if (gained) return copiedSides(pairs).length < 2 || mayRuleOutHarm(plan, pairs, result);
  // A few noisy replies may be hiding a gain, if enough cases are better for a stricter test to pass.
  const allowed = checkpointsReached(plan, done).next?.gain ?? 0;
  const bar = (done === 1 ? 1.5 : 2) + extraDeviations(plan);
  return (
    copiedSides(pairs).length < 2 &&
    leadsByScale.some(({ lead, better }) => lead >= bar && 0.5 ** better <= allowed)
  );
}

/** Whether these are only the first cases of a large set. */
export function isSample({ sizes }: Plan, pairs: readonly unknown[]): boolean {
  return pairs.length <= (sizes?.at(-2) ?? -1);
}

export function isShortOfPlan(plan: Plan, pairs: readonly Pair[]): boolean {
  const done = repeatsDone(pairs);
  return done > 0 && ((!plan.fixed && done < plan.repeats) || isSample(plan, pairs));
}
