import { type Case, caseId, findCases, type GoldenSet } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { examples } from '../text/phrases.ts';

/** The case with this id, or else the only one that the text names. */
export function findOneCase(set: GoldenSet, typed: string): Case {
  const byId = set.cases.filter((testCase) => caseId(testCase) === typed);
  const matches = byId.length > 0 ? byId : findCases(set, typed);
  const [only] = matches;
  if (only && matches.length === 1) return only;
  throw new InputError(`"${typed}" may mean ${examples(matches.map(caseId))}. Name one of them.`);
}
