import { GOLDEN_FORMAT } from '../../cases/case.ts';
import { asJson, canBeExpected, fromInline, type InlineCase } from '../../cases/inline.ts';
import { withClustersAndSlices } from '../../core/clusters.ts';
import type { ComparisonInContext } from '../../core/comparison.ts';
import { planComparisons } from '../../core/plan.ts';
import { InputError } from '../../errors.ts';
import { LIMITS, wholeNumber } from '../../limits.ts';
import type { NamedScorer } from '../../scorers/named.ts';
import { withScorers } from '../../scorers/named.ts';
import type { AnyScorer, ScorerResult } from '../../scorers/scorer.ts';
import { functionSource, type InlineFunction } from '../../sources/function.ts';
import { sameJson } from '../../tasks/answer/json-values.ts';
import { casesOf, outputTask } from '../../tasks/scored/task.ts';
import { jsonIn } from '../../text/reply-text.ts';
import { bySide } from '../../verdict/pairs.ts';
import { concurrencyFor } from './prepare.ts';
import { checkQuestion, type QuestionAsked, termsOf } from './question.ts';
import { candidateVerdict } from './result.ts';
import type { ScoreVerdict } from './results.ts';
import { compareAlone } from './standalone.ts';

export interface CompareFunctionsOptions<Input, Output, Given extends InlineCase<Input>>
  extends QuestionAsked {
  cases: (Given & InlineCase<Input>)[];
  baseline(input: Input): Output | Promise<Output>;
  candidate(input: Input): Output | Promise<Output>;
  /** Default: whether the output equals `expected`. */
  score?(output: Output, testCase: Given): ScorerResult | Promise<ScorerResult>;
  lowerIsBetter?: boolean;
  /** Default 1. A set of 400 cases or more may then stop on a part of them. */
  repeats?: number;
  /** Default 8, or 1 where speed is compared. */
  concurrency?: number;
}

/**
 * Runs two functions once on the same cases, and judges them as it would two files of results, on one score.
 * It reads no project and writes no file.
 *
 * @example
 * const { met } = await compareFunctions({ cases, baseline: oldRouter, candidate: newRouter, require: 'not-worse' });
 */
export async function compareFunctions<Input, Output, Given extends InlineCase<Input>>(
  options: CompareFunctionsOptions<Input, Output, Given>,
): Promise<ScoreVerdict> {
  checkQuestion(options);
  if ('scorers' in options)
    throw new InputError(
      'compareFunctions has one "score". For "scorers", call compare, which takes the same functions.',
    );
  const { score, repeats, lowerIsBetter = false, report } = options;
  const inline = casesOf(outputTask, fromInline(outputTask.kind, options.cases));
  const unscored = score ? -1 : options.cases.findIndex(({ expected }) => !canBeExpected(expected));
  if (unscored >= 0)
    throw new InputError(
      `Case ${unscored + 1} has no text or JSON value as "expected", and there is no "score" function.`,
    );

  const recorded = wholeNumber('number of repeats', repeats ?? 1, LIMITS.repeats);
  const { baseline, candidate } = bySide((side) => ({
    ...functionSource(options[side] as InlineFunction, side),
    recorded,
  }));
  const concurrency = wholeNumber(
    'concurrency',
    concurrencyFor([baseline], options) ?? 8,
    LIMITS.concurrency,
  );
  const scorer: NamedScorer = {
    name: 'score',
    label: 'score',
    isLoss: lowerIsBetter,
    score: score
      ? ({ output }, { serial }) => score(output as Output, options.cases[serial] as Given)
      : equalsExpected,
  };
  const set = withClustersAndSlices({ format: GOLDEN_FORMAT, nextSerial: inline.length, cases: inline }, {});
  const { cases, rescale } = withScorers(set.cases, [scorer], concurrency);
  const planned = planComparisons(baseline, [candidate], cases, {
    ...termsOf(options, cases),
    repeats,
    rescale,
  });
  const { comparisons } = await compareAlone(planned, { report, concurrency }, { arguments: null });
  return candidateVerdict(comparisons[0] as ComparisonInContext) as ScoreVerdict;
}

const equalsExpected: AnyScorer = ({ output, expected }) => {
  if (typeof output !== 'string' || typeof expected === 'string')
    return sameJson(asJson(output), asJson(expected));
  const read = jsonIn(output);
  return read !== undefined && sameJson(read, asJson(expected));
};
