import type { ComparisonInContext } from '../../core/comparison.ts';
import { sum } from '../../stats/descriptive.ts';
import { count, examples, grouped, percent, shellWord } from '../../text/phrases.ts';
import { lacksEvidence } from '../../verdict/decide.ts';
import type { Reach } from '../../verdict/reach.ts';
import { signed } from '../numbers.ts';
import { VERDICT_BADGES } from './badge.ts';

export type Sentences = (string | false | undefined)[];

export function causeOf(
  { cause, baseline, candidate }: ComparisonInContext,
  a: string,
  b: string,
): string | undefined {
  return (
    cause &&
    `The main cause is ${cause === 'truncated' ? 'truncation' : `${cause} replies`}: ` +
      `${count(baseline.unusable[cause], 'reply', 'replies')} of ${a} and ${grouped(candidate.unusable[cause])} of ${b} ` +
      `were ${cause === 'overflow' ? 'lost to a prompt too long' : cause}.`
  );
}

const UNCHECKED = { recheck: 'fresh replies', shipped: 'the policies in', general: 'the policies left out' };
const SAVING_WORTH_ASKING = 0.2;

/** What bears on the decision whatever its reason. */
export function alsoKnown(r: ComparisonInContext, a: string, b: string): Sentences {
  const { targets = [], plan, holdout, earlierVerdict } = r;
  const faultless = targets.filter(({ baseline }) => !Object.values(baseline).some(Boolean));
  const waived = r.slices.filter((slice) => slice.worse && slice.waived);
  const wipedOut = r.slices.filter(({ worse, cases, worseIn }) => !worse && cases > 1 && worseIn === cases);
  const saving = savingOf(r);
  return [
    scorerWords(r),
    r.reason === 'baseline-changed' &&
      r.gate === 'harm-found' &&
      !r.saving &&
      'It passed on older stored replies, but that did not hold when they were asked again.',
    r.needsLabels &&
      r.verdict !== 'not-shown' &&
      'Labels on the remaining differences may show a gain beside that harm.',
    r.paired?.reach && reachWords(r.paired.reach, r.paired.scale),
    earlierVerdict &&
      `Before the labels were changed, these two variants got ${VERDICT_BADGES[earlierVerdict].badge}.`,
    waived.length > 0 && `It is worse on ${examples(waived.map(({ name }) => name))}, which you waived.`,
    wipedOut.length > 0 &&
      !r.differencesOnly &&
      `Every case of ${examples(wipedOut.map(({ name }) => name))} got worse, but they are too few to tell from luck.`,
    faultless.length > 0 &&
      `${a} made no error on ${examples(faultless.map(({ id }) => id))}, so the experiment could not have shown a gain there.`,
    r.unchecked && `Still to check with ${r.unchecked.map((stage) => UNCHECKED[stage]).join(' and ')}.`,
    holdout && `The holdout's answer on this pair: ${holdout}.`,
    saving > 0 && `${b} is ${percent(saving)} cheaper. To ask whether it is as good, add --for cost.`,
    r.named &&
      !plan.targets &&
      r.verdict !== 'adopt' &&
      `Its new text names ${examples(r.named)}. A gain there makes no claim about new cases, so it does not count.`,
  ].concat(
    plan.trial && plan.trial > 1
      ? `The bar is raised, since ${plan.trial} finalists have now met these cases.`
      : plan.candidates > 1
        ? `The bar is raised for ${plan.candidates} candidates tried at once.`
        : [],
  );
}

function scorerWords({
  review,
  verdict,
  reason,
  checkable,
  baseline,
  candidate,
  standalone,
}: ComparisonInContext): string | undefined {
  if (!review?.scorer) {
    // A review needs a project.
    if (standalone) return undefined;
    if (checkable && review && reason !== 'review-open')
      return 'A review of its scorer has begun, and not ended.';
    if (verdict !== 'adopt' || !checkable) return undefined;
    return `Its scorer has not been checked, and may not judge replies as you would. To grade a sample blind: \`mihenk review ${shellWord(baseline.variant)} ${shellWord(candidate.variant)}\`.`;
  }
  const { pairs, difference, range, scored } = review.scorer;
  const points = (share: number) => signed(Math.round(1000 * share) / 10);
  return (
    `${review.outcome === 'confirmed' ? 'Its scorer has been checked. ' : ''}By people's grades of ${count(pairs, 'pair')} of replies, ` +
    `the share of good ones changes by ${points(difference)} points (${range.map(points).join(' to ')}) on these cases. By the checks, ${points(scored)}.`
  );
}

