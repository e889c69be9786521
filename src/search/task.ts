import { caseId } from '../cases/case.ts';
import { assertionScoring, type Subject } from '../tasks/common/assertions.ts';
import type { AddTrait, Facets, Task } from '../tasks/common/task.ts';
import { createNameWords } from '../text/name-words.ts';
import { doubtAbout } from './audit/facet-findings.ts';
import {
  BASKET_FIGURES,
  type SelectTotals,
  selectTotals,
  stockAnswerWarning,
  tallyBaskets,
} from './basket.ts';
import { type SelectCase, type Selection, selectSchema } from './case.ts';
import { matchFacets } from './facets.ts';
import { readIds, readNumbers, type SelectPart, selection, selectParts } from './request.ts';
import { differences, selectReview } from './review.ts';

/** A model picks, from the items that a search returned, those that belong. */
export const selectTask: Task<SelectCase, Selection, SelectPart, SelectTotals> = {
  kind: 'select',
  schema: selectSchema,
  ...assertionScoring(({ candidates }: SelectCase) => candidates, accepts),
  parts: selectParts,
  read: readNumbers,
  readIds,
  join: (chunks) => selection(chunks.flatMap(({ accept }) => accept)),
  labels: ({ candidates }) => candidates.map(({ label }) => label?.[0] ?? '-').join(''),
  items: ({ candidates }) => candidates,
  readItems: (json) => selectSchema.shape.candidates.min(1).safeParse(json).data,
  withItems: (testCase, candidates) => ({ ...testCase, candidates }),
  groups: ({ groups = [] }) => groups.map(({ letter, name }) => ({ letter, name })),
  outcomes: tallyBaskets,
  subjects: ({ candidates }) => candidates,
  asAsked,
  differences,
  setUp: {
    starters: ['select'],
    labelling: {
      command: 'mihenk label',
      nextStep: (cases) => (cases.some(({ groups }) => groups?.length) ? 'label' : 'group'),
    },
  },
  review: selectReview,
  merge: async () => (await import('./merge.ts')).selectMerging,
  audit: async () => (await import('./audit/auditing.ts')).selectAuditing,
  improve: async () => (await import('./improve.ts')).selectImproving,
  table: async () => (await import('./table/layout.ts')).candidateLayout,
  slices(cases, facets) {
    const facetsOf = matchFacets(facets, cases);
    return { of: ({ candidates }) => candidates.flatMap(facetsOf) };
  },
  totals: selectTotals,
  figures: BASKET_FIGURES,
  warning: stockAnswerWarning,
  traits,
  doubtAbout,
  readRecordings: async (path, options) => (await import('./recorded.ts')).readRecordings(path, options),
  builtins: { keywords: async () => (await import('./keywords.ts')).createKeywordModel() },
};

function accepts({ candidates }: SelectCase, { accept }: Selection): boolean[] {
  const accepted = new Array<boolean>(candidates.length).fill(false);
  for (const position of accept) accepted[position] = true;
  return accepted;
}

/** A refresh may since have added, dropped or reordered items, and decisions name them by position. */
function asAsked(testCase: SelectCase, ids: string[]): SelectCase {
  const { candidates, gone = [] } = testCase;
  if (candidates.length === ids.length && ids.every((id, index) => candidates[index]?.id === id))
    return testCase;
  const byId = new Map([...gone, ...candidates].map((item) => [item.id, item]));
  return { ...testCase, candidates: ids.map((id) => byId.get(id) ?? { id }) };
}

/** An item's facets, its group and the words of its name. */
function traits(cases: SelectCase[], facets: Facets) {
  const [facetsOf, wordsIn] = [matchFacets(facets, cases), createNameWords()];
  const of = (testCase: SelectCase) => {
    const groups = new Map(testCase.groups?.map((group) => [group.letter, group]));
    const asked = wordsIn(testCase.query);
    return (item: Subject, add: AddTrait) => {
      // Where items have no groups or names, their case may be all that errors share.
      if (groups.size === 0 && cases.length > 1) add('case', testCase, caseId(testCase));
      const group = groups.get(item.group ?? '');
      const matched = facetsOf(item);
      for (const facet of matched) add('facet', facet, facet);
      // A group may have been set apart for a facet by something other than its pattern.
      if (group?.facet && !matched.includes(group.facet)) add('facet', group.facet, group.facet);
      if (group) add('group', group, `${group.letter} ${group.name}`);
      for (const word of wordsIn(item.name ?? item.id))
        if (!asked.includes(word)) add('word', word, word.spelling);
    };
  };
  return { of };
}
