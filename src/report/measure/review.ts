import type { CaseRow, VerdictView } from '../../jobs/workbench/verdict-view.ts';
import { ERROR_KINDS, type ErrorKind } from '../../score/errors.ts';
import type { SweepTable } from '../../sweep/assess-sweep.ts';
import { clip, grouped } from '../../text/phrases.ts';
import type { Block, Document } from '../document.ts';
import type { TestSuite } from '../junit.ts';
import { amount, ERROR_NAMES } from '../numbers.ts';
import { describeAssessment } from './comparison.ts';
import { describeFootnotes } from './summary.ts';
import { badgeOf, isBlocked, verdictSentences } from './verdict-words.ts';

const CASES_SHOWN = { worse: 10, better: 5 };

const shiftOf = (row: CaseRow, kind: ErrorKind) =>
  `${amount(row.baseline[kind])} → ${amount(row.candidate[kind])}`;

/** A verdict for code review: the decision first, then the cases that moved most. */
export function describeForReview({ assessment, cases, recorded, doubt }: VerdictView): Document {
  const listed = (shift: 'worse' | 'better'): Block[] => {
    const all = cases.filter((row) => row.shift === shift);
    const shown = (shift === 'better' ? all.toReversed() : all).slice(0, CASES_SHOWN[shift]);
    const rows = shown.map((row) => [
      clip(row.id, 60),
      ...ERROR_KINDS.map((kind) => shiftOf(row, kind)),
      `${clip(row.example ?? '', 80)}${row.moved > 1 ? ` and ${grouped(row.moved - 1)} more` : ''}`,
    ]);
    const head = [
      `${shift} (${shown.length} of ${grouped(all.length)})`,
      ...Object.values(ERROR_NAMES),
      'what moved',
    ];
    return rows.length > 0 ? [{ type: 'table', align: 'lrrl', head, rows }] : [];
  };
  const blocks = describeAssessment({ ...assessment, doubt });
  const relabelled = recorded ? ` The labels have changed since it was recorded as "${recorded}".` : '';
  return [
    ...blocks.filter(({ type }) => type !== 'table'),
    ...blocks.filter(({ type }) => type === 'table'),
    ...listed('worse'),
    ...listed('better'),
    {
      type: 'text',
      tone: 'quiet',
      text: `Counts are means per repeat. A single case may move by chance.${relabelled}`,
    },
    ...describeFootnotes([assessment.baseline, assessment.candidate], []),
  ];
}

/** A case fails only where it adds to harm that the verdict has shown, so that noise never turns a build red. */
export function verdictSuite({ assessment, cases }: VerdictView): TestSuite {
  const { baseline, candidate, verdict, noHarm, changes } = assessment;
  const sentences = verdictSentences(assessment);
  const failed =
    isBlocked(assessment) ||
    (noHarm === undefined ? verdict === 'reject' || verdict === 'trade-off' : !noHarm);
  const harmed = ERROR_KINDS.filter((kind) => failed && changes[kind]?.worse);
  const tests = cases.map((row) => {
    const output = ERROR_KINDS.map((kind) => `${ERROR_NAMES[kind]} ${shiftOf(row, kind)}`).join(', ');
    const worse = harmed.some((kind) => row.candidate[kind] > row.baseline[kind]);
    return { name: row.id, output, failure: worse ? output : undefined };
  });
  const output = [badgeOf(assessment).badge, ...sentences].join('\n');
  return {
    name: `${candidate.variant} against ${baseline.variant}`,
    tests: [{ name: 'verdict', output, failure: failed ? sentences[0] : undefined }, ...tests],
  };
}

/** A row fails when any of its replies was cut off. */
export function sweepSuite({ variant, rows }: SweepTable): TestSuite {
  return {
    name: `sweep of ${variant}`,
    tests: rows.map(({ settings, accuracy, unusable }) => ({
      name: Object.entries(settings).flat().join(' '),
      output: `accuracy by repeat: ${accuracy.map((share) => share.toFixed(3)).join(' ')}`,
      failure: unusable.truncated > 0 ? `${grouped(unusable.truncated)} replies were truncated` : undefined,
    })),
  };
}
