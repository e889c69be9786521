import * as z from 'zod';
import { type ToolCall, turnText } from '../../models/model.ts';
import { isObject } from '../../text/dotted-path.ts';
import { formatExact, parseExact } from '../../text/exact-json.ts';
import { parseJson } from '../../text/parse-json.ts';
import { clip } from '../../text/phrases.ts';
import type { Check } from './case.ts';
import type { Assertion, Reading } from './checks.ts';
import { sameJson, structureIn } from './json-values.ts';

const named = z.strictObject({
  id: z.unknown().optional(),
  type: z.unknown().optional(),
  parameters: z.unknown().optional(),
  name: z.string().min(1),
  arguments: z.unknown().optional(),
  input: z.unknown().optional(),
  args: z.unknown().optional(),
});
/** A name alone, `{name, arguments}`, or OpenAI's `{function: {name, arguments}}`. */
const written = z.union([
  z
    .string()
    .min(1)
    .transform((name) => ({ name }) as z.infer<typeof named>),
  named,
  z.object({ function: named }).transform((call) => call.function),
]);

export interface WantedCall {
  name: string;
  /** Without them, any will do. */
  arguments?: unknown;
}

/** Undefined if the value is no call or list of calls. */
export function callsIn(value: unknown): WantedCall[] | undefined {
  return written
    .array()
    .safeParse([value].flat())
    .data?.map(({ name, parameters, input = parameters, args = input, arguments: given = args }) => ({
      name,
      arguments: typeof given === 'string' ? (parseJson(given, parseExact) ?? given) : given,
    }));
}

/** Each wanted call must be made, in any order, and no other. With `reject`, none of them may be. */
export function callAssertions({ value, label }: Check): Assertion[] {
  const wanted = callsIn(structureIn(value)) ?? [];
  const remark = ({ calls }: Reading) =>
    clip(turnText({ content: '', toolCalls: calls }).replaceAll('\n', ', '), 120) || 'no call';
  const each = wanted.map(
    (call, at): Assertion => ({
      id: `must ${label === 'reject' ? 'not ' : ''}call ${call.name}${call.arguments === undefined ? '' : `(${formatExact(call.arguments)})`}`,
      label,
      slice: call.name,
      remark,
      holds: ({ calls }) => calls && pairUp(wanted, calls).made.has(at),
    }),
  );
  if (label === 'reject') return each;
  const id = wanted.length > 0 ? 'must make no other call' : 'must call no tool';
  return [
    ...each,
    { id, label: 'reject', remark, holds: ({ calls }) => calls && pairUp(wanted, calls).left > 0 },
  ];
}

function pairUp(wanted: WantedCall[], calls: ToolCall[]): { made: Set<number>; left: number } {
  const [made, left] = [new Set<number>(), [...calls]];
  // Those that name their arguments choose first.
  for (const open of [false, true]) {
    for (const [at, call] of wanted.entries()) {
      if ((call.arguments === undefined) !== open) continue;
      const match = left.findIndex(
        ({ name, input }) => name === call.name && (open ? isObject(input) : sameJson(input, call.arguments)),
      );
      if (match < 0) continue;
      made.add(at);
      left.splice(match, 1);
    }
  }
  return { made, left: left.length };
}