function reachWords({ change, aim, cases, repeats }: Reach, [low, high]: [number, number]): string {
  if (change > high - low) return 'These cases are too few to show a change of any size.';
  const size = (value: number) => Number(value.toPrecision(2));
  return `These cases could have shown a change of about ${size(change)} in the mean. To show one of ${size(aim)} would take about ${count(size(cases), 'case')}${repeats ? `, or ${count(repeats, 'repeat')} of these` : ''}.`;
}

/** The share of the price that an undecided candidate would save; 0 where that is not the next question. */
export function savingOf({ verdict, reason, gate, baseline, candidate }: ComparisonInContext): number {
  const isUndecided = verdict === 'not-shown' && !gate && !['probe', 'holdout-contradicted'].includes(reason);
  if (!isUndecided || !baseline.cost || candidate.cost === null) return 0;
  const share = 1 - candidate.cost / candidate.repeats / (baseline.cost / baseline.repeats);
  return share >= SAVING_WORTH_ASKING ? share : 0;
}

/** The small print: what counted as evidence, and what could not be seen. */
export function evidenceNotes(r: ComparisonInContext): string[] {
  const { plan, candidate, copies } = r;
  const all = plan.sizes?.at(-1) ?? 0;
  const reach =
    candidate.cases < all
      ? `${grouped(candidate.cases)} of ${count(all, 'case')}, drawn at random`
      : `${candidate.repeats} of ${plan.repeats} repeats`;
  const { failed, absent, scale = [0, 1] } = r.paired ?? {};
  const { otherScores = [] } = r.standalone ?? {};
  const holes = sum([failed, absent].flatMap((each) => Object.values(each ?? {})));
  const notes: Sentences = [
    holes > 0 &&
      r.reason !== 'missing-results' &&
      (r.verdict !== 'not-shown' || r.met) &&
      'The verdict holds whichever way the missing results fall.',
    scale.join() !== '0,1' &&
      `The scale is taken to run from ${scale.join(' to ')}. A point is a hundredth of that.`,
    otherScores.length > 0 && `The files also have ${examples(otherScores, 6)}. Choose one with --score.`,
    r.sampled !== undefined &&
      `The figures are from ${count(r.sampled, 'case')}, drawn at random and held to a stricter bar. They settled it, so the rest need no labels.`,
    r.differencesOnly &&
      !lacksEvidence(r) &&
      'Only the differences have labels, so the change is known, and how often either side is right is not.',
    r.stoppedEarly && `It stopped early, after ${reach}, so harm was not fully measured.`,
    r.clusters < (r.sampled ?? r.compared) &&
      `Cases that share a cluster or an input count as one piece of evidence, so these ${grouped(r.sampled ?? r.compared)} are ${grouped(r.clusters)}.`,
    r.named &&
      r.verdict === 'adopt' &&
      !plan.targets &&
      !r.measured.endsWith('-policies') &&
      `The gain is shown without ${examples(r.named)}, which its new text names.`,
    copies &&
      !plan.recorded &&
      `The repeats of ${copies.map((side) => r[side].variant).join(' and ')} are all alike, as a cache would make them, so they count as one repeat.` +
        (r.standalone ? '' : ' If the model is really that steady, give the variants "deterministic: true".'),
    plan.recorded &&
      'A recording cannot be asked again, so harm is judged from the spread across cases. A failure too rare to be in it goes unseen.',
    r.unlabelledDifferences !== undefined &&
      !r.sampled &&
      (r.reason !== 'unlabelled-differences' || r.gate === 'passed') &&
      `The two also differ on ${count(r.unlabelledDifferences, 'thing')} without a label` +
        (r.met && plan.question !== 'not-worse'
          ? `. The result stands even if ${candidate.variant} is wrong there.`
          : '.'),
    r.rechecked &&
      'The figures are from replies that were asked again, since other commands had stored the first ones.',
  ];
  return notes.filter((each) => typeof each === 'string');
}
