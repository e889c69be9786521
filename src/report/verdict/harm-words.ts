import type { ComparisonInContext } from '../../core/comparison.ts';
import { count, examples, shellWord } from '../../text/phrases.ts';
import { type Change, deciding, losesCases } from '../../verdict/change.ts';
import { blockingSlices } from '../../verdict/slices.ts';
import { amount } from '../numbers.ts';
import type { Sentences } from './notes.ts';
import type { Changed } from './phrases.ts';
import { ceilings, culprits, decidingChanges, moved } from './phrases.ts';

/** `a` is the baseline's name and `b` the candidate's. */
export type Words = (
  result: ComparisonInContext,
  a: string,
  b: string,
) => [decision: string, ...more: Sentences];

const overMargin = (change: Change) => change.ceiling > change.margin;

export const sliceWorse: Words = (r, a, b) => {
  const slices = blockingSlices(r.shipped ?? r.general ?? r);
  const names = examples(slices.map(({ name }) => name));
  return [
    r.verdict === 'trade-off'
      ? `Keep ${a}: ${b} is better overall, but worse on ${names}.`
      : `Keep ${a}: ${b} is worse on ${names}.`,
    `To accept that, add ${slices
      .slice(0, 3)
      .map(({ name }) => `--waive ${shellWord(name)}`)
      .join(' ')}.`,
  ];
};

const WIDEST_ADVISED = 0.2;

/** Why harm is still possible, and what would settle it. */
export function unsettled(r: ComparisonInContext, changed: Changed = r): Sentences {
  const lost = decidingChanges(changed, losesCases);
  const open = decidingChanges(changed, overMargin);
  const margin = Math.max(
    ...open.map(({ change }) => change.ceiling / change.assertions),
    ...lost.map(({ change }) => change.casesLost / r.candidate.cases),
  );
  const share = Math.ceil(1000 * margin) / 1000;
  const wider = r.standalone ? `--margin ${share}` : `a margin of ${share} under "verdict" in mihenk.yaml`;
  return [
    open.length > 0 && `It could still mean ${ceilings(changed, overMargin)}.`,
    ...lost.map(
      ({ label, change }) =>
        `With cases weighed alike, its ${label} amount to ${amount(change.casesLost)} whole cases lost ` +
        `(${amount(change.casesTolerated)} tolerated), most in ${examples(change.worseCases)}.`,
    ),
    r.repeatsNeeded && changed === r
      ? `About ${count(r.repeatsNeeded, 'repeat')} of each variant would settle it.`
      : lost.length > 0
        ? 'Mend those cases, or check their labels.'
        : `It would take more cases to settle${margin <= WIDEST_ADVISED ? `, or ${wider}` : ''}.`,
  ];
}

export function secondStageHarm(r: ComparisonInContext, a: string, b: string): Sentences {
  const second = { ...(r.shipped ?? r.general ?? r), measures: r.measures };
  if (blockingSlices(second).length > 0) return sliceWorse(r, a, b);
  if (!deciding(second).some(({ worse }) => worse)) return unsettled(r, second);
  return [`There it ${moved(second, 'worse', ({ worse }) => worse)}, most in ${culprits(second)}.`];
}
