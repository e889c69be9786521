import { type FacetsOf, facetGroups } from '../golden/facets.ts';
import { labelOfGroup, membersByLetter } from '../golden/label/groups.ts';
import type { Candidate, Case, Label, SelectCase } from '../golden/schema.ts';

/** How one case answered when a facet was put to it. */
export interface FacetAnswer {
  case: SelectCase;
  /** Accepted if any of the facet's groups is; absent while none is decided. */
  label?: Label;
  blanket: boolean;
  /** The groups that carry the answer, and their members that follow it. */
  letters: string[];
  members: Candidate[];
}

export interface FacetTally {
  name: string;
  answers: FacetAnswer[];
  accepted: number;
  rejected: number;
  /** Absent when the answers are split evenly. */
  majority?: Label;
  /** The cases that have the facet in no group of its own, with their products that have it. */
  buried: { case: SelectCase; members: Candidate[] }[];
}

/** How each case that has the facet has treated it. */
export function tallyFacet(name: string, cases: readonly Case[], facetsOf: FacetsOf): FacetTally {
  const answers: FacetAnswer[] = [];
  const buried: FacetTally['buried'] = [];
  for (const found of cases) {
    if (found.kind !== 'select') continue;
    const members = found.candidates.filter((candidate) => facetsOf(candidate).includes(name));
    if (members.length === 0 && !found.groups?.some(({ facet }) => facet === name)) continue;
    const answer = answerOf(found, name, facetsOf);
    if (answer) answers.push(answer);
    else if (members.length > 0) buried.push({ case: found, members });
  }
  const accepted = answers.filter(({ label }) => label === 'accept').length;
  const rejected = answers.filter(({ label }) => label === 'reject').length;
  const majority = accepted === rejected ? undefined : accepted > rejected ? 'accept' : 'reject';
  return { name, answers, accepted, rejected, majority, buried };
}

export function dissenters({ answers, majority }: FacetTally): FacetAnswer[] {
  return answers.filter(({ label }) => label && majority && label !== majority);
}

function answerOf(found: SelectCase, facet: string, facetsOf: FacetsOf): FacetAnswer | undefined {
  const byLetter = membersByLetter(found);
  const groups = facetGroups(found, facet, facetsOf).map((group) => {
    const members = byLetter.get(group.letter) ?? [];
    return { ...group, members, label: labelOfGroup(group, members) };
  });
  if (groups.length === 0) return undefined;
  const label = (['accept', 'reject'] as const).find((one) => groups.some((group) => group.label === one));
  const deciding = groups.filter((group) => label && group.label === label);
  // An imported label records no answer, so there one label throughout the case counts as a blanket.
  const uniform = () => byLetter.size > 1 && found.candidates.every((one) => (one.label ?? label) === label);
  return {
    case: found,
    label,
    blanket:
      deciding.length > 0 && deciding.every(({ decision }) => (decision ? decision.blanket : uniform())),
    letters: deciding.map(({ letter }) => letter),
    members: deciding.flatMap(({ members }) => members.filter((member) => member.label === label)),
  };
}
