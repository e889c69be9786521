import type { Call } from '../calls/call.ts';
import type { Case } from '../cases/case.ts';
import type { Reply } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';
import type { Decision } from '../tasks/common/decision.ts';
import type { Hints } from '../tasks/common/hints.ts';
import type { Sides } from '../verdict/pairs.ts';

/**
 * One side of a comparison: a prompt, the user's code, a recording or a file of results. The first four members
 * are all that it needs. The loop asks for `decide` once for each case and repeat.
 */
export interface Source extends Calling, Recorded {
  name: string;
  /** The model, module, command, address or files behind it. */
  description: string;
  /** Changes with anything that could change a decision, except the hints. */
  fingerprint: string;
  /** `replies` answer its `calls`, if it has any. It may give a decision that is `invalid` or `missing`. */
  decide(testCase: Case, repeat: number, replies: Reply[]): Decision | Promise<Decision>;

  /** Like `fingerprint`, but blind to spacing, punctuation and letter case in its texts. */
  looseFingerprint?: string;
  /** What is allowed in it, but probably not meant. */
  warnings?: string[];
  /** The same request always gets the same reply. */
  deterministic?: boolean;
  /** Fails, before any call, if it cannot decide these cases. */
  check?(cases: Case[]): void;
  /** Fails if these decisions, all that a round gave, say nothing about the variant. */
  checkDecisions?(decisions: Decision[]): void;
  /** What a reader of the verdict should know of the decisions that it rests on. */
  warningsOn?(decisions: Decision[]): string[];
  hints?: Hints;
  /** The same source with these hints, or with none. */
  withHints?(hints: Hints | undefined): Source;
}

/**
 * What a source adds if its answers take time or money. It only names its calls. The loop makes those of all
 * sources in turns, and stores, retries and budgets them.
 */
interface Calling {
  /** Who answers its calls. */
  modelRef?: ModelRef;
  /** The calls behind one repeat. Each must have that repeat, and a series that differs whenever `series` does. */
  calls?(testCase: Case, repeat: number, series?: string): Call[];
  /** The same for two sources that are sent the same request for this case. Default: the fingerprint. */
  signature?(testCase: Case): string;
  /** The user's code that reads its replies. Two files that look alike may import different code. */
  parserFile?: string;
  /** Its model never changes, so its stored replies do not age. */
  pinned?: boolean;
  /** It is code that can change unseen, so its replies serve one command only. */
  changesUnseen?: boolean;
}

/** What a source adds if it cannot be asked for more. */
interface Recorded {
  /** The repeats that it has. It gives those, whatever is asked. */
  recorded?: number;
  /** The repeats that it has of one case, where cases differ in that. */
  repeatsOn?(testCase: Case): number;
  /** What a repeat took when it was recorded. */
  spentOn?(testCase: Case, repeat: number): Spent;
}

/** US dollars, and milliseconds. */
export interface Spent {
  cost?: number;
  latency?: number;
}

export function withoutHints(source: Source): Source {
  return source.withHints?.(undefined) ?? source;
}

/** Whether its stored replies may be from a model that has since changed. */
export function canAge({ modelRef, pinned, changesUnseen }: Source): boolean {
  return modelRef !== undefined && !pinned && !changesUnseen;
}

export function isSameRequest(testCase: Case, { baseline, candidate }: Sides<Source>): boolean {
  const signatureOf = (source: Source) => source.signature?.(testCase) ?? source.fingerprint;
  return signatureOf(baseline) === signatureOf(candidate);
}

/** The calls behind a case's first repeat. */
export function firstCalls(source: Source, testCase: Case): Call[] {
  return source.calls?.(testCase, 0) ?? [];
}
