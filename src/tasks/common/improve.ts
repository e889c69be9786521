import type { Case, Label } from '../../cases/case.ts';
import type { Decision } from './decision.ts';
import type { Item } from './items.ts';

/** What a task adds for `improve` to propose edits from its cases. */
export interface Improving<C extends Case = Case, D extends Decision = Decision> {
  /** What an example of this case has beside its input. It gives undefined if no right reply is known. */
  example(testCase: C, format: ReplyFormat): { candidates?: Item[]; reply: string } | undefined;
  /** Rules for the causes of these errors. They need no model. */
  rules(errors: SeenErrors<C, D>, isAllowed: IsAllowed): Promise<Rule[]>;
  /** One failed assertion, in the words that a proposer is sent. */
  describeError(assertion: { name: string; label: Label; remark?: string }): string;
}

/** What is known of the form that a variant's replies take. */
export interface ReplyFormat {
  hasParser: boolean;
  hasOwnSchema: boolean;
  /** A reply that the variant gave this case, and that was right. */
  passed?: string;
}

export interface SeenErrors<C extends Case, D extends Decision> {
  /** All of the task's cases that may be read. */
  labelled: C[];
  /** The assertions that failed, in cases of any kind. */
  wrong: { case: string; id: string }[];
  /** The task's cases whose first reply was usable, but wrong. */
  failures: { testCase: C; decision: D }[];
}

/** Lines that go into a prompt together. */
export interface Rule {
  lines: string[];
  /** What the edit is called. A rule of one line needs no name. */
  name?: string;
}

/** Whether a text may go into a prompt. */
export type IsAllowed = (text: string) => Promise<boolean>;
