import type { ComparisonInContext } from '../../core/comparison.ts';
import type { SideSummary } from '../../core/summary.ts';
import type { ClassTotals } from '../../tasks/answer/class-totals.ts';
import type { Figure } from '../../tasks/common/task.ts';
import { allFigures } from '../../tasks/index.ts';
import { clip, clipLine, grouped, percent } from '../../text/phrases.ts';
import type { Change } from '../../verdict/change.ts';
import { failsRequirement, lacksEvidence } from '../../verdict/decide.ts';
import type { RateRange } from '../../verdict/exchange-rates.ts';
import type { Measure } from '../../verdict/measure.ts';
import { totalOf } from '../../verdict/measure.ts';
import type { Outcome } from '../../verdict/outcome.ts';
import { bySide, SIDES, type Sides } from '../../verdict/pairs.ts';
import type { Plan } from '../../verdict/plan.ts';
import { describeFootnotes } from '../calls.ts';
import { type Block, sentences, type Tone } from '../document.ts';
import { amount, fromTo, signed } from '../numbers.ts';
import { describeUnusable, summaryRows, unusableBesideMeasures, warningsAbout } from '../summary.ts';
import type { Since } from './badge.ts';
import { badgeOf, isHoldoutChange, whatChanged } from './badge.ts';
import { nextStep } from './next-step.ts';
import { evidenceNotes } from './notes.ts';
import { onNewCases, rateWords, scopeOf, turnsOnRate } from './phrases.ts';
import { verdictSentences } from './words.ts';

/**
 * All that is said of a verdict, in words and figures that are ready to show. The terminal, Markdown,
 * JUnit and the page each lay it out, so a sentence added here shows in all four.
 */
export interface VerdictView extends Sides<string> {
  id: string;
  badge: string;
  tone: Tone;
  /** "60 cases × 7 repeats, general rules only". */
  scope: string;
  decision: string;
  /** What else the reader of the decision should know. */
  reasons: string[];
  /** Why the numbers may say little. They go before the numbers. */
  warnings: string[];
  /** Why the labels may be to blame. */
  doubt?: string;
  /** Set when the labels or the rule have changed since the verdict was recorded. */
  rescored?: string;
  /** Labels or grades could change it. */
  awaitsReview: boolean;
  /** Whether a build should turn red. */
  failed: boolean;
  measures: Measure[];
  /** One for each measure that has assertions, and one for their cost at an exchange rate. */
  changes: ChangeRow[];
  /** For a trade-off: the exchange rates at which each side is shown better. */
  rates?: { title: string; sides: { variant: string; range: RateRange | null; text: string }[] };
  /** The other figures that bear on the decision, as rows of a label and both sides' values. */
  keyFigures: string[][];
  /** A few of the figures, for the top of a page. */
  headlines: ({ label: string; of?: string } & Sides<string>)[];
  /** All the figures, in the same form. */
  figures: string[][];
  sources: Sides<string>;
  /** Where the set has classes. */
  classes?: Sides<ClassTotals>;
  /** The targets, and the slices that got worse. */
  tables: Block[];
  unusable: Block[];
  footnotes: Block[];
  next: Block[];
}

export interface ChangeRow extends Partial<Sides<string>> {
  label: string;
  better: Measure['better'];
  /** Each side's total as a share of the measure's maximum. */
  rates?: Sides<string>;
  change: Change;
  onNewCases: string;
}

/** How a past verdict stands in the ledger, and what has changed since. */
export interface Recorded extends Outcome, Omit<Since, 'holdoutChanged'> {
  plan: Plan;
}

export function verdictView(result: ComparisonInContext, recorded?: Recorded): VerdictView {
  const { id, baseline, candidate, doubt } = result;
  const measures = result.measures.filter(({ name }) => result.changes[name]);
  const [decision, ...reasons] = verdictSentences(result);
  const both = [baseline, candidate];
  const figures = summaryRows(both);
  return {
    id,
    baseline: baseline.variant,
    candidate: candidate.variant,
    ...badgeOf(result),
    scope: scopeOf(result),
    decision,
    reasons,
    doubt,
    measures,
    figures,
    warnings: [...result.warnings, ...both.flatMap(warningsAbout)],
    rescored: recorded && rescored(result, recorded),
    awaitsReview: result.review?.outcome === 'open',
    failed: turnsBuildRed(result),
    changes: lacksEvidence(result) && result.differencesOnly ? [] : changeRows(result, measures),
    rates: ratesOf(result),
    keyFigures: figures.filter((row) => bearsOn(result, row)),
    headlines: headlines(result),
    sources: { baseline: baseline.source, candidate: candidate.source },
    classes:
      baseline.classes &&
      bySide((side) => ({ classes: result[side].classes, confusion: result[side].confusion })),
    tables: [...describeTargets(result, measures), ...describeSlices(result), ...describeMisjudged(result)],
    unusable: both.flatMap((summary) => describeUnusable(summary, result.differencesOnly ? [] : measures)),
    footnotes: [...sentences(evidenceNotes(result), 'quiet'), ...describeFootnotes(both, result.skipped)],
    next: [nextStep(result) ?? []].flat(),
  };
}

/** With a requirement it is the exit code. Without one, a report still fails a candidate that is shown to do harm. */
function turnsBuildRed(result: ComparisonInContext): boolean {
  if (result.plan.require) return failsRequirement(result);
  return result.verdict === 'reject' || result.verdict === 'trade-off' || result.holdout === 'contradicted';
}

