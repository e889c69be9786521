import type { ToolCall } from '../../models/model.ts';
import { formatExact, parseKeepingDigits } from '../../text/exact-json.ts';
import { type AnswerCase, checksCalls } from './case.ts';
import { structureIn } from './json-values.ts';
import { callsIn } from './tool-calls.ts';

/** The tool calls that an output spells as JSON, for a case that checks calls. */
export function callsSpelledIn(testCase: AnswerCase, text: string): ToolCall[] | undefined {
  const calls = checksCalls(testCase) ? callsIn(structureIn(text) ?? []) : undefined;
  return calls?.map(({ name, arguments: input = {} }) => ({
    name,
    input: parseKeepingDigits(formatExact(input)),
  }));
}
