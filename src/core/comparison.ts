import type { Case } from '../cases/case.ts';
import { sum } from '../stats/descriptive.ts';
import { isUnusable, UNUSABLE_KINDS, type UnusableKind } from '../tasks/common/decision.ts';
import { hasAssertions, itemsOf, lacksLabels, measuresOf, pickedLabels, taskOf } from '../tasks/index.ts';
import { nextNeed } from '../verdict/assess.ts';
import type { Changes } from '../verdict/change.ts';
import { exchangeRates, type RateRange } from '../verdict/exchange-rates.ts';
import type { Review } from '../verdict/grades.ts';
import { isCheckable } from '../verdict/grades.ts';
import { judge } from '../verdict/judge.ts';
import { byMeasure, harmOf, hasExchangeRate, type Measure, negated, valuesOf } from '../verdict/measure.ts';
import { pairedOnly } from '../verdict/missing.ts';
import type { Need, Pair } from '../verdict/pairs.ts';
import { bySide, currentPairs, type Sides, totalErrors } from '../verdict/pairs.ts';
import type { Plan } from '../verdict/plan.ts';
import { forSample, labelledSample } from '../verdict/unlabelled.ts';
import type { HoldoutAnswer, Verdict } from '../verdict/verdict.ts';
import type { AtWorst } from './at-worst.ts';
import { atWorst } from './at-worst.ts';
import type { Paired } from './coverage.ts';
import { missingWarnings, pairedOf } from './coverage.ts';
import { type Evidence, type HintMode, scoreStages } from './evidence.ts';
import type { RepeatPair } from './pairs.ts';
import type { SideSummary } from './summary.ts';
import { decidedOf, summarise, withoutRates } from './summary.ts';

/** A verdict with both variants' summaries. */
export interface Comparison extends Verdict, Sides<SideSummary> {
  /** What the keys of `changes` and of each side's totals are. */
  measures: Measure[];
  measured: HintMode;
  plan: Plan;
  /** The labels are only where variants differed, so the changes are true and neither side has a rate. */
  differencesOnly?: true;
  /** It rests on checks or a grader, which a review can check. */
  checkable?: true;
  /** Cases in which both variants send the same request. */
  identicalCases: number;
  /** All the cases, with those that have no label and so are in neither side's figures. */
  compared: number;
  /** The kind of unusable reply behind most of the change in errors, if one is. */
  cause?: UnusableKind;
  /** The exchange rates at which each side is shown better on new cases, or null. */
  exchangeRates: Sides<RateRange | null>;
  /** Set when nearly every decision that changed went one way: the share of them that did. */
  strictness?: { way: 'stricter' | 'looser'; share: number };
  /** What is probably not meant in either variant. */
  warnings: string[];
  /** Set where there are named scores, or some results are missing. */
  paired?: Paired;
}

/** A comparison, with what it was reached on. */
export interface Judged {
  comparison: Comparison;
  evidence: Evidence;
  /** By id, with the labels and scales that it was scored on. */
  cases: Map<string, Case>;
  atWorst: AtWorst;
  /** What the rule would still measure. The loop leaves none, unless it is out of calls. */
  need?: Need;
}

/** What is known of a comparison beyond its replies. None of it can change the verdict. */
export interface ComparisonContext {
  /** Names the verdict in the ledger. */
  id: string;
  /** Cases with no item or no label. */
  skipped: string[];
  /** How many cases are held out. */
  holdoutCases: number;
  /** What the same two variants got before the labels last changed, if that was another verdict. */
  earlierVerdict?: Verdict['verdict'];
  /** Set when the harm lies in a case whose labels go against the rest of the set. */
  doubt?: string;
  /** Set for a comparison that no ledger records, on which no other command can follow. */
  standalone?: {
    /** The arguments of `mihenk compare` that name its sides and cases, as typed. Null where they are a program's values. */
    arguments: string | null;
    /** It has been written as a report. */
    hasReport: boolean;
    /** The scores that could have been chosen in place of this one. */
    otherScores?: string[];
  };
}

export type ComparisonInContext = Comparison & ComparisonContext;

