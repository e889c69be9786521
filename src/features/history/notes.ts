import { price } from '../../report/numbers.ts';
import { isHoldoutChange, whatChanged } from '../../report/verdict/badge.ts';
import { count, examples, grouped } from '../../text/phrases.ts';
import type { Stage } from '../../verdict/pairs.ts';
import type { PastVerdict } from './history.ts';

const NEEDS: Record<Stage, string> = {
  main: 'more repeats',
  recheck: 'a re-check with fresh replies',
  shipped: 'a check with the policies in',
  general: 'a check without the policies',
  target: 'fresh pairs on its targets',
};

/** What a reader should know about a past verdict beyond its figures. */
export function historyNotes(past: PastVerdict): string[] {
  const { stored, labelsChanged, today, fresh, changed, ruleChanged } = past;
  if (!stored) {
    if (labelsChanged === false) return [];
    return [
      'Its replies are not in this store, so it cannot be scored again. Whoever ran it can hand them over with `mihenk store export`.',
    ];
  }
  if (!today) return ['None of its cases is still labelled and open, so it cannot be scored again.'];
  const why =
    changed && (ruleChanged || !labelsChanged)
      ? [
          `${whatChanged({ ...past, holdoutChanged: isHoldoutChange(past, today) }, changed)} since it was recorded.`,
        ]
      : [];
  if (!fresh) return why;
  const { changedPolicies, need, calls, cost } = fresh;
  const notes = [
    changedPolicies.length > 0 &&
      `The policy of ${examples(changedPolicies)} has changed, and its replies answered the old one.`,
    need !== undefined && `Under today's labels it calls for ${NEEDS[need]}.`,
    calls === null && 'A variant has changed since, so the price of a fresh answer is unknown.',
    calls === 0 && 'Comparing them again needs no new call.',
    !!calls && `A fresh answer would take about ${count(calls, 'call')} (price: ${price(cost)}).`,
  ];
  return [...why, ...notes.filter((note) => note !== false)];
}

/** How many verdicts there are, and how many have changed of those that can be told. */
export function historyHeadline(verdicts: PastVerdict[]): string {
  const changed = verdicts.filter((past) => past.changed);
  const unknown = verdicts.filter(
    ({ today, labelsChanged, ruleChanged }) => !today && (labelsChanged !== false || ruleChanged),
  );
  const cause = [
    changed.some(({ ruleChanged }) => ruleChanged) && 'rule',
    'labels',
    changed.some((past) => past.today && isHoldoutChange(past, past.today)) && 'holdout',
  ]
    .filter(Boolean)
    .join(' and ');
  return [
    count(verdicts.length, 'verdict'),
    unknown.length < verdicts.length &&
      `${changed.length > 0 ? grouped(changed.length) : 'none'} changed by today's ${cause}`,
    unknown.length > 0 && `${grouped(unknown.length)} cannot be scored here`,
  ]
    .filter(Boolean)
    .join(', ');
}
