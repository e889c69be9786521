import type { Case, Label, Stamp } from '../../cases/case.ts';
import { fieldText } from '../../cases/case.ts';

/** What a task adds, with `differences`, to be compared without labels. A label is "picked" if a review asked for it. */
export interface Reviewing<C extends Case> {
  /** Of a set's cases: those that can be compared, labelled or not. */
  comparable(cases: C[]): C[];
  lacksLabels(testCase: C): boolean;
  /** How many of its labels are picked, and the case without those. */
  picked(testCase: C): number;
  unpicked(testCase: C): C;
  /** What a person is shown of the things that `differences` left open. */
  questions(testCase: C, open: string[], repliesAreClasses: boolean): Asked[];
  /** What a question calls the item with this id. */
  nameOf?(testCase: C, id: string): string | undefined;
  /** Writes an answer into the case. It is `kept` out if a label from elsewhere stays, and `unknown` if it is about nothing here. */
  save(testCase: C, answer: PersonsAnswer, stamp: Stamp): 'saved' | 'kept' | 'unknown';
  /** Whether saving this answer is no longer needed. */
  isSaved(testCase: C, answer: Pick<PersonsAnswer, 'id' | 'label'> & { output?: string }): boolean;
}

/** The part of a question that is the task's to word. */
export interface Asked {
  /** The item's own, or one made from the reply. */
  id: string;
  /** For an item: does it belong? */
  name?: string;
  details?: string;
  /** For a reply: is it good? */
  output?: string;
  reference?: string;
  /** The reply is a class, so a yes answers the case's other questions too. */
  isClass?: true;
}

export interface PersonsAnswer {
  id: string;
  /** Null takes an answer back. */
  label: Label | null;
  /** For a class, in place of a label: the right one. */
  right?: string;
  /** The reply that the id names, if it names one. `reviewId` names the comparison that asked. */
  reply?: { output: string; reviewId: string; isClass: boolean };
}

/** Values as a question shows them, such as "price: 12". */
export function namedValues(values: object = {}): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${fieldText(value)}`,
  );
}
