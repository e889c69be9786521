import type { GoldenSet } from '../../cases/case.ts';
import { caseId } from '../../cases/case.ts';
import type { FacetAudit, LabelFindings } from '../../tasks/common/audit.ts';
import type { Facets } from '../../tasks/common/task.ts';
import { isSelect } from '../case.ts';
import { matchFacets } from '../facets.ts';
import { answerFindings, buriedFindings } from './facet-findings.ts';
import { dissenters, type FacetTally, tallyFacet } from './facet-tally.ts';
import { proposeFacets } from './propose-facets.ts';
import { twinFindings } from './twins.ts';

/** How the cases have treated each facet, and the labels that go against others. */
export function labelFindings(set: GoldenSet, given: Facets): LabelFindings {
  const cases = set.cases.filter(isSelect);
  const proposed = Object.keys(given).length === 0;
  const facets = proposed ? proposeFacets(cases) : given;
  const facetsOf = matchFacets(facets, cases);
  const tallies = Object.keys(facets).map((name) => tallyFacet(name, cases, facetsOf));
  const suspicions = [
    ...tallies.flatMap(answerFindings),
    // A facet can be asked only once it is in the settings.
    ...(proposed ? [] : tallies.flatMap(buriedFindings)),
    ...twinFindings(cases, facetsOf),
  ];
  return {
    suspicions,
    facets: tallies.map((tally) => facetAudit(tally, facets[tally.name] as string, proposed)),
  };
}

function facetAudit(tally: FacetTally, pattern: string, proposed: boolean): FacetAudit {
  const { name, answers, buried, accepted, rejected } = tally;
  const queries = (some: FacetTally['buried']) => some.map((one) => caseId(one.case));
  return {
    name,
    pattern,
    proposed,
    cases: answers.length + buried.length,
    asked: answers.length,
    accepted,
    rejected,
    dissenters: queries(dissenters(tally)),
    blanket: queries(answers.filter(({ blanket }) => blanket)),
    neverAsked: queries(buried),
  };
}
