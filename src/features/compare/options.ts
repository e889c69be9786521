import type { InlineCase } from '../../cases/inline.ts';
import type { CallOptions } from '../../project/session.ts';
import type { GivenScorer } from '../../scorers/index.ts';
import type { ReadCasesOptions } from '../../set/read-cases.ts';
import type { InlineFunction } from '../../sources/function.ts';
import type { GivenSource } from '../../sources/index.ts';
import type { VariantSettings } from '../../sources/variant/settings.ts';
import type { QuestionAsked } from './question.ts';

/**
 * One side of a comparison: a function of the input, a variant's settings, or a text as the command takes it. That is
 * a variant's name, a prompt's file or a model.
 */
export type GivenSide<Input = string, Output = string> =
  InlineFunction<Input, Output> | VariantSettings | string | Exclude<GivenSource, InlineFunction>;

/** How to read a table of cases, as for `importTable`. */
export interface TableOfCases extends Pick<ReadCasesOptions, 'encoding' | 'sheet' | 'ignore' | 'kind'> {
  /** Headers for columns with unusual names, such as `{ expected: 'team' }`. */
  columns?: Record<string, string>;
}

interface SharedOptions<Input, Output, Expected, Name extends string>
  extends CallOptions,
    QuestionAsked,
    TableOfCases {
  /**
   * The cases, or the path of a table of them. Default: the project's set. A list of texts is a probe of those
   * cases of the set, which never says `adopt`.
   */
  cases?: InlineCase<Input, Expected>[] | string | string[];
  baseline: GivenSide<Input, Output>;
  /** Each is a measure of its own, beside the cases' checks. */
  scorers?: Record<Name, GivenScorer<NoInfer<Input>, NoInfer<Output>, NoInfer<Expected>>>;
  /** For sides that are prompts: the model to ask. */
  model?: string;
  /** For sides that are models: the prompt's file. */
  prompt?: string;
  /** The address of those models' server. */
  baseUrl?: string;
  /** Fixes the repeats. Default: as few as the stopping rule allows. */
  repeats?: number;
  /** The cases that the change is meant to fix. */
  targets?: string[];
  /** How many misses one false accept costs. Default: the setting, if there is one. */
  exchangeRate?: number;
}

export interface CompareOptions<
  Input = string,
  Output = string,
  Expected = unknown,
  Name extends string = never,
> extends SharedOptions<Input, Output, Expected, Name> {
  candidate: GivenSide<Input, Output>;
}

export interface CompareManyOptions<
  Input = string,
  Output = string,
  Expected = unknown,
  Name extends string = never,
> extends SharedOptions<Input, Output, Expected, Name> {
  candidates: GivenSide<Input, Output>[];
}

/** The options once their types have done their work, which is to check the caller's functions against its cases. */
export interface AnyCompareOptions
  extends Omit<CompareManyOptions<unknown>, 'baseline' | 'candidates' | 'scorers'> {
  baseline: unknown;
  candidates: unknown[];
  scorers?: Record<string, unknown>;
}
