import { randomUUID } from 'node:crypto';
import type { Source } from '../core/source.ts';
import { callingSource } from './calling.ts';
import type { SourceKind } from './kind.ts';

export type InlineFunction<Input = never, Output = unknown> = (input: Input) => Output | Promise<Output>;

/** A function of the input, in this process. */
export const inlineFunction: SourceKind<InlineFunction> = {
  matches: (given): given is InlineFunction => typeof given === 'function',
  load: (given, { name }) => functionSource(given, name),
};

/** Each function's own id, so that one function on both sides is known to be the same. */
const ids = new WeakMap<InlineFunction, string>();

export function functionSource(run: InlineFunction, name: string): Source {
  const fingerprint = ids.get(run) ?? randomUUID();
  ids.set(run, fingerprint);
  return callingSource({
    name,
    description: run.name ? `the function ${run.name}` : 'a function',
    fingerprint,
    answer: (input) => run(input as never),
    inProcess: true,
  });
}
