import type { Case, Label } from '../../cases/case.ts';
import type { Measure } from '../../verdict/measure.ts';
import type { Decision } from './decision.ts';
import type { Scoring } from './scoring.ts';

/** A false accept is visible and costs trust. A miss is silent and costs money. */
export const ERROR_MEASURES: Measure[] = [
  { name: 'falseAccepts', label: 'false accepts', singular: 'false accept', better: 'lower' },
  { name: 'misses', label: 'misses', singular: 'miss', better: 'lower' },
];

/** Something in a case that can carry a label, and so be an assertion: an item or a check. */
export interface Subject {
  id: string;
  name?: string;
  label?: Label;
  price?: number;
  /** For a check: the field or tool that it is about. */
  slice?: string;
  /** For an answer's class: the one that a finding would give it. */
  instead?: string;
  /** The letter of its group. */
  group?: string;
}

export type ErrorName = 'falseAccepts' | 'misses';

/** The measure that getting a label wrong counts in. */
export function errorFor(label: Label): ErrorName {
  return label === 'accept' ? 'misses' : 'falseAccepts';
}

export function opposite(label: Label): Label {
  return label === 'accept' ? 'reject' : 'accept';
}

/** The scorer of a task whose cases list what must be accepted and what must not. */
export function assertionScoring<C extends Case, D extends Decision>(
  labelled: (testCase: C) => readonly { label?: Label }[],
  accepts: (testCase: C, decision: D) => (boolean | undefined)[],
): Scoring<C, D> & { accepts: typeof accepts } {
  return {
    measures: ERROR_MEASURES,
    accepts,
    maxima(testCase) {
      const counts = { falseAccepts: 0, misses: 0 };
      for (const { label } of labelled(testCase)) if (label) counts[errorFor(label)]++;
      return counts;
    },
    score(testCase, decision) {
      const [subjects, accepted] = [labelled(testCase), accepts(testCase, decision)];
      const values = { falseAccepts: 0, misses: 0 };
      const wrong: number[] = [];
      for (let position = 0; position < subjects.length; position++) {
        const label = subjects[position]?.label;
        if (!label || accepted[position] === (label === 'accept')) continue;
        values[errorFor(label)]++;
        wrong.push(position);
      }
      return { values, wrong };
    },
  };
}
