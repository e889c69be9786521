import type { Comparison } from '../../score/comparison.ts';
import { countUnusable, type Summary } from '../../score/summary.ts';
import type { Figure } from '../../tasks/common/task.ts';
import { TASKS } from '../../tasks/index.ts';
import { grouped, shellWord } from '../../text/phrases.ts';
import type { Change } from '../../verdict/change.ts';
import type { Verdict } from '../../verdict/judge.ts';
import type { Measure } from '../../verdict/measure.ts';
import { SIDES, type Sides } from '../../verdict/pairs.ts';
import { describeFootnotes } from '../calls.ts';
import type { Block, Tone } from '../document.ts';
import { amount, fromTo } from '../numbers.ts';
import { describeUnusable, summaryRows, warningsAbout } from '../summary.ts';
import { badgeOf, isBlocked, VERDICT_BADGES } from './badge.ts';
import { onNewCases, scopeOf, verdictSentences } from './words.ts';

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
  /** Set when the labels have changed since the verdict was recorded. */
  relabelled?: string;
  /** Whether a build should turn red. */
  failed: boolean;
  measures: Measure[];
  /** One a measure, and one for their cost at an exchange rate. */
  changes: ChangeRow[];
  /** A few of the figures, for the top of a page. */
  headlines: ({ label: string; of?: string } & Sides<string>)[];
  /** Rows of a label and both sides' values. */
  figures: string[][];
  sources: Sides<string>;
  targets: Block[];
  unusable: Block[];
  footnotes: Block[];
  next: Block[];
}

export interface ChangeRow extends Partial<Sides<string>> {
  label: string;
  better: Measure['better'];
  /** Absent for a measure that has no assertions. */
  change?: Change;
  onNewCases: string;
}

/** `recordedAs` is what the ledger says, when the labels have changed since. */
export function verdictView(result: Comparison, recordedAs?: Verdict['verdict']): VerdictView {
  const { id, baseline, candidate, measures, verdict, noHarm, doubt } = result;
  const [decision, ...reasons] = verdictSentences(result);
  const both = [baseline, candidate];
  return {
    ...{ id, baseline: baseline.variant, candidate: candidate.variant, ...badgeOf(result) },
    ...{ scope: scopeOf(result), decision, reasons, doubt, measures },
    warnings: [...result.warnings, ...both.flatMap(warningsAbout)],
    relabelled:
      recordedAs &&
      'The labels have changed since this comparison, so its stored replies were scored again. ' +
        (recordedAs === verdict
          ? 'The verdict stands.'
          : `It was recorded as ${VERDICT_BADGES[recordedAs].badge}.`),
    failed:
      isBlocked(result) || (noHarm === undefined ? verdict === 'reject' || verdict === 'trade-off' : !noHarm),
    changes: changeRows(result),
    headlines: headlines(result),
    figures: summaryRows(both),
    sources: { baseline: baseline.source, candidate: candidate.source },
    targets: describeTargets(result),
    unusable: both.flatMap((summary) => describeUnusable(summary, measures)),
    footnotes: describeFootnotes(both, result.skipped),
    next: nextStep(result),
  };
}

function changeRows(result: Comparison): ChangeRow[] {
  const { measures, changes, cost, plan } = result;
  const rows = measures.map(({ name, label, better }): ChangeRow => {
    const change = changes[name];
    const [baseline, candidate] = SIDES.map((side) => amount(result[side][name] ?? 0));
    const claim = change ? onNewCases(change, result) : 'no assertions of this kind';
    return { label, better, baseline, candidate, change, onNewCases: claim };
  });
  if (!cost) return rows;
  const label = `in ${measures[1]?.label}, at ${plan.exchangeRate} to 1`;
  return [...rows, { label, better: 'lower', change: cost, onNewCases: onNewCases(cost, result) }];
}

function headlines({ baseline, candidate }: Comparison): VerdictView['headlines'] {
  const figures: (Figure<Summary> & { of?: string })[] = [
    { label: 'cases passed', value: (summary) => summary.casesPassed, of: grouped(baseline.cases) },
    ...TASKS.flatMap(({ figures = [] }) => figures).filter(({ headline }) => headline),
    { label: 'unusable replies', value: countUnusable },
  ];
  return figures.flatMap(({ label, value, of }) => {
    const [from, to] = [value(baseline), value(candidate)];
    return from === null || to === null ? [] : { label, of, baseline: amount(from), candidate: amount(to) };
  });
}

function describeTargets({ targets, baseline, candidate, measures }: Comparison): Block[] {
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
  const [a, b] = [result.baseline.variant, result.candidate.variant].map(shellWord);
  const next = (command: string, why: string): Block[] => [
    { type: 'next', command: `mihenk ${command}`, why },
  ];
  if (result.reason === 'identical') return [];
  if (result.noHarm) return next(`compare ${a} ${b}`, 'ask whether it is better');
  if (result.reason === 'probe') return next(`compare ${a} ${b}`, 'decide on the whole set');
  if (result.unchecked) return next(`compare ${a} ${b}`, 'run the last checks');
  if (result.verdict === 'adopt') {
    return result.holdoutCases > 0 && !result.holdout && result.measured !== 'different-policies'
      ? next(`holdout confirm ${a} ${b}`, 'spends one look')
      : next(`explain ${b}`, 'see what is still wrong');
  }
  if ((result.verdict === 'trade-off' && !result.cause) || result.doubt)
    return next('audit', 'see whether the labels are to blame');
  if (result.repeatsNeeded && !result.plan.recorded) {
    return next(`compare ${a} ${b} --repeats ${result.repeatsNeeded}`, 'stored replies are reused');
  }
  return next(`explain ${b} --against ${a}`, 'see what changed');
}
