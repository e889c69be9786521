import { countUnusable, isMostlyUnusable, retryWarnings, type SideSummary } from '../core/summary.ts';
import { UNUSABLE_KINDS, type UnusableKind } from '../tasks/common/decision.ts';
import { allFigures, TASKS } from '../tasks/index.ts';
import { UNUSABLE_REPLIES } from '../tasks/scored/task.ts';
import { examples, grouped, percent } from '../text/phrases.ts';
import type { Measure } from '../verdict/measure.ts';
import { totalOf } from '../verdict/measure.ts';
import type { Block } from './document.ts';
import { amount, price, shareRange, timing } from './numbers.ts';

type Cell = (summary: SideSummary) => string | false | null | undefined;

const when = <T>(value: T | null | undefined, write: (value: T) => string) =>
  value === null || value === undefined ? undefined : write(value);
const isRemote = ({ source }: SideSummary) => !source.startsWith('builtin:');
const perRepeat = (summary: SideSummary, total: number) => grouped(total / summary.repeats);

type Row = [label: string, cell: Cell];

const PASSED: Row = [
  'cases passed',
  (s) =>
    s.casesPassed !== null &&
    s.casesPassedInterval !== null &&
    `${amount(s.casesPassed)}/${grouped(s.cases)} (${shareRange(s.casesPassedInterval)})`,
];

const REPLY_ROWS: Row[] = [
  ['unusable replies', (s) => unusableBesideMeasures(s) > 0 && grouped(countUnusable(s))],
  ['kappa', (s) => when(s.kappa, (kappa) => kappa.toFixed(3))],
  ['assertions that flip', (s) => when(s.flipRate, (rate) => percent(rate, 1))],
  ['reply texts that differ', (s) => when(s.changedRate, (rate) => percent(rate, 1))],
  ['input tokens a repeat', (s) => when(s.tokens, ({ input }) => perRepeat(s, input))],
  ['  of them cached', (s) => s.tokens?.cached !== 0 && when(s.tokens, ({ cached }) => perRepeat(s, cached))],
  ['output tokens a repeat', (s) => when(s.tokens, ({ output }) => perRepeat(s, output))],
  [
    '  of them reasoning',
    (s) => s.tokens?.reasoning !== 0 && when(s.tokens, (t) => perRepeat(s, t.reasoning)),
  ],
  [
    'price a repeat',
    (s) => isRemote(s) && (s.tokens || s.cost) !== null && price(s.cost && s.cost / s.repeats),
  ],
  ['first token (median, 95th)', (s) => isRemote(s) && when(s.latency.first, timing)],
  ['last token (median, 95th)', (s) => isRemote(s) && when(s.latency.last, timing)],
];

/** The rows under the measures. A row shows when any summary has something for it. */
export function summaryRows(summaries: SideSummary[]): string[][] {
  const taskRows = allFigures().map(
    ({ label, value, decimals }): Row => [
      label,
      (s) => when(value(s), (total) => (decimals ? grouped(total, decimals) : amount(total))),
    ],
  );
  return [PASSED, ...taskRows, ...REPLY_ROWS].flatMap(([label, cell]) => {
    const cells = summaries.map(cell);
    return cells.some(Boolean) ? [[label, ...cells.map((text) => text || '–')]] : [];
  });
}

function remedy(reason: UnusableKind, detail: string): string {
  if (reason === 'overflow' || detail.includes('context'))
    return 'Set chunkSize, or give the model a larger context.';
  return reason === 'truncated' ? 'Raise maxTokens, unless the reply is running on.' : '';
}

/** Reasons why a variant's numbers may say little about it. They go before the numbers. */
export function warningsAbout(summary: SideSummary): string[] {
  const { variant, cases, repeats } = summary;
  const broken = `${grouped(countUnusable(summary))} of the ${grouped(cases * repeats)} replies of ${variant} are unusable, so its numbers mostly measure that.`;
  return [
    ...(isMostlyUnusable(summary) ? [broken] : []),
    ...TASKS.flatMap((task) => task.warning?.(summary) ?? []),
    ...retryWarnings(variant, summary),
  ];
}

/** 0 where they are a measure, and so have a row already. */
export function unusableBesideMeasures(summary: SideSummary): number {
  return UNUSABLE_REPLIES.name in summary ? 0 : countUnusable(summary);
}

/** Says how many errors came from unusable replies, and why they were unusable. */
export function describeUnusable(summary: SideSummary, measures: Measure[]): Block[] {
  const kinds = UNUSABLE_KINDS.filter((kind) => summary.unusable[kind] > 0);
  if (kinds.length === 0) return [];
  const errors = measures.flatMap(({ name, label, better, standIn }) => {
    if (standIn !== undefined || name === UNUSABLE_REPLIES.name) return [];
    const [caused, total] = [amount(summary.unusableErrors[name] ?? 0), totalOf(summary, name)];
    if (better === 'higher') return `a loss of up to ${caused} in ${label}`;
    return total > 0 ? `${caused} of its ${amount(total)} ${label}` : [];
  });
  const items = summary.unusableExamples.map(({ reason, query, detail }) => {
    const example = `such as for ${examples([query])}${detail ? ` (${detail})` : ''}`;
    return `${grouped(summary.unusable[reason])} ${reason}, ${example}. ${remedy(reason, detail)}`.trim();
  });
  const text = `${summary.variant}: unusable replies fail every assertion${errors.length > 0 ? `, and caused ${errors.join(' and ')}` : ''}.`;
  return [
    { type: 'text', tone: 'warning', text },
    { type: 'list', items },
  ];
}
