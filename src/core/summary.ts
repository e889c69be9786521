import type { ReplyFacts } from '../calls/reply-facts.ts';
import { THROTTLED } from '../calls/retry-log.ts';
import type { Case } from '../cases/case.ts';
import { sum } from '../stats/descriptive.ts';
import { cohenKappa } from '../stats/kappa.ts';
import { wilson } from '../stats/wilson.ts';
import { errorFor } from '../tasks/common/assertions.ts';
import { isUnusable, type UnusableKind } from '../tasks/common/decision.ts';
import { isFlawless, scoreDecision } from '../tasks/common/scoring.ts';
import type { DecidedCase } from '../tasks/common/task.ts';
import {
  countLabels,
  type LabelCounts,
  measuresOf,
  TASKS,
  type TaskTotals,
  taskOf,
  tasksOf,
  timesWrong,
} from '../tasks/index.ts';
import { count, grouped } from '../text/phrases.ts';
import { byMeasure, type Values } from '../verdict/measure.ts';
import type { Repeat } from './pairs.ts';

/** The numbers that follow from decisions and labels. Counts are means per repeat, except `unusable`. */
interface SharedTotals extends LabelCounts {
  cases: number;
  repeats: number;
  /** Cases with no error in any measure. */
  casesPassed: number;
  /** The 95% Wilson interval of the share of cases passed. */
  casesPassedInterval: [low: number, high: number];
  /** Cohen's kappa between labels and decisions; null when the labels are all of one kind. */
  kappa: number | null;
  /** The share of assertions whose result differs between repeats; null with one repeat. */
  flipRate: number | null;
  /** Totals over all repeats. */
  unusable: Record<UnusableKind, number>;
  /** The errors in each measure that came from unusable replies. */
  unusableErrors: Values;
  /** The first reason seen for each kind of unusable reply. */
  unusableExamples: { reason: UnusableKind; query: string; detail: string }[];
}

/**
 * With the totals of the cases' own tasks. Each measure stands under its own name too, such as `misses`: summed over
 * the cases, and a mean per repeat. `totalOf` reads one.
 */
export type Totals = SharedTotals & Partial<TaskTotals>;

/** One variant's results. */
export type Summary = Totals &
  ReplyFacts & {
    variant: string;
    /** The model, module, command, address or files behind it. */
    source: string;
    /** Replies newly fetched for it by this command. */
    calls: number;
  };

/** The figures that labels on the differences alone cannot give. */
type Rate = 'casesPassed' | 'casesPassedInterval';

/** One side of a comparison. Its rates are null where only the differences have labels. */
export type SideSummary = Omit<Summary, Rate> & { [Key in Rate]: Summary[Key] | null };

/** What a measure cannot be called, since a summary or the ledger has a key of that name beside it. */
export const TAKEN_NAMES = [
  'variant',
  'name',
  'source',
  'fingerprint',
  'gist',
  'calls',
  'changedRate',
  'tokens',
  'cost',
  'latency',
  'retried',
  'cases',
  'repeats',
  'assertions',
  'unlabelled',
  'casesPassed',
  'casesPassedInterval',
  'kappa',
  'flipRate',
  'unusable',
  'unusableErrors',
  'unusableExamples',
  'mean',
  'classes',
  'confusion',
  'macroF1',
];

export function decidedOf(cases: Case[], rows: Repeat[][]): DecidedCase[] {
  return cases.map((testCase, index) => ({
    case: testCase,
    decisions: (rows[index] ?? []).map(({ decision }) => decision),
  }));
}

