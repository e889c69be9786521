import type { Case } from '../cases/case.ts';
import { type Decision, isUnusable } from '../tasks/common/decision.ts';
import { subjectsOf, taskOf } from '../tasks/index.ts';

/** How one variant decided one case. */
export interface Votes {
  /** Its usable repeats. */
  repeats: number;
  /** For each candidate or check, the share of them that accepted it; NaN where it was not judged. */
  shares: Float32Array;
  /** For a case with a class: the one that each repeat gave. */
  classes?: string[];
}

/** One variant's decisions, by case id. */
export interface Voter {
  name: string;
  votes: Map<string, Votes>;
}

/**
 * An unusable reply says nothing about a label, so it has no vote. `askedIds` are the case's items
 * at the time of the decisions, if they may have changed since.
 */
export function votesOf(testCase: Case, decisions: Decision[], askedIds?: string[]): Votes {
  const task = taskOf(testCase);
  const usable = decisions.filter((decision) => !isUnusable(decision));
  const asked = (askedIds && task.items && task.asAsked?.(testCase, askedIds, () => usable)) || testCase;
  const subjects = subjectsOf(asked);
  const results = usable.map((decision) => task.accepts?.(asked, decision) ?? []);
  const shares = new Float32Array(subjects.length).map((_, position) => {
    let [accepted, judged] = [0, 0];
    for (const result of results) {
      if (result[position] !== undefined) judged++;
      if (result[position]) accepted++;
    }
    return accepted / judged;
  });
  const classes =
    task.stratum?.(testCase) === undefined
      ? undefined
      : usable.map((decision) => task.classOf?.(testCase, decision) ?? '');
  if (asked === testCase) return { repeats: usable.length, shares, classes };
  const byId = new Map(subjects.map(({ id }, position) => [id, shares[position]]));
  return {
    repeats: usable.length,
    shares: Float32Array.from(subjectsOf(testCase), ({ id }) => byId.get(id) ?? Number.NaN),
  };
}
