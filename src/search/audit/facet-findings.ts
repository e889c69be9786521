import { caseId, type GoldenSet, type Label } from '../../cases/case.ts';
import { opposite } from '../../tasks/common/assertions.ts';
import { findingId, inCase, LEAVE, type Suspicion } from '../../tasks/common/finding.ts';
import type { Facets } from '../../tasks/common/task.ts';
import { count, grouped } from '../../text/phrases.ts';
import { matchFacets } from '../facets.ts';
import { relabelling } from './contradicted.ts';
import { dissenters, type FacetAnswer, type FacetTally, tallyFacet } from './facet-tally.ts';

/** How many times larger than the minority a majority must be to count as the usual answer. */
const CLEAR_MAJORITY = 2;

/** The answers that go against the other cases, and the blanket answers that nothing bears out. */
export function answerFindings(tally: FacetTally): Suspicion[] {
  const { answers, accepted, rejected } = tally;
  // A facet that many cases accept and many reject depends on the case, and neither side is at fault.
  const usual = Math.max(accepted, rejected) >= CLEAR_MAJORITY * Math.min(accepted, rejected);
  const dissenting = usual ? dissenters(tally) : [];
  const borneOut = ({ label }: FacetAnswer) => usual && agreeing(tally, label) > 1;
  const lone = answers.filter(
    (answer) => (answer.blanket || answer.uniform) && !borneOut(answer) && !dissenting.includes(answer),
  );
  return [
    ...dissenting.map((answer) => answerFinding('dissent', tally, answer)),
    ...lone.map((answer) => answerFinding('blanket', tally, answer)),
  ].filter(({ products }) => products.length > 0);
}

function agreeing({ accepted, rejected }: FacetTally, label: Label | undefined): number {
  return label === 'accept' ? accepted : rejected;
}

function answerFinding(kind: 'dissent' | 'blanket', tally: FacetTally, answer: FacetAnswer): Suspicion {
  const { case: testCase, members, letters, uniform } = answer;
  const blanket = answer.blanket || uniform;
  const label = answer.label as Label;
  const products = members.map((member) => inCase(testCase, member));
  const against = agreeing(tally, opposite(label));
  const others = tally.accepted + tally.rejected - 1;
  const stance = `"${caseId(testCase)}" ${label}s ${tally.name} products`;
  const how = uniform
    ? 'like all of its other products'
    : `only by the blanket answer "${label === 'accept' ? 'all' : 'none'}"`;
  const asked = tally.answers.every((other) => other === answer || other.answered || !other.label)
    ? 'were asked'
    : 'have them in a group';
  const rest = `${against === others ? 'all' : `${grouped(against)} of the`} ${count(others, 'other case')}`;
  return {
    id: findingId(kind, tally.name, products),
    kind,
    text:
      kind === 'dissent'
        ? `${stance}${blanket ? `, ${how},` : ''} while ${rest} that ${asked} ${opposite(label)} them.`
        : `${stance} ${how}.`,
    facet: tally.name,
    cases: [caseId(testCase)],
    products,
    doubt: (against + (blanket ? 1 : 0)) / (others + 2),
    suspects: products,
    choices: [relabelling(testCase, members, opposite(label), letters), LEAVE],
  };
}

/** One finding for all the cases in which a facet's products took the label of some other group. */
export function buriedFindings(tally: FacetTally): Suspicion[] {
  const { name, buried, majority, accepted, rejected } = tally;
  // A rejected product may be of the wrong kind altogether, so only the accepted ones are in doubt.
  const products = buried.flatMap(({ case: testCase, members }) =>
    members.filter(({ label }) => label === 'accept').map((member) => inCase(testCase, member)),
  );
  if (products.length === 0) return [];
  const cases = [...new Set(products.map((product) => product.case))];
  const wasAsked = tally.answers.some(({ answered }) => answered);
  const usual =
    majority === 'reject'
      ? `, though ${rejected} of the ${accepted + rejected} ${wasAsked ? 'asked' : 'that have it as a group'} reject them`
      : '';
  return [
    {
      id: findingId('buried', name, products),
      kind: 'buried',
      text:
        `${name} was never asked in ${count(buried.length, 'case')}. In ${grouped(cases.length)} of them, ` +
        `${count(products.length, 'such product is', 'such products are')} accepted${wasAsked ? ' along with other groups' : ''}${usual}.`,
      facet: name,
      cases,
      products,
      doubt: (rejected + 1) / (accepted + rejected + 2) / 2,
      suspects: majority === 'accept' ? [] : products,
      choices: [LEAVE],
    },
  ];
}

/**
 * One sentence on the first of a verdict's worse cases that decides a facet against most others.
 * It reads labels alone, so a comparison can afford it.
 */
export function doubtAbout(set: GoldenSet, facets: Facets, worseCases: string[]): string | undefined {
  if (worseCases.length === 0) return undefined;
  const facetsOf = matchFacets(facets, set.cases);
  const found = Object.keys(facets)
    .flatMap((name) => answerFindings(tallyFacet(name, set.cases, facetsOf)))
    .filter(({ id, kind }) => kind === 'dissent' && !set.settled?.[id]);
  const byCase = new Map(found.sort((a, b) => a.doubt - b.doubt).map((one) => [one.cases[0], one.text]));
  return byCase.get(worseCases.slice(0, 3).find((id) => byCase.has(id)));
}
