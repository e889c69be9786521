import type { CompareManyResult, CompareResult, CompareSpending } from '../../jobs/compare/compare.ts';
import type { Comparison } from '../../score/comparison.ts';
import { clip, count, dollars, grouped } from '../../text/phrases.ts';
import { harmOf } from '../../verdict/measure.ts';
import { describeCalls, describeFootnotes } from '../calls.ts';
import { type Block, type Document, proseOf, sentences } from '../document.ts';
import type { TestSuite } from '../junit.ts';
import { changeWithRange, fromTo } from '../numbers.ts';
import { badgeOf } from './badge.ts';
import type { PastVerdictView } from './cases.ts';
import { type VerdictView, verdictView } from './view.ts';

const CASES_SHOWN = { worse: 10, better: 5 };

/** A verdict with its table and reasons. */
export function describeVerdict(view: VerdictView): Document {
  const { badge, tone, baseline, candidate } = view;
  const changes = view.changes.map((row) => [
    ...[row.label, row.baseline ?? '', row.candidate ?? ''],
    row.change ? changeWithRange(row.change) : '',
    row.onNewCases,
  ]);
  return [
    { type: 'heading', badge, tone, text: `${candidate} against ${baseline} · ${view.scope}` },
    ...sentences(view.warnings, 'warning'),
    {
      type: 'table',
      align: 'lrrll',
      head: ['', baseline, candidate, 'change (95% range)', 'on new cases'],
      rows: [...changes, ...view.figures],
    },
    ...view.targets,
    ...sentences([view.decision, ...view.reasons, view.relabelled]),
    ...sentences([view.doubt], 'warning'),
    ...view.unusable,
  ];
}

/** What `compare` prints. */
export function describeComparison(result: CompareResult): Document {
  const view = verdictView(result);
  return [...describeVerdict(view), describeSpending(result, result), ...view.footnotes, ...view.next];
}

export function describeComparisons(result: CompareManyResult): Document {
  const comparisons: Comparison[] = result.comparisons;
  const best = comparisons.find(({ verdict }) => verdict === 'adopt') ?? (comparisons[0] as Comparison);
  const rows = comparisons.map((each) => [
    each.candidate.variant,
    badgeOf(each).badge,
    grouped(each.candidate.repeats),
    ...best.measures.map(({ name }) => (each.changes[name] ? changeWithRange(each.changes[name]) : '–')),
  ]);
  const head = ['', 'verdict', 'repeats', ...best.measures.map(({ label }) => label)];
  return [
    ...comparisons.flatMap((each) => describeVerdict(verdictView(each))),
    { type: 'heading', text: `${count(comparisons.length, 'candidate')} against ${best.baseline.variant}` },
    { type: 'table', align: 'llrll', head, rows },
    describeSpending(result, best),
    ...describeFootnotes([best.baseline, ...comparisons.map(({ candidate }) => candidate)], best.skipped),
    ...verdictView(best).next,
  ];
}

function describeSpending(spending: CompareSpending, { plan }: Comparison): Block {
  const { calls, saved } = spending;
  const money = saved.cost ? ` and ${dollars(saved.cost)}` : '';
  const isSaving = !plan.fixed && calls > 0 && saved.calls > 0;
  const saving = isSaving
    ? ` Saved ${count(saved.calls, 'call')}${money} against 5 fresh repeats of each side.`
    : '';
  return {
    type: 'text',
    tone: 'quiet',
    text: `Counts are means per repeat. ${describeCalls(spending)}.${saving}`,
  };
}

/** A verdict for code review: the decision first, then the cases that moved most. */
export function describeForReview(view: PastVerdictView): Document {
  const listed = (shift: 'worse' | 'better'): Block[] => {
    const all = view.cases.filter((row) => row.shift === shift);
    const shown = (shift === 'better' ? all.toReversed() : all).slice(0, CASES_SHOWN[shift]);
    const rows = shown.map((row) => [
      clip(row.id, 60),
      ...view.measures.map((measure) => fromTo(row, measure)),
      `${clip(row.example ?? '', 80)}${row.moved > 1 ? ` and ${grouped(row.moved - 1)} more` : ''}`,
    ]);
    const head = [
      `${shift} (${shown.length} of ${grouped(all.length)})`,
      ...view.measures.map(({ label }) => label),
      'what moved',
    ];
    return rows.length > 0
      ? [{ type: 'table', align: `l${'r'.repeat(view.measures.length)}l`, head, rows }]
      : [];
  };
  const blocks = describeVerdict(view);
  return [
    ...blocks.filter(({ type }) => type !== 'table'),
    ...blocks.filter(({ type }) => type === 'table'),
    ...listed('worse'),
    ...listed('better'),
    { type: 'text', tone: 'quiet', text: 'Counts are means per repeat. A single case may move by chance.' },
    ...view.footnotes,
  ];
}

/** A case fails only where it adds to harm that the verdict has shown, so that noise never turns a build red. */
export function verdictSuite(view: PastVerdictView): TestSuite {
  const { measures, failed } = view;
  const harmed = measures.filter((_, index) => failed && view.changes[index]?.change?.worse);
  const tests = view.cases.map((row) => {
    const output = measures.map((measure) => `${measure.label} ${fromTo(row, measure)}`).join(', ');
    const worse = harmed.some((measure) => harmOf(measure, row) > 0);
    return { name: row.id, output, failure: worse ? output : undefined };
  });
  const output = [view.badge, ...proseOf([...describeVerdict(view), ...view.footnotes])].join('\n');
  return {
    name: `${view.candidate} against ${view.baseline}`,
    tests: [{ name: 'verdict', output, failure: failed ? view.decision : undefined }, ...tests],
  };
}
