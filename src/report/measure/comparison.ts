import type { Comparison, Comparisons, Judged, Spending } from '../../jobs/compare/compare.ts';
import { ERROR_KINDS } from '../../score/errors.ts';
import { count, dollars, grouped, shellWord } from '../../text/phrases.ts';
import type { Assessment } from '../../verdict/assess.ts';
import type { Block, Document } from '../document.ts';
import { amount, changeWithRange, ERROR_NAMES } from '../numbers.ts';
import {
  describeCalls,
  describeDistrust,
  describeFootnotes,
  describeUnusable,
  summaryRows,
} from './summary.ts';
import { badgeOf, onNewCases, scopeOf, verdictSentences } from './verdict-words.ts';

/** A verdict with its table and reasons, whether it is new or scored again from the ledger. */
export function describeAssessment(result: Assessment): Document {
  const { baseline, candidate, changes, cost, plan } = result;
  const errors = ERROR_KINDS.map((kind) => {
    const change = changes[kind];
    const judged = change
      ? [changeWithRange(change), onNewCases(change, result)]
      : ['', 'no assertions of this kind'];
    return [ERROR_NAMES[kind], amount(baseline[kind]), amount(candidate[kind]), ...judged];
  });
  const weighed = cost
    ? [[`in misses, at ${plan.exchangeRate} to 1`, '', '', changeWithRange(cost), onNewCases(cost, result)]]
    : [];
  return [
    {
      type: 'heading',
      ...badgeOf(result),
      text: `${candidate.variant} against ${baseline.variant} · ${scopeOf(result)}`,
    },
    ...[baseline, candidate].flatMap(describeDistrust),
    {
      type: 'table',
      align: 'lrrll',
      head: ['', baseline.variant, candidate.variant, 'change (95% range)', 'on new cases'],
      rows: [...errors, ...weighed, ...summaryRows([baseline, candidate])],
    },
    ...describeTargets(result),
    ...verdictSentences(result).map((text): Block => ({ type: 'text', text })),
    ...(result.doubt ? [{ type: 'text', tone: 'warning', text: result.doubt } as const] : []),
    ...describeUnusable(baseline),
    ...describeUnusable(candidate),
  ];
}

export function describeTargets({ targets, baseline, candidate }: Assessment): Block[] {
  if (!targets) return [];
  const rows = targets.map((target) => [
    target.id,
    grouped(target.pairs),
    ...ERROR_KINDS.map((kind) => `${amount(target.baseline[kind])} → ${amount(target.candidate[kind])}`),
  ]);
  const head = [
    `target (${baseline.variant} → ${candidate.variant})`,
    'fresh pairs',
    ...Object.values(ERROR_NAMES),
  ];
  return [{ type: 'table', head, rows }];
}

function describeSpending(spending: Spending, { plan }: Assessment): Block {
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

export function nextStep(result: Assessment & { holdoutCases: number }): Block[] {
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
  if (result.verdict === 'trade-off' || result.doubt)
    return next('audit', 'see whether the labels are to blame');
  if (result.repeatsNeeded && !result.plan.recorded) {
    return next(`compare ${a} ${b} --repeats ${result.repeatsNeeded}`, 'stored replies are reused');
  }
  return next(`explain ${b} --against ${a}`, 'see what changed');
}

export function describeComparison(result: Comparison): Document {
  return [
    ...describeAssessment(result),
    describeSpending(result, result),
    ...describeFootnotes([result.baseline, result.candidate], result.skipped),
    ...nextStep(result),
  ];
}

export function describeComparisons(result: Comparisons): Document {
  const { comparisons } = result;
  const best = comparisons.find(({ verdict }) => verdict === 'adopt') ?? (comparisons[0] as Judged);
  const rows = comparisons.map((each) => [
    each.candidate.variant,
    badgeOf(each).badge,
    grouped(each.candidate.repeats),
    ...ERROR_KINDS.map((kind) => (each.changes[kind] ? changeWithRange(each.changes[kind]) : '–')),
  ]);
  return [
    ...comparisons.flatMap(describeAssessment),
    { type: 'heading', text: `${count(comparisons.length, 'candidate')} against ${best.baseline.variant}` },
    { type: 'table', align: 'llrll', head: ['', 'verdict', 'repeats', ...Object.values(ERROR_NAMES)], rows },
    describeSpending(result, best),
    ...describeFootnotes([best.baseline, ...comparisons.map(({ candidate }) => candidate)], best.skipped),
    ...nextStep(best),
  ];
}
