import type { Case } from '../cases/case.ts';
import type { Source } from '../core/source.ts';

/** One way in which a side of `compare` can be given. `Given` is what the user writes for it. */
export interface SourceKind<Given> {
  /** Whether a side is of this kind. On the command line, every side is a text. */
  matches(given: unknown): given is Given;
  load(given: Given, context: SourceContext): Source | Promise<Source>;
}

export interface SourceContext {
  /** What to call it: the text that was given, or else its role, such as "baseline". */
  name: string;
  /** The folder that paths start from. */
  dir: string;
  /** The cases that will be asked. */
  cases: Case[];
}
