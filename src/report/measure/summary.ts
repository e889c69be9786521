import type { DryRun } from '../../jobs/dry-run.ts';
import type { RunResult } from '../../jobs/run.ts';
import { ERROR_KINDS } from '../../score/errors.ts';
import type { Timing } from '../../score/reply-facts.ts';
import type { Summary } from '../../score/summary.ts';
import { countUnusable, isMostlyUnusable } from '../../score/unusable.ts';
import { clip, count, dollars, examples, grouped, percent, shellWord } from '../../text/phrases.ts';
import { UNUSABLE_KINDS, type UnusableKind } from '../../variants/decision.ts';
import type { Block, Document } from '../document.ts';
import { amount, duration, ERROR_NAMES, price, shareRange } from '../numbers.ts';

type Cell = (summary: Summary) => string | false | null | undefined;

const when = <T>(value: T | null | undefined, write: (value: T) => string) =>
  value === null || value === undefined ? undefined : write(value);
export const timing = ({ median, p95 }: Timing) => `${duration(median)}, ${duration(p95)}`;
const isRemote = ({ source }: Summary) => !source.startsWith('builtin:');
const perRepeat = (summary: Summary, total: number) => grouped(total / summary.repeats);

/** The rows under the two error counts. A row shows when any summary has something for it. */
const ROWS: [label: string, cell: Cell][] = [
  [
    'cases passed',
    (s) => `${amount(s.casesPassed)}/${grouped(s.cases)} (${shareRange(s.casesPassedInterval)})`,
  ],
  ['overpaid cases', (s) => when(s.overpaidCases, amount)],
  ['overpaid amount', (s) => when(s.overpaidAmount, (total) => grouped(total, 2))],
  ['wrong picks', (s) => when(s.wrongPicks, amount)],
  ['empty baskets', (s) => s.emptyCases !== 0 && when(s.emptyCases, amount)],
  ['unusable replies', (s) => grouped(countUnusable(s))],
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

export function summaryRows(summaries: Summary[]): string[][] {
  return ROWS.flatMap(([label, cell]) => {
    const cells = summaries.map(cell);
    return cells.some(Boolean) ? [[label, ...cells.map((text) => text || '–')]] : [];
  });
}

function remedy(reason: UnusableKind, detail: string): string {
  if (reason === 'overflow' || detail.includes('context'))
    return 'Set chunkSize, or give the model a larger context.';
  return reason === 'truncated' ? 'Raise maxTokens, unless the reply is running on.' : '';
}

/** Goes before the numbers, when they say more about broken replies than about the variant. */
export function describeDistrust(summary: Summary): Block[] {
  const { variant, cases, repeats, stockAnswer } = summary;
  const warnings = [
    isMostlyUnusable(summary) &&
      `${grouped(countUnusable(summary))} of the ${grouped(cases * repeats)} replies of ${variant} are unusable, so its numbers mostly measure that.`,
    stockAnswer &&
      `${variant} gave ${grouped(stockAnswer.cases)} of ${count(cases, 'case')} the same answer, ` +
        `[${clip(stockAnswer.accept.join(', '), 30)}]. It may be copying an example or ignoring the query.`,
  ];
  return warnings.flatMap((text) => (text ? [{ type: 'text', tone: 'warning', text }] : []));
}

/** Says how many errors came from unusable replies, and why they were unusable. */
export function describeUnusable(summary: Summary): Block[] {
  const kinds = UNUSABLE_KINDS.filter((kind) => summary.unusable[kind] > 0);
  if (kinds.length === 0) return [];
  const errors = ERROR_KINDS.filter((kind) => summary[kind] > 0).map(
    (kind) => `${amount(summary.unusableErrors[kind])} of its ${amount(summary[kind])} ${ERROR_NAMES[kind]}`,
  );
  const items = summary.unusableExamples.map(({ reason, query, detail }) => {
    const example = `such as for ${examples([query])}${detail ? ` (${detail})` : ''}`;
    return `${grouped(summary.unusable[reason])} ${reason}, ${example}. ${remedy(reason, detail)}`.trim();
  });
  const text = `${summary.variant}: unusable replies fail every assertion, and caused ${errors.join(' and ')}.`;
  return [
    { type: 'text', tone: 'warning', text },
    { type: 'list', items },
  ];
}

/** The small print: what was skipped, and whether a stand-in model answered. */
export function describeFootnotes(summaries: { source: string }[], skipped: string[]): Block[] {
  const notes = [
    skipped.length > 0 && `Skipped for lack of candidates or labels: ${examples(skipped)}.`,
    summaries.some(({ source }) => source === 'builtin:keywords') &&
      'builtin:keywords matches words; it is no language model.',
  ];
  return notes.flatMap((text) => (text ? [{ type: 'text', tone: 'quiet', text }] : []));
}

export function describeCalls({ calls, spent }: { calls: number; spent: number | null }): string {
  if (calls === 0) return 'No new calls';
  return `${count(calls, 'new call')}${spent === null ? ', price unknown' : spent > 0 ? `, ${dollars(spent)}` : ''}`;
}

export function describeRun(result: RunResult): Document {
  const { variant, cases, repeats, assertions, unlabelled } = result;
  const room = { falseAccepts: assertions.reject, misses: assertions.accept };
  const errors = ERROR_KINDS.map((kind) => [
    ERROR_NAMES[kind],
    `${amount(result[kind])} of ${grouped(room[kind])}`,
  ]);
  const unscored = unlabelled > 0 ? ` ${count(unlabelled, 'unlabelled candidate')} went unscored.` : '';
  return [
    {
      type: 'heading',
      text: `${variant} on ${result.source} · ${count(cases, 'case')} × ${count(repeats, 'repeat')}`,
    },
    ...describeDistrust(result),
    { type: 'table', align: 'll', rows: [...errors, ...summaryRows([result])] },
    ...describeUnusable(result),
    {
      type: 'text',
      tone: 'quiet',
      text: `Counts are means per repeat.${unscored} ${describeCalls(result)}.`,
    },
    ...describeFootnotes([result], result.skipped),
    result.falseAccepts + result.misses > 0
      ? { type: 'next', command: `mihenk explain ${shellWord(variant)}`, why: 'see what goes wrong' }
      : {
          type: 'next',
          command: `mihenk sweep ${shellWord(variant)} --temperature 0,0.5,1`,
          why: 'test its settings',
        },
  ];
}

export function describeDryRun({ calls, cases, repeats, tokens, cost, most, notes }: DryRun): Document {
  const worst =
    most && most.calls > calls
      ? [
          `At the very most: ${count(most.calls, 'new call')}${most.cost ? `, about ${dollars(most.cost)}` : ''}.`,
        ]
      : [];
  const noted = [...notes, ...worst].map((text): Block => ({ type: 'text', text }));
  const heading: Block = {
    type: 'heading',
    text: `Dry run · ${count(cases, 'case')} × ${count(repeats, 'repeat')}`,
  };
  if (calls === 0)
    return [heading, { type: 'text', text: 'All of these replies are stored already.' }, ...noted];
  return [
    heading,
    {
      type: 'table',
      align: 'll',
      rows: [
        ['new calls', grouped(calls)],
        ['input tokens', `about ${grouped(tokens.input)}`],
        ['output tokens', `about ${grouped(tokens.output)}, more if the model reasons`],
        ['price', cost === null ? 'unknown; give the variant a "price"' : `about ${dollars(cost)}`],
      ],
    },
    ...noted,
    { type: 'text', tone: 'quiet', text: 'Nothing was sent. Run it without --dry-run to go ahead.' },
  ];
}
