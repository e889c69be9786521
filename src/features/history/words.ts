import type { Block, Document } from '../../report/document.ts';
import { fromTo, moment } from '../../report/numbers.ts';
import { outcomeWords } from '../../report/verdict/badge.ts';
import { describeVerdict } from '../../report/verdict/document.ts';
import { verdictView } from '../../report/verdict/view.ts';
import { grouped, shellWord } from '../../text/phrases.ts';
import type { Values } from '../../verdict/measure.ts';
import type { Sides } from '../../verdict/pairs.ts';
import type { History, PastVerdict } from './history.ts';
import { historyHeadline, historyNotes } from './notes.ts';

export function describeHistory({ verdicts, measures }: History): Document {
  const [first] = verdicts;
  if (!first) {
    return [
      { type: 'text', text: 'No verdict is recorded yet.' },
      { type: 'next', command: 'mihenk compare BASELINE CANDIDATE' },
    ];
  }

  const notes = verdicts.flatMap((past) => {
    // A verdict that stands and lacks nothing needs no note.
    const sentences = past.fresh && !past.changed && !past.fresh.calls ? [] : historyNotes(past);
    return sentences.length > 0 ? [`${past.id}: ${sentences.join(' ')}`] : [];
  });
  const errors = (totals: Sides<Values>, past: PastVerdict) =>
    measures.map((measure) => (past.differencesOnly ? '–' : fromTo(totals, measure)));
  const rows = verdicts.flatMap((past) => {
    const { id, at, baseline, candidate, cases, today, labelsChanged } = past;
    const labels = labelsChanged === false ? "today's" : past.labels.slice(0, 6);
    const then = [
      id,
      moment(at),
      `${baseline.name} → ${candidate.name}`,
      grouped(cases),
      labels,
      ...errors(past, past),
      `${outcomeWords(past)}${past.holdout ? `, holdout: ${past.holdout}` : ''}`,
    ];
    if (!today || !(labelsChanged || past.changed)) return [then];
    const verdict = `${outcomeWords(today)}${past.changed ? (labelsChanged ? '  CHANGED' : '  CHANGED, not by labels') : ''}`;
    return [
      then,
      ['', '', '  the same replies', grouped(today.cases), "today's", ...errors(today, past), verdict],
    ];
  });
  return [
    {
      type: 'heading',
      text: `History · ${historyHeadline(verdicts)}`,
    },
    {
      type: 'table',
      align: 'lllrllll',
      head: [
        'id',
        'when (UTC)',
        'variants',
        'cases',
        'labels',
        ...measures.map(({ label }) => label),
        'verdict',
      ],
      rows,
    },
    ...(notes.length > 0 ? [{ type: 'list', items: notes } satisfies Block] : []),
    ...(first.assessment ? describeVerdict(verdictView(first.assessment)) : []),
    { type: 'text', tone: 'quiet', text: 'Counts are means per repeat. No model was called.' },
    ...nextSteps(verdicts),
  ];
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