function rescored(result: ComparisonInContext, recorded: Recorded): string | undefined {
  const [then, now] = [recorded, result].map((each) => badgeOf(each).badge);
  const changed = whatChanged(
    { ...recorded, holdoutChanged: isHoldoutChange(recorded, result) },
    then !== now,
  );
  if (!changed) return undefined;
  const outcome = then === now ? 'The verdict stands.' : `It was recorded as ${then}.`;
  return `${changed} since this comparison, so its stored replies were scored again. ${outcome}`;
}

/** A figure bears on a decision if the sides differ in it, and it is about results or what the user wants to save. */
function bearsOn({ plan, baseline }: ComparisonInContext, [label = '', before, after]: string[]): boolean {
  if (baseline.mean !== undefined && /^(mean|cases passed)$/.test(label)) return label === 'mean';
  const own = allFigures().find((figure) => figure.headline && figure.label === label);
  const wanted =
    own !== undefined ||
    /^(cases passed|unusable|price)/.test(label) ||
    (plan.saving === 'latency' && label.startsWith('last token'));
  // A mean that moves by under half a case is noise, or too small to bear on anything.
  return (
    wanted && before !== after && !(own && !own.decimals && Math.abs(Number(after) - Number(before)) < 0.5)
  );
}

function ratesOf(result: ComparisonInContext): VerdictView['rates'] {
  const {
    exchangeRates,
    measures: [first, second],
  } = result;
  if (!turnsOnRate(result) || !(exchangeRates.baseline ?? exchangeRates.candidate)) return undefined;
  return {
    title: `one ${first?.singular ?? first?.label}, in ${second?.label}`,
    sides: SIDES.map((side) => {
      const range = exchangeRates[side];
      return {
        variant: result[side].variant,
        range,
        text: range ? rateWords(range).replace(/ +/g, ' ').trim() : 'never',
      };
    }),
  };
}

function describeMisjudged({ review }: ComparisonInContext): Block[] {
  const kinds = [
    ['passed, though graded bad', review?.scorer?.wronglyPassed],
    ['failed, though graded good', review?.scorer?.wronglyFailed],
  ] as const;
  return kinds.flatMap(([words, wrong]): Block[] =>
    wrong?.replies
      ? [
          {
            type: 'table',
            align: 'll',
            head: [`${words} (${grouped(wrong.replies)} of ${grouped(wrong.of)})`, 'reply'],
            rows: wrong.examples.map((each) => [each.case, each.output].map((text) => clipLine(text, 60))),
          },
        ]
      : [],
  );
}

const SLICES_SHOWN = 8;

function describeSlices({ slices }: ComparisonInContext): Block[] {
  const rows = slices
    .filter(({ worse }) => worse)
    .slice(0, SLICES_SHOWN)
    .map(({ name, cases, worseIn, betterIn, difference }) => [
      clip(name, 50),
      ...[cases, worseIn, betterIn].map((n) => grouped(n)),
      signed(difference),
    ]);
  return rows.length > 0
    ? [{ type: 'table', head: ['worse slice', 'cases', 'worse in', 'better in', 'change'], rows }]
    : [];
}

function changeRows(result: ComparisonInContext, measures: Measure[]): ChangeRow[] {
  const { changes, cost, plan } = result;
  const rows = measures.map(({ name, label, better, low = 0 }): ChangeRow => {
    const change = changes[name] as Change;
    if (result.differencesOnly) return { label, better, change, onNewCases: onNewCases(change, result) };
    const totals = bySide((side) => totalOf(result[side], name));
    // A margin also counts what has no label, and a rate does not.
    const { accept, reject } = result.baseline.assertions;
    const most = { misses: accept, falseAccepts: reject }[name] || change.assertions;
    const rates = bySide((side) => percent((totals[side] - low * result.baseline.cases) / most, 1));
    return {
      label,
      better,
      ...bySide((side) => amount(totals[side])),
      rates,
      change,
      onNewCases: onNewCases(change, result),
    };
  });
  if (!cost) return rows;
  const label = `in ${result.measures[1]?.label}, at ${plan.exchangeRate} to 1`;
  return [...rows, { label, better: 'lower', change: cost, onNewCases: onNewCases(cost, result) }];
}

function headlines({ baseline, candidate }: ComparisonInContext): VerdictView['headlines'] {
  const figures: (Figure<SideSummary> & { of?: string })[] = [
    { label: 'cases passed', value: (summary) => summary.casesPassed, of: grouped(baseline.cases) },
    ...allFigures().filter(({ headline }) => headline),
    { label: 'unusable replies', value: unusableBesideMeasures },
  ];
  return figures.slice(baseline.mean === undefined ? 0 : 1).flatMap(({ label, value, of, decimals }) => {
    const [from, to] = [value(baseline) ?? null, value(candidate) ?? null];
    return from === null || to === null || (!of && from + to === 0)
      ? []
      : {
          label,
          of,
          ...bySide((side) => (decimals ? grouped : amount)(side === 'baseline' ? from : to, decimals)),
        };
  });
}

function describeTargets(
  { targets, baseline, candidate }: ComparisonInContext,
  measures: Measure[],
): Block[] {
  if (!targets) return [];
  const errors = measures.map(({ label, better }) => (better === 'lower' ? label : `${label} lost`));
  const head = [`target (${baseline.variant} → ${candidate.variant})`, 'fresh pairs', ...errors];
  const rows = targets.map((target) => [
    target.id,
    grouped(target.pairs),
    ...measures.map((measure) => fromTo(target, measure)),
  ]);
  return [{ type: 'table', head, rows }];
}
