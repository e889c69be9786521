import type { Comparison } from '../../core/comparison.ts';
import { countUnusable, type Summary } from '../../core/summary.ts';
import type { VerdictEntry } from '../../project/past-verdicts.ts';
import type { ClassTotals } from '../../tasks/answer/class-totals.ts';
import type { Figure } from '../../tasks/common/task.ts';
import { allFigures } from '../../tasks/index.ts';
import { clip, grouped, percent, shellWord } from '../../text/phrases.ts';
import type { Change } from '../../verdict/change.ts';
import type { RateRange } from '../../verdict/exchange-rates.ts';
import type { Measure } from '../../verdict/measure.ts';
import { bySide, SIDES, type Sides } from '../../verdict/pairs.ts';
import { isGate } from '../../verdict/plan.ts';
import { lacksEvidence } from '../../verdict/verdict.ts';
import { describeFootnotes } from '../calls.ts';
import { type Block, sentences, type Tone } from '../document.ts';
import { amount, fromTo, signed } from '../numbers.ts';
import { describeUnusable, summaryRows, warningsAbout } from '../summary.ts';
import { badgeOf, isBlocked, isFailure, whatChanged } from './badge.ts';
import { evidenceNotes, savingOf } from './notes.ts';
import { compareCommand, onNewCases, rateWords, scopeOf, turnsOnRate } from './phrases.ts';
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
export interface Recorded extends Pick<VerdictEntry, 'verdict' | 'noHarm' | 'gate' | 'plan'> {
  labelsChanged: boolean;
  ruleChanged: boolean;
}

export function verdictView(result: Comparison, recorded?: Recorded): VerdictView {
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
    failed: isBlocked(result) || isFailure(result),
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
    next: nextStep(result),
  };
}

function rescored(result: Comparison, recorded: Recorded): string | undefined {
  const [then, now] = [recorded, { ...result, holdout: undefined }].map((each) => badgeOf(each).badge);
  const changed = whatChanged(recorded, then !== now);
  if (!changed) return undefined;
  const outcome = then === now ? 'The verdict stands.' : `It was recorded as ${then}.`;
  return `${changed} since this comparison, so its stored replies were scored again. ${outcome}`;
}

/** A figure bears on a decision if the sides differ in it, and it is about results or what the user wants to save. */
function bearsOn({ plan, paired }: Comparison, [label = '', before, after]: string[]): boolean {
  if (paired && /^(mean|cases passed)$/.test(label)) return label === 'mean';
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

function ratesOf(result: Comparison): VerdictView['rates'] {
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

function describeMisjudged({ review }: Comparison): Block[] {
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
            rows: wrong.examples.map((each) =>
              [each.case, each.output].map((text) => clip(text.replace(/\s+/g, ' '), 60)),
            ),
          },
        ]
      : [],
  );
}

const SLICES_SHOWN = 8;

function describeSlices({ slices }: Comparison): Block[] {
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

function changeRows(result: Comparison, measures: Measure[]): ChangeRow[] {
  const { changes, cost, plan } = result;
  const rows = measures.map(({ name, label, better }): ChangeRow => {
    const change = changes[name] as Change;
    if (result.differencesOnly) return { label, better, change, onNewCases: onNewCases(change, result) };
    const totals = bySide((side) => result[side][name] ?? 0);
    // A margin also counts what has no label, and a rate does not.
    const { accept, reject } = result.baseline.assertions;
    const most = { misses: accept, falseAccepts: reject }[name] || change.assertions;
    const low = (result.paired?.scale[0] ?? 0) * result.baseline.cases;
    const rates = bySide((side) => percent((totals[side] - low) / most, 1));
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

function headlines({ baseline, candidate, paired }: Comparison): VerdictView['headlines'] {
  const figures: (Figure<Summary> & { of?: string })[] = [
    { label: 'cases passed', value: (summary) => summary.casesPassed, of: grouped(baseline.cases) },
    ...allFigures().filter(({ headline }) => headline),
    { label: 'unusable replies', value: countUnusable },
  ];
  return figures.slice(paired ? 1 : 0).flatMap(({ label, value, of, decimals }) => {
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

function describeTargets({ targets, baseline, candidate }: Comparison, measures: Measure[]): Block[] {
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

function nextStep(result: Comparison): Block[] {
  const { reason, verdict, plan, exchangeRates } = result;
  const [a, b] = [result.baseline.variant, result.candidate.variant].map(shellWord);
  const next = (command: string, why: string): Block[] => [
    { type: 'next', command: `mihenk ${command}`, why },
  ];
  const again = compareCommand([result.baseline.variant, result.candidate.variant], plan);

  if (reason === 'identical' || result.paired) return [];
  if (reason === 'probe') return next(`compare ${a} ${b}`, 'decide on the whole set');
  if (result.unchecked) return next(again, 'run the last checks');
  if (result.needsLabels || reason === 'review-open')
    return next(`review ${a} ${b}`, 'it asks only what the verdict needs');
  if (reason === 'scorer-contradicted') return next('view', 'see the replies, then mend the checks');
  if (isGate(plan) && !plan.saving && !isFailure(result))
    return next(`compare ${a} ${b}`, 'ask whether it is better');
  if (result.differencesOnly && !turnsOnRate(result) && !result.repeatsNeeded)
    return next('view', 'see the cases side by side');
  if (verdict === 'adopt' && !isBlocked(result)) {
    return result.holdoutCases > 0 && !result.holdout && result.measured !== 'different-policies'
      ? next(`holdout confirm ${a} ${b}`, 'test it on the cases set aside, which allow five looks')
      : next(`explain ${b}`, 'see what is still wrong');
  }
  if (result.doubt) return next('audit', 'see whether the labels are to blame');
  if (turnsOnRate(result) && exchangeRates.candidate && !result.cause) {
    return next(`${again} --exchange-rate N`, 'decide at what one error costs you');
  }
  if (result.repeatsNeeded)
    return next(
      compareCommand([result.baseline.variant, result.candidate.variant], {
        ...plan,
        fixed: true,
        repeats: result.repeatsNeeded,
      }),
      'stored replies are reused',
    );
  if (savingOf(result) > 0) return next(`${again} --for cost`, 'ask whether it is as good');
  return next(`explain ${b} --against ${a}`, 'see what changed');
}
