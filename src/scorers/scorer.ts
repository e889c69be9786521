import type { Fields, Message } from '../cases/case.ts';
import type { ToolCall } from '../models/model.ts';

/** What a scorer is given of one reply. */
export interface ScorerInput<Input = string, Output = string, Expected = unknown> {
  input: Input;
  /** What a function returned, or a model's text. */
  output: Output;
  expected: Expected | undefined;
  fields: Fields;
  toolCalls: ToolCall[];
  /** The conversation so far, where the case is one. */
  messages: Message[];
}

/** True or false, or a number on any scale. Null says that it cannot tell, which counts against neither variant. */
export type ScorerResult = boolean | number | null | { score: boolean | number | null; reason?: string };

/**
 * Judges one reply. Its name is a measure of the comparison.
 *
 * @example
 * const short: Scorer = ({ output }) => output.length < 80;
 */
export type Scorer<Input = string, Output = string, Expected = unknown> = (
  reply: ScorerInput<Input, Output, Expected>,
) => ScorerResult | Promise<ScorerResult>;

export type AnyScorer = Scorer<unknown, unknown>;

/** One way in which a scorer can be given in place of a function. `Given` is what the user writes for it. */
export interface ScorerKind<Given> {
  matches(given: object): given is Given & object;
  /** `dir` is the folder that paths start from. It should fail here, before any call, if it could not score. */
  load(given: Given, context: { dir: string }): AnyScorer | Promise<AnyScorer>;
}
