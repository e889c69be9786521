import { describeCalls, describeFootnotes } from '../../report/calls.ts';
import { type Block, type Document, proseOf, sentences } from '../../report/document.ts';
import type { TestSuite } from '../../report/junit.ts';
import { amount, timing } from '../../report/numbers.ts';
import { mean, sum } from '../../stats/descriptive.ts';
import { count, dollars, grouped, shellWord } from '../../text/phrases.ts';
import type { Measure } from '../../verdict/measure.ts';
import { totalOf } from '../../verdict/measure.ts';
import { SWEPT, type Swept } from './record.ts';
import type { SweepRow } from './rows.ts';
import type { Sweep } from './sweep.ts';
import type { Projection, SweepTable } from './table.ts';

export const SETTING_NAMES: Record<Swept, string> = {
  temperature: 'temperature',
  maxTokens: 'output limit',
  chunkSize: 'chunk size',
};

const BAR_WIDTH = 24;

/** A column shows when any row has something for it. */
type Column = [head: string, cell: (row: SweepRow) => string | false | null | undefined];

const share = (value: number) => value.toFixed(3);
/** Each repeat's figure, or the one figure when they all agree. */
const eachRepeat = (values: number[], decimals: number) => {
  const texts = values.map((value) => grouped(value, decimals));
  if (texts.every((text) => text === texts[0])) return texts[0];
  return values.length <= 3 ? texts.join(' ') : grouped(mean(values), decimals);
};

const SETTINGS = SWEPT.map(
  (setting): Column => [SETTING_NAMES[setting], (row) => row.settings[setting]?.toString()],
);

const ACCURACY: Column = ['accuracy, by repeat', (row) => row.accuracy.map(share).join(' ')];
const measureColumn = ({ name, label }: Measure): Column => [label, (row) => amount(totalOf(row, name))];
const RESULTS: Column[] = [
  ['changed', (row) => row.changedRate !== null && share(row.changedRate)],
  ['truncated', (row) => share(row.truncatedRate)],
  [
    'other unusable',
    ({ unusable: { truncated: _, ...rest } }) =>
      sum(Object.values(rest)) > 0 && grouped(sum(Object.values(rest))),
  ],
];

const COSTS: Column[] = [
  ['output tokens', (row) => eachRepeat(row.outputTokens, 2)],
  ['comparisons', (row) => eachRepeat(row.comparisons, 1)],
  ['price a repeat', (row) => Boolean(row.cost) && dollars((row.cost ?? 0) / row.repeats)],
  ['with one retry', ({ retry }) => retry && `${share(retry.accuracy)} for ${retry.calls.toFixed(2)} calls`],
];

const TIMES: Column[] = [
  ['first token', (row) => row.latency.first && timing(row.latency.first)],
  ['last token', (row) => row.latency.last && timing(row.latency.last)],
];

function table(rows: SweepRow[], columns: Column[]): Block {
  const shown = columns.filter(([, cell]) => rows.some(cell));
  return {
    type: 'table',
    head: shown.map(([head]) => head),
    rows: rows.map((row) => shown.map(([, cell]) => cell(row) || '–')),
  };
}

function chart(rows: SweepRow[]): Block {
  const varies = rows.some(({ changedRate }) => changedRate);
  const second = varies ? 'changed' : 'truncated';
  const bar = (value: number) => '█'.repeat(Math.round(value * BAR_WIDTH)).padEnd(BAR_WIDTH, '·');
  const labels = rows.map(({ settings }) => Object.values(settings).join(' / '));
  const width = Math.max(...labels.map((label) => label.length));
  const lines = rows.map((row, index) => {
    const other = varies ? (row.changedRate ?? 0) : row.truncatedRate;
    return `${labels[index]?.padStart(width)}  ${bar(mean(row.accuracy))}  ${bar(other)}`;
  });
  return {
    type: 'verbatim',
    text: [`${''.padStart(width)}  ${'accuracy'.padEnd(BAR_WIDTH)}  ${second}`, ...lines].join('\n'),
  };
}

function describeProjection(projection: Projection[]): Block[] {
  const [first] = projection;
  if (!first) return [];
  const head = [`projected output, input ${grouped(first.inputTokens)}`, 'comparisons', "output's share"];
  const rows = projection.map(({ outputTokens, comparisons, outputShare, cost }) => [
    grouped(outputTokens),
    grouped(comparisons),
    outputShare.toFixed(4),
    ...(cost ? [dollars(1000 * cost)] : []),
  ]);
  const text =
    'Comparisons for m output tokens after n input tokens: m·n + m(m − 1)/2 as measured, and ' +
    "m·n + m(m + 1)/2 in the projection, which also counts each step's own token.";
  return [
    { type: 'table', head: first.cost ? [...head, 'price of 1,000'] : head, rows },
    { type: 'text', tone: 'quiet', text },
  ];
}

/** A sweep's tables, chart and advice, whether it is new or scored again from the ledger. */
export function describeSweepTable(sweep: SweepTable): Document {
  const { variant, source, cases, repeats, rows } = sweep;
  const timed = !source.startsWith('builtin:') && rows.some(({ latency }) => latency.last);
  return [
    {
      type: 'heading',
      text: `Sweep of ${variant} on ${source} · ${count(cases, 'case')} × ${count(repeats, 'repeat')}`,
    },
    ...sentences(sweep.warnings, 'warning'),
    table(rows, [...SETTINGS, ACCURACY, ...sweep.measures.map(measureColumn), ...RESULTS]),
    chart(rows),
    table(rows, [...SETTINGS, ...COSTS, ...(timed ? TIMES : [])]),
    ...(timed
      ? [{ type: 'text', tone: 'quiet', text: 'Times are the median and the 95th percentile.' } as const]
      : []),
    ...describeProjection(sweep.projection),
    { type: 'heading', text: 'Advice' },
    { type: 'list', items: sweep.advice.sentences },
    ...describeFootnotes([sweep], sweep.skipped),
  ];
}

export function describeSweep(sweep: Sweep): Document {
  return [
    ...describeSweepTable(sweep),
    { type: 'text', tone: 'quiet', text: `${describeCalls(sweep)}.` },
    {
      type: 'next',
      command: `mihenk compare ${shellWord(sweep.variant)} CANDIDATE`,
      why: 'with the setting you choose',
    },
  ];
}

/** A row fails when any of its replies was cut off. */
export function sweepSuite(sweep: SweepTable): TestSuite {
  return {
    name: `sweep of ${sweep.variant}`,
    output: proseOf(describeSweepTable(sweep)).join('\n'),
    tests: sweep.rows.map(({ settings, accuracy, unusable }) => ({
      name: Object.entries(settings).flat().join(' '),
      output: `accuracy by repeat: ${accuracy.map((share) => share.toFixed(3)).join(' ')}`,
      failure: unusable.truncated > 0 ? `${grouped(unusable.truncated)} replies were truncated` : undefined,
    })),
  };
}
