import type { GoldenSet } from '../../cases/case.ts';
import { isSelect } from '../case.ts';
import { type Facets, matchFacets } from '../facets.ts';
import { answerFindings, buriedFindings } from './facet-findings.ts';
import { tallyFacet } from './facet-tally.ts';
import { proposeFacets } from './propose-facets.ts';
import { duplicateFindings, twinFindings } from './twins.ts';

/** All that the labels say about one another, the holdout's included. It needs no reply. */
export function labelFindings(set: GoldenSet, given: Facets) {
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
    ...duplicateFindings(set.cases),
  ];
  return { facets, proposed, tallies, suspicions };
}