/** Every case counts alike, also where a recording has more repeats of some. */
export function scoreAll(decided: DecidedCase[]): Totals {
  const repeats = decided.reduce((most, { decisions }) => Math.max(most, decisions.length), 0);
  const cases = decided.map((each) => each.case);
  const measures = measuresOf(cases);
  const [sums, unusableErrors] = [byMeasure(measures, () => 0), byMeasure(measures, () => 0)];
  const add = (to: Values, values: Values, weight = 1) => {
    for (const name in values) (to[name] as number) += weight * (values[name] as number);
  };
  const unusable = { truncated: 0, invalid: 0, refused: 0, overflow: 0 };
  const unusableExamples: Totals['unusableExamples'] = [];
  let [passed, flipped] = [0, 0];

  for (const { case: testCase, decisions } of decided) {
    const task = taskOf(testCase);
    const scores = decisions.map((decision) => scoreDecision(task, testCase, decision));
    const weight = repeats / decisions.length;
    for (const { values } of scores) add(sums, values, weight);
    passed += weight * scores.filter((score) => isFlawless(task, testCase, score)).length;
    flipped += timesWrong(testCase, scores).filter((times) => times > 0 && times < repeats).length;
    for (const { reason, detail } of decisions.filter(isUnusable)) {
      if (unusable[reason]++ === 0) unusableExamples.push({ reason, query: testCase.query, detail });
      add(unusableErrors, task.maxima(testCase));
    }
  }

  const perRepeat = (total = 0) => (repeats === 0 ? 0 : total / repeats);
  const labels = countLabels(cases);
  const asserted = labels.assertions.accept + labels.assertions.reject;
  const kappa = kappaOf(labels, sums, repeats);
  const shared: SharedTotals = {
    cases: cases.length,
    repeats,
    ...labels,
    casesPassed: perRepeat(passed),
    casesPassedInterval: wilson(perRepeat(passed), cases.length),
    kappa,
    flipRate: repeats > 1 && asserted > 0 ? flipped / asserted : null,
    unusable,
    unusableErrors: byMeasure(
      measures.filter(({ standIn }) => standIn === undefined),
      (name) => perRepeat(unusableErrors[name]),
    ),
    unusableExamples,
  };
  const own = tasksOf(cases).map((task) =>
    task.totals?.(
      decided.filter((each) => taskOf(each.case) === task),
      shared,
    ),
  );
  const taken = measures.find(({ name }) => TAKEN_NAMES.includes(name));
  if (taken)
    throw new Error(`A measure cannot be called "${taken.name}", which is already a key of a summary.`);
  return Object.assign(
    shared,
    byMeasure(measures, (name) => perRepeat(sums[name])),
    ...own,
  );
}

function kappaOf(
  { assertions: { accept, reject } }: LabelCounts,
  sums: Values,
  repeats: number,
): number | null {
  if (accept === 0 || reject === 0) return null;
  const [missed = 0, accepted = 0] = [sums[errorFor('accept')], sums[errorFor('reject')]];
  return cohenKappa([
    [accept * repeats - missed, missed],
    [accepted, reject * repeats - accepted],
  ]);
}

export function summarise(
  variant: { name: string; source: string },
  decided: DecidedCase[],
  facts: ReplyFacts,
  calls = 0,
): Summary {
  return Object.assign(
    { variant: variant.name, source: variant.source },
    scoreAll(decided),
    { calls },
    facts,
  );
}

/** For labels that were picked where variants differ. `errors` are counts on those, and no share of anything. */
export function withoutRates(summary: Summary, errors: Values): SideSummary {
  const { classes: _, confusion: __, macroF1: ___, ...rest } = summary;
  const ofTasks = TASKS.flatMap((task) => Object.keys(task.totals?.([], { repeats: 1, kappa: null }) ?? {}));
  return {
    ...rest,
    ...Object.fromEntries(ofTasks.filter((key) => key in summary).map((key) => [key, null])),
    ...errors,
    casesPassed: null,
    casesPassedInterval: null,
    kappa: null,
    flipRate: null,
  };
}

export function countUnusable({ unusable }: Pick<Totals, 'unusable'>): number {
  return sum(Object.values(unusable));
}

/** Whether the numbers say more about broken replies than about the variant. */
export function isMostlyUnusable(totals: Pick<Totals, 'unusable' | 'cases' | 'repeats'>): boolean {
  return 2 * countUnusable(totals) > totals.cases * totals.repeats;
}

export function retryWarnings(variant: string, { retried }: Pick<Summary, 'retried'>): string[] {
  if (!retried) return [];
  const { calls, of, reasons } = retried;
  const why = reasons.map(
    ({ reason, calls: times }) => `${grouped(times)} after ${reason === THROTTLED ? reason : `"${reason}"`}`,
  );
  const mayFlatter = reasons.some(({ reason }) => reason !== THROTTLED);
  return [
    `${grouped(calls)} of the ${count(of, 'call')} of ${variant} ${calls === 1 ? 'was' : 'were'} retried: ${why.join('; ')}.` +
      (mayFlatter ? " If the model's own output caused that, its figures are too good." : ''),
  ];
}
