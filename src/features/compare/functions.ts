import PQueue from 'p-queue';
import { InputError, messageOf } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { wholeNumber } from '../../project/check-options.ts';
import { textOf } from '../../sources/results/result.ts';
import type { ResultRow } from '../../sources/results/table.ts';
import { sameJson } from '../../tasks/answer/json-values.ts';
import { jsonIn } from '../../text/reply-text.ts';
import { SIDES, type Sides } from '../../verdict/pairs.ts';
import type { CompareResultsOptions, ResultsVerdict } from './results.ts';
import { compareResults, type ResultsReportOptions } from './results-report.ts';

export interface InlineCase<Input> {
  input: Input;
  /** A text, or any JSON value. */
  expected?: unknown;
  slice?: string | string[];
  cluster?: string;
}

export interface CompareFunctionsOptions<Input, Output, Given extends InlineCase<Input>>
  extends Omit<CompareResultsOptions, 'baseline' | 'candidate' | 'candidates' | 'score'>,
    ResultsReportOptions {
  cases: (Given & InlineCase<Input>)[];
  baseline(input: Input): Output | Promise<Output>;
  candidate(input: Input): Output | Promise<Output>;
  /** Default: whether the output equals `expected`. */
  score?(output: Output, testCase: Given): boolean | number | Promise<boolean | number>;
  /** Default 1. */
  repeats?: number;
  /** Default 8. */
  concurrency?: number;
}

/**
 * Runs two functions on the same cases and judges them, with no project and no file. A call that throws is lost, not wrong.
 *
 * @example
 * const { met } = await compareFunctions({ cases, baseline: oldRouter, candidate: newRouter, require: 'not-worse' });
 */
export async function compareFunctions<Input, Output, Given extends InlineCase<Input>>(
  options: CompareFunctionsOptions<Input, Output, Given>,
): Promise<ResultsVerdict> {
  const { cases, score, repeats = 1, concurrency = 8, ...rest } = options;
  const unscored = score ? -1 : cases.findIndex(({ expected }) => expected === undefined);
  if (cases.length === 0 || unscored >= 0)
    throw new InputError(
      unscored < 0
        ? 'There are no cases.'
        : `Case ${unscored + 1} has no "expected", and there is no "score" function.`,
    );
  const queue = new PQueue({ concurrency: wholeNumber('concurrency', concurrency, LIMITS.concurrency) });
  const rows: Sides<Promise<ResultRow>[]> = { baseline: [], candidate: [] };
  const attempt = async (side: keyof Sides<unknown>, testCase: Given, index: number): Promise<ResultRow> => {
    const { input, expected, slice, cluster } = testCase;
    const row = { case: index + 1, input: textOf(asJson(input)), slice, cluster };
    try {
      const start = performance.now();
      const output = await options[side](input);
      const latency = performance.now() - start;
      const read = typeof output === 'string' && typeof expected !== 'string' ? jsonIn(output) : output;
      return {
        ...row,
        latency,
        output: textOf(asJson(output)),
        score: score ? await score(output, testCase) : sameJson(asJson(read), asJson(expected)),
      };
    } catch (error) {
      return { ...row, error: messageOf(error) };
    }
  };
  for (let repeat = wholeNumber('number of repeats', repeats, LIMITS.repeats); repeat > 0; repeat--) {
    for (const [index, testCase] of cases.entries())
      for (const side of SIDES)
        rows[side].push(queue.add(() => attempt(side, testCase, index)) as Promise<ResultRow>);
  }
  return compareResults({
    ...rest,
    baseline: await Promise.all(rows.baseline),
    candidate: await Promise.all(rows.candidate),
  });
}

/** JSON would write every Set and Map as {}, which makes them all alike. */
function asJson(value: unknown): unknown {
  const written = (_: string, part: unknown) =>
    part instanceof Set
      ? [...part].sort()
      : part instanceof Map
        ? Object.fromEntries(part)
        : typeof part === 'bigint' || part instanceof RegExp
          ? String(part)
          : part;
  return JSON.parse(JSON.stringify(value, written) ?? 'null');
}
