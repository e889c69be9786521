import type { Case } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import type { Facets } from '../tasks/common/task.ts';
import { matchEach } from '../text/pattern.ts';
import { examples } from '../text/phrases.ts';
import { termKey } from '../text/term.ts';
import { type Group, type Item, isSelect, type SelectCase } from './case.ts';
import { membersByLetter } from './groups.ts';

/** The facets of a candidate, in the order of the settings. */
export type FacetsOf = (candidate: Pick<Item, 'name'>) => readonly string[];

/** The time limit on a pattern is for this many names. */
const BATCH = 20_000;

/** The names tested so far against the latest facets. A job asks more than once, and the workbench at every view. */
let tested = { facets: '', byName: new Map<string | undefined, readonly string[]>() };
const NONE: readonly string[] = [];

/** Tests every name in these cases against every facet, once. */
export function matchFacets(facets: Facets, cases: readonly Case[]): FacetsOf {
  if (Object.keys(facets).length === 0) return () => NONE;
  if (tested.facets !== JSON.stringify(facets))
    tested = { facets: JSON.stringify(facets), byName: new Map() };
  const { byName } = tested;
  const names = cases.flatMap((testCase) =>
    isSelect(testCase)
      ? testCase.candidates.flatMap(({ name }) => (name && !byName.has(name) ? name : []))
      : [],
  );
  for (let start = 0; start < names.length; start += BATCH) {
    const batch = names.slice(start, start + BATCH);
    const texts = batch.map(foldI);
    const hits = Object.entries(facets).map(([facet, pattern]) => ({
      facet,
      hit: matchEach(foldI(pattern), texts),
    }));
    for (const [index, name] of batch.entries()) {
      const own = hits.filter(({ hit }) => hit[index]);
      byName.set(name, own.length > 0 ? own.map(({ facet }) => facet) : NONE);
    }
  }
  return ({ name }) => byName.get(name) ?? NONE;
}

/** A regular expression does not pair İ with i, nor I with ı, when it ignores letter case. */
function foldI(text: string): string {
  return text.normalize('NFC').replace(/[İı]/g, 'i');
}

/** The groups in which a facet is asked: those set apart for it, and those whose members all have it. */
export function facetGroups(testCase: SelectCase, facet: string, facetsOf: FacetsOf): Group[] {
  const members = membersByLetter(testCase);
  return (testCase.groups ?? []).filter((group) =>
    members.get(group.letter)?.every((member) => group.facet === facet || facetsOf(member).includes(facet)),
  );
}

/** A facet is buried in a case that has it, but in no group of its own. */
export function isBuried(testCase: SelectCase, facet: string, facetsOf: FacetsOf): boolean {
  return (
    testCase.candidates.some((item) => facetsOf(item).includes(facet)) &&
    facetGroups(testCase, facet, facetsOf).length === 0
  );
}

/** The facet that the user typed, as the settings spell it. */
export function findFacet(facets: Facets, typed: string): string {
  const names = Object.keys(facets);
  const name = names.includes(typed) ? typed : names.find((known) => termKey(known) === termKey(typed));
  if (name !== undefined) return name;
  const known = names.length > 0 ? ` There is ${examples(names, 8)}.` : '';
  throw new InputError(
    `No facet is called "${typed}".${known} Add it under "facets:" in mihenk.yaml, with a pattern for the name.`,
  );
}
