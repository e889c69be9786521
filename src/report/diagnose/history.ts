import type { History, PastVerdict } from '../../jobs/diagnose/history.ts';
import { ERROR_KINDS } from '../../score/errors.ts';
import { count, examples, grouped, shellWord } from '../../text/phrases.ts';
import type { Stage } from '../../verdict/trial.ts';
import type { Block, Document } from '../document.ts';
import { describeAssessment } from '../measure/comparison.ts';
import { amount, ERROR_NAMES, moment, price } from '../numbers.ts';
import { outcomeWords } from './outcome.ts';

const NEEDS: Record<Stage, string> = {
  main: 'more repeats',
  recheck: 'a re-check with fresh replies',
  shipped: 'a check with the policies in',
  target: 'fresh pairs on its targets',
};

export function describeHistory({ verdicts }: History): Document {
  const [first] = verdicts;
  if (!first) {
    return [
      { type: 'text', text: 'No verdict is recorded yet.' },
      { type: 'next', command: 'mihenk compare BASELINE CANDIDATE' },
    ];
  }
  const changed = verdicts.filter((past) => past.changed);
  const notes = verdicts.flatMap((past) => {
    // A verdict that stands and lacks nothing needs no note.
    const sentences = past.fresh && !past.changed && !past.fresh.calls ? [] : historyNotes(past);
    return sentences.length > 0 ? [`${past.id}: ${sentences.join(' ')}`] : [];
  });
  const errors = (past: Pick<NonNullable<PastVerdict['today']>, 'baseline' | 'candidate'>) =>
    ERROR_KINDS.map((kind) => `${amount(past.baseline[kind])} → ${amount(past.candidate[kind])}`);
  const rows = verdicts.flatMap((past) => {
    const { id, at, baseline, candidate, cases, today, labelsChanged } = past;
    const labels = labelsChanged === false ? "today's" : past.labels.slice(0, 6);
    const then = [
      id,
      moment(at),
      `${baseline.name} → ${candidate.name}`,
      grouped(cases),
      labels,
      ...errors(past),
      `${outcomeWords(past)}${past.holdout ? `, holdout: ${past.holdout}` : ''}`,
    ];
    if (!today || !(labelsChanged || past.changed)) return [then];
    const verdict = `${outcomeWords(today)}${past.changed ? '  CHANGED' : ''}`;
    return [then, ['', '', '  the same replies', grouped(today.cases), "today's", ...errors(today), verdict]];
  });
  return [
    {
      type: 'heading',
      text: `History · ${count(verdicts.length, 'verdict')}, ${grouped(changed.length)} changed under today's labels`,
    },
    {
      type: 'table',
      align: 'lllrllll',
      head: ['id', 'when (UTC)', 'variants', 'cases', 'labels', ...Object.values(ERROR_NAMES), 'verdict'],
      rows,
    },
    ...(notes.length > 0 ? [{ type: 'list', items: notes } satisfies Block] : []),
    ...(first.assessment ? describeAssessment(first.assessment) : []),
    { type: 'text', tone: 'quiet', text: 'Counts are means per repeat. No model was called.' },
    ...nextSteps(verdicts),
  ];
}

/** What a reader should know about a past verdict beyond its figures. */
export function historyNotes({ stored, labelsChanged, today, fresh }: PastVerdict): string[] {
  if (!stored) {
    if (labelsChanged === false) return [];
    return [
      'Its replies are not in this store, so it cannot be scored again. Whoever ran it can hand them over with `mihenk store export`.',
    ];
  }
  if (!today) return ['None of its cases is still labelled and open, so it cannot be scored again.'];
  if (!fresh) return [];
  const { changedPolicies, need, calls, cost } = fresh;
  const notes = [
    changedPolicies.length > 0 &&
      `The policy of ${examples(changedPolicies)} has changed, and its replies answered the old one.`,
    need !== undefined && `Under today's labels it calls for ${NEEDS[need]}.`,
    calls === null && 'A variant has changed since, so the price of a fresh answer is unknown.',
    calls === 0 && 'The stored replies serve for a fresh answer.',
    !!calls && `A fresh answer would take about ${count(calls, 'call')} (price: ${price(cost)}).`,
  ];
  return notes.filter((note) => note !== false);
}

function nextSteps(verdicts: PastVerdict[]): Block[] {
  const pairOf = ({ baseline, candidate }: PastVerdict) =>
    `${shellWord(baseline.name)} ${shellWord(candidate.name)}`;
  const latest = [...new Map(verdicts.map((past) => [pairOf(past), past])).values()];
  const outdated = latest.findLast(({ changed }) => changed) ?? latest.findLast(({ fresh }) => fresh?.calls);
  if (!outdated)
    return [
      {
        type: 'next',
        command: 'mihenk audit',
        why: 'see whether the latest verdict rests on doubtful labels',
      },
    ];
  const policies: Block = { type: 'next', command: 'mihenk policies', why: 'write the changed policies' };
  return [
    ...(outdated.fresh?.policiesStale ? [policies] : []),
    { type: 'next', command: `mihenk compare ${pairOf(outdated)}`, why: 'record a verdict on these labels' },
  ];
}