/** Scores the evidence on these cases' labels, unless that has been done, and judges it. It calls no model. */
export function judgeEvidence(
  evidence: Evidence,
  cases: Map<string, Case>,
  holdout?: HoldoutAnswer,
  scored = scoreStages(evidence.stages, cases),
): Judged {
  const { plan, measured, stages } = evidence;
  const asked = currentPairs(stages).filter(({ id }) => cases.has(id));
  const targets = stages.target?.filter(({ id }) => cases.has(id)) ?? [];
  const pairs = pairedOnly(asked);
  const compared = pairs.map(({ id }) => cases.get(id) as Case);
  const measures = measuresOf(compared);
  const answered = sum(compared.map(pickedLabels));
  const differencesOnly = hasDifferencesOnly(compared);
  const verdict = judge(plan, scored, { holdout, differencesOnly });

  const scoredPairs = pairedOnly(currentPairs(scored));
  const rated = differencesOnly ? pairs : pairs.filter((_, at) => hasAssertions(compared[at] as Case));
  const summaries = bySide((side): SideSummary => {
    const decided = decidedOf(
      rated.map(({ id }) => cases.get(id) as Case),
      rated.map((pair) => pair[side]),
    );
    const summary = summarise(evidence[side], decided, evidence[side].facts);
    if (!differencesOnly) return summary;
    const errors = byMeasure(measures, (name) => totalErrors(scoredPairs, side, name));
    return withoutRates(summary, errors);
  });
  const hasLabelsReview = answered > 0 || verdict.needsLabels !== undefined;
  const labelsReview: Review = { answered, outcome: verdict.needsLabels ? 'open' : 'confirmed' };

  const comparison: Comparison = {
    ...onOwnScales(verdict, measures),
    review: verdict.review ?? (hasLabelsReview ? labelsReview : undefined),
    ...summaries,
    measures,
    measured,
    plan,
    exchangeRates: ratesOf(evidence, verdict, measures, scoredPairs, differencesOnly),
    strictness: verdict.verdict === 'trade-off' ? strictnessOf(pairs, cases) : undefined,
    warnings: [...(evidence.warnings ?? []), ...missingWarnings(evidence, [...asked, ...targets], cases)],
    ...(differencesOnly && { differencesOnly }),
    ...(isCheckable(scoredPairs) && { checkable: true }),
    identicalCases: pairs.filter((pair) => pair.identical).length,
    cause: differencesOnly ? undefined : unusableCause(summaries.baseline, summaries.candidate, measures),
    compared: pairs.length,
    paired: pairedOf(plan, verdict, measures, asked, targets, scoredPairs),
  };
  return {
    comparison,
    evidence,
    cases,
    atWorst: atWorst(currentPairs(scored), measures),
    need: nextNeed(plan, scored),
  };
}

/** Whether the only labels of these cases are those that a review asked for, where two variants differed. */
export function hasDifferencesOnly(cases: Case[]): boolean {
  return cases.some(pickedLabels) ? cases.some(lacksLabels) : !cases.some(hasAssertions);
}

function ratesOf(
  { plan, measured }: Evidence,
  verdict: Verdict,
  measures: Measure[],
  pairs: Pair[],
  differencesOnly: boolean,
): Comparison['exchangeRates'] {
  const speaksOfNewCases =
    (measured === 'general-rules' || measured === 'as-written') &&
    plan.question !== 'probe' &&
    plan.question !== 'either';
  const hasBothErrors = hasExchangeRate(measures) && Object.keys(verdict.changes).length === 2;
  if (!speaksOfNewCases || !hasBothErrors || (differencesOnly && verdict.needsLabels))
    return { baseline: null, candidate: null };
  return verdict.sampled
    ? exchangeRates(forSample(plan), labelledSample(plan, pairs))
    : exchangeRates(plan, pairs);
}

/** The rule counts errors, so it gives a measure in which higher is better upside down. */
function onOwnScales(verdict: Verdict, measures: Measure[]): Verdict {
  const higher = new Set(measures.flatMap(({ name, better }) => (better === 'higher' ? name : [])));
  if (higher.size === 0) return verdict;
  const turned = <Figures extends Changes>(figures: Figures): Figures => {
    const changes = Object.entries(figures.changes);
    const areAllHigher = changes.every(([name]) => higher.has(name));
    return {
      ...figures,
      changes: Object.fromEntries(
        changes.map(([name, change]) => [name, higher.has(name) ? negated(change) : change]),
      ),
      slices: figures.slices.map((slice) =>
        areAllHigher ? { ...slice, difference: 0 - slice.difference } : slice,
      ),
    };
  };
  const { shipped, general } = verdict;
  return {
    ...turned(verdict),
    ...(shipped && { shipped: turned(shipped) }),
    ...(general && { general: turned(general) }),
  };
}

function unusableCause(a: SideSummary, b: SideSummary, measures: Measure[]): UnusableKind | undefined {
  const all = sum(
    measures.map((measure) =>
      harmOf(measure, { baseline: valuesOf(a, measures), candidate: valuesOf(b, measures) }),
    ),
  );
  const unusable = sum(Object.values(b.unusableErrors)) - sum(Object.values(a.unusableErrors));
  if (all === 0 || unusable / all < 0.5) return undefined;
  const shift = (kind: UnusableKind) =>
    Math.sign(all) * (b.unusable[kind] / b.repeats - a.unusable[kind] / a.repeats);
  return UNUSABLE_KINDS.reduce((most, kind) => (shift(kind) > shift(most) ? kind : most));
}

function strictnessOf(pairs: RepeatPair[], cases: Map<string, Case>): Comparison['strictness'] {
  const moved = { stricter: 0, looser: 0 };
  for (const pair of pairs) {
    const testCase = cases.get(pair.id) as Case;
    const task = taskOf(testCase);
    const accepted = bySide((side) =>
      pair[side].flatMap(({ decision }) =>
        isUnusable(decision) ? [] : [task.accepts?.(testCase, decision) ?? []],
      ),
    );
    for (const at of itemsOf(testCase).keys()) {
      const share = bySide(
        (side) => accepted[side].filter((each) => each[at]).length / accepted[side].length,
      );
      // A change in half of the repeats or fewer may be noise.
      if (Math.abs(share.candidate - share.baseline) > 0.5)
        moved[share.candidate < share.baseline ? 'stricter' : 'looser']++;
    }
  }
  const way = moved.stricter > moved.looser ? 'stricter' : 'looser';
  const share = moved[way] / (moved.stricter + moved.looser);
  return share >= 0.9 ? { way, share } : undefined;
}
