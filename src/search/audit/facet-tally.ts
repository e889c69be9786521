import type { Case, Label } from '../../cases/case.ts';
import { type Item, isSelect, type SelectCase } from '../case.ts';
import { type FacetsOf, facetGroups } from '../facets.ts';
import { labelOfGroup, membersByLetter } from '../groups.ts';

/** How one case answered when a facet was put to it. */
export interface FacetAnswer {
  case: SelectCase;
  /** Accepted if any of the facet's groups is; absent while none is decided. */
  label?: Label;
  /** It came from answering "all" or "none". */
  blanket: boolean;
  /** Someone answered it, and it is not just what imported labels imply. */
  answered: boolean;
  /** Nobody did, and all of the case's products have this label. */
  uniform: boolean;
  /** The groups that carry the answer, and their members that follow it. */
  letters: string[];
  members: Item[];
}

export interface FacetTally {
  name: string;
  answers: FacetAnswer[];
  accepted: number;
  rejected: number;
  /** Absent when the answers are split evenly. */
  majority?: Label;
  /** The cases that have the facet in no group of its own, with their products that have it. */
  buried: { case: SelectCase; members: Item[] }[];
}

/** How each case that has the facet has treated it. */
export function tallyFacet(name: string, cases: readonly Case[], facetsOf: FacetsOf): FacetTally {
  const answers: FacetAnswer[] = [];
  const buried: FacetTally['buried'] = [];
  for (const testCase of cases) {
    if (!isSelect(testCase)) continue;
    const members = testCase.candidates.filter((item) => facetsOf(item).includes(name));
    if (members.length === 0 && !testCase.groups?.some(({ facet }) => facet === name)) continue;
    const answer = answerOf(testCase, name, facetsOf);
    if (answer) answers.push(answer);
    else if (members.length > 0) buried.push({ case: testCase, members });
  }
  const accepted = answers.filter(({ label }) => label === 'accept').length;
  const rejected = answers.filter(({ label }) => label === 'reject').length;
  const majority = accepted === rejected ? undefined : accepted > rejected ? 'accept' : 'reject';
  return { name, answers, accepted, rejected, majority, buried };
}

export function dissenters({ answers, majority }: FacetTally): FacetAnswer[] {
  return answers.filter(({ label }) => label && majority && label !== majority);
}

function answerOf(testCase: SelectCase, facet: string, facetsOf: FacetsOf): FacetAnswer | undefined {
  const byLetter = membersByLetter(testCase);
  const groups = facetGroups(testCase, facet, facetsOf).map((group) => {
    const members = byLetter.get(group.letter) ?? [];
    return { ...group, members, label: labelOfGroup(group, members) };
  });
  if (groups.length === 0) return undefined;
  const label = (['accept', 'reject'] as const).find((one) => groups.some((group) => group.label === one));
  const deciding = groups.filter((group) => label && group.label === label);

  const answered = deciding.some(({ decision }) => decision);
  return {
    case: testCase,
    label,
    blanket: deciding.length > 0 && deciding.every(({ decision }) => decision?.blanket),
    answered,
    uniform:
      !answered &&
      label !== undefined &&
      byLetter.size > 1 &&
      testCase.candidates.every((one) => (one.label ?? label) === label),
    letters: deciding.map(({ letter }) => letter),
    members: deciding.flatMap(({ members }) => members.filter((member) => member.label === label)),
  };
}
