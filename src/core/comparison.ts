import type { Case } from '../cases/case.ts';
import { sum } from '../stats/descriptive.ts';
import { isUnusable, UNUSABLE_KINDS, type UnusableKind } from '../tasks/common/decision.ts';
import { hasAssertions, itemsOf, lacksLabels, measuresOf, pickedLabels, taskOf } from '../tasks/index.ts';
import { exchangeRates, type RateRange } from '../verdict/exchange-rates.ts';
import { isCheckable } from '../verdict/grades.ts';
import { type HoldoutAnswer, judge } from '../verdict/judge.ts';
import { byMeasure, harmOf, type Measure, negated } from '../verdict/measure.ts';
import { bySide, currentPairs, SIDES, type Sides, totalErrors } from '../verdict/pairs.ts';
import type { Plan } from '../verdict/plan.ts';
import type { Reach } from '../verdict/reach.ts';
import { forSample, labelledSample } from '../verdict/unlabelled.ts';
import type { Verdict } from '../verdict/verdict.ts';
import { type Evidence, type PolicyMode, scoreStages } from './evidence.ts';
import type { RepeatPair } from './pairs.ts';
import { decidedOf, type Summary, summarise, withoutRates } from './summary.ts';

/** A verdict with both variants' summaries. */
export interface Comparison extends Verdict, Sides<Summary>, ComparisonContext {
  /** What the keys of `changes` and of each side's totals are. */
  measures: Measure[];
  measured: PolicyMode;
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
}

/** What the project knows of a comparison, beyond its replies. */
export interface ComparisonContext {
  /** Names the verdict in the ledger. */
  id: string;
  /** Cases with no item or no label. */
  skipped: string[];
  /** How many cases are held out. */
  holdoutCases: number;
  /** What `holdout confirm` said of this pair, if it was asked. */
  holdout?: HoldoutAnswer;
  /** What the same two variants got before the labels last changed, if that was another verdict. */
  earlierVerdict?: Verdict['verdict'];
  /** Set when the harm lies in a case whose labels go against the rest of the set. */
  doubt?: string;
  /** Set for results from files. */
  paired?: Paired;
}

/** How two files' results lined up. */
export interface Paired {
  /** Cases with a score on both sides, which the figures are on, and all that either side has. */
  cases: number;
  of: number;
  /** Calls that were lost or whose check threw, and cases that a side lacks. */
  failed: Sides<number>;
  absent: Sides<number>;
  scale: [low: number, high: number];
  /** The scores that could have been chosen. */
  otherScores: string[];
  /** Where nothing is shown: what could have been. */
  reach?: Reach;
}

/** Scores the evidence on these cases' labels, and judges it. It calls no model. */
export function judgeEvidence(
  evidence: Evidence,
  cases: Map<string, Case>,
): Omit<Comparison, keyof ComparisonContext> {
  const { plan, measured, stages } = evidence;
  const pairs = currentPairs(stages).filter(({ id }) => cases.has(id));
  const compared = pairs.map(({ id }) => cases.get(id) as Case);
  const measures = measuresOf(compared);
  const scored = scoreStages(stages, cases);
  const verdict = judge(plan, scored);
  const all = currentPairs(scored);
  const answered = sum(compared.map(pickedLabels));
  const differencesOnly = answered > 0 ? compared.some(lacksLabels) : !compared.some(hasAssertions);
  const rated = differencesOnly ? pairs : pairs.filter((_, at) => hasAssertions(compared[at] as Case));
  const [baseline, candidate] = SIDES.map((side) => {
    const decided = decidedOf(
      rated.map(({ id }) => cases.get(id) as Case),
      rated.map((pair) => pair[side]),
    );
    const summary = summarise(evidence[side], decided, evidence[side].facts);
    return differencesOnly
      ? withoutRates(
          summary,
          byMeasure(measures, (name) => totalErrors(all, side, name)),
        )
      : summary;
  }) as [Summary, Summary];
  if (answered > 0 || verdict.needsLabels)
    verdict.review ??= { answered, outcome: verdict.needsLabels ? 'open' : 'confirmed' };

  const isGeneral = measured === 'general-rules' || measured === 'as-written';
  const rates =
    measures.length === 2 &&
    Object.keys(verdict.changes).length === 2 &&
    isGeneral &&
    !(differencesOnly && verdict.needsLabels) &&
    plan.question !== 'probe' &&
    plan.question !== 'either';
  for (const { name, better } of measures) if (better === 'higher') turnUpright(verdict, name);
  if (measures.every(({ better }) => better === 'higher'))
    for (const slice of verdict.slices) slice.difference = 0 - slice.difference;
  return {
    ...verdict,
    baseline,
    candidate,
    measures,
    measured,
    plan,
    exchangeRates: rates
      ? exchangeRates(
          verdict.sampled ? forSample(plan) : plan,
          verdict.sampled ? labelledSample(plan, all) : all,
        )
      : { baseline: null, candidate: null },
    strictness: verdict.verdict === 'trade-off' ? strictnessOf(pairs, cases) : undefined,
    warnings: evidence.warnings ?? [],
    ...(differencesOnly && { differencesOnly }),
    ...(isCheckable(all) && { checkable: true }),
    identicalCases: pairs.filter((pair) => pair.identical).length,
    cause: differencesOnly ? undefined : unusableCause(baseline, candidate, measures),
    compared: pairs.length,
  };
}

/** The rule counts errors, so a measure in which higher is better comes back upside down. */
function turnUpright(verdict: Verdict, name: string): void {
  for (const { changes } of [verdict, verdict.shipped ?? verdict.general ?? []].flat()) {
    if (changes[name]) changes[name] = negated(changes[name]);
  }
}

function unusableCause(a: Summary, b: Summary, measures: Measure[]): UnusableKind | undefined {
  const all = sum(measures.map((measure) => harmOf(measure, { baseline: a, candidate: b })));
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
