import { caseId, hasAssertions, openCases } from '../golden/cases.ts';
import type { Case, GoldenSet } from '../golden/schema.ts';
import type { Decision } from '../variants/decision.ts';
import { checkKey } from './checks.ts';

/** A stored reply's key. */
export type ReplyKey = [request: string, series: string, repeat: number, version: string];

/** One repeat of one case: the decision, and the replies (one a chunk) that it was read from. */
export interface Used {
  decision: Decision;
  replies: ReplyKey[];
}

/** A case's candidate ids when it was asked, which its decisions' positions refer to. */
export interface AskedCase {
  id: string;
  candidates: string[];
}

export function askedCase(found: Case): AskedCase {
  return {
    id: caseId(found),
    candidates: found.kind === 'select' ? found.candidates.map(({ id }) => id) : [],
  };
}

/**
 * The asked cases by id, as their replies saw them but with today's labels. A case that has since
 * been removed, emptied of labels or put in the holdout is left out.
 */
export function withTodaysLabels(
  asked: AskedCase[],
  set: GoldenSet,
  usedOn: (id: string) => Used[],
): Map<string, Case> {
  const today = new Map(openCases(set).map((found) => [caseId(found), found]));
  const cases = new Map<string, Case>();
  for (const { id, candidates } of asked) {
    const found = today.get(id);
    const seen = found && asSeen(found, candidates, usedOn);
    if (seen && hasAssertions(seen)) cases.set(id, seen);
  }
  return cases;
}

function asSeen(found: Case, ids: string[], usedOn: (id: string) => Used[]): Case {
  if (found.kind === 'answer') {
    // A function or rubric check added since was never graded, so it says nothing about these replies.
    const used = usedOn(caseId(found));
    const graded = (key: string) =>
      used.every(({ decision }) => decision.kind !== 'answer' || key in (decision.grades ?? {}));
    const checks = found.checks.filter(
      (check) => !['function', 'rubric'].includes(check.type) || graded(checkKey(check)),
    );
    return { ...found, checks };
  }
  const { candidates, gone = [] } = found;
  if (candidates.length === ids.length && ids.every((id, index) => candidates[index]?.id === id))
    return found;
  const byId = new Map([...gone, ...candidates].map((candidate) => [candidate.id, candidate]));
  return { ...found, candidates: ids.map((id) => byId.get(id) ?? { id }) };
}
