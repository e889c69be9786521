import { type Case, caseId, casesById } from '../../cases/case.ts';
import { isSelect } from '../../search/case.ts';
import { firstSpellings } from '../../tables/spellings.ts';
import { isAnswer } from '../../tasks/answer/case.ts';
import { agree, identifyAnswers } from '../../tasks/answer/import-merge.ts';

/** Their cases, with the new ones named as importing them into our set would name them. */
export function namedAsOurs(theirs: Case[], ours: Case[], base: Case[] = []): Case[] {
  const [old, byId] = [casesById(base), casesById(ours)];
  const added = theirs.filter((testCase) => !old.has(caseId(testCase)));
  const terms = (cases: Case[]) => cases.filter(isSelect).map(({ query }) => query);
  const spellings = firstSpellings(terms(added), terms(ours));
  const renamed = new Map<Case, Case>(
    added.filter(isSelect).map((each) => [each, { ...each, query: spellings.get(each.query) ?? each.query }]),
  );
  const answers = added.filter(isAnswer);
  const unnamed = answers.map((each) => {
    const rival = byId.get(caseId(each));
    const taken = rival && (rival.query !== each.query || !agree(rival, each));
    return taken || / #\d+$/.test(each.id ?? '') ? { ...each, id: undefined } : each;
  });
  for (const [index, named] of identifyAnswers(unnamed, ours).entries())
    renamed.set(answers[index] as Case, named);
  return theirs.map((testCase) => renamed.get(testCase) ?? testCase);
}
