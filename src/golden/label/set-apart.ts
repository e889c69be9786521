import type { FacetsOf } from '../facets.ts';
import { facetName } from '../group/assign.ts';
import type { Candidate, SelectCase } from '../schema.ts';
import { addGroup, IMPORTED } from './groups.ts';

/**
 * Moves a facet's products into new groups, one for each kind that they came from, and gives the new
 * letters. No label changes. Those of a rejected kind stay where they are when there are others to
 * ask about, so that "yes, multipacks belong" cannot accept a multipack of the wrong product.
 */
export function setApart(found: SelectCase, facet: string, facetsOf: FacetsOf): string[] {
  const groups = new Map(found.groups?.map((group) => [group.letter, group]));
  const groupOf = (candidate: Candidate) => groups.get(candidate.group ?? '');
  const buried = found.candidates.filter(
    (candidate) => facetsOf(candidate).includes(facet) && groupOf(candidate)?.facet !== facet,
  );
  const inDoubt = buried.filter(({ label }) => label !== 'reject');
  const labelled = inDoubt.some(({ label }) => label) || inDoubt.length === buried.length;
  const moved = labelled ? inDoubt : buried;

  const sourceOf = (candidate: Candidate) => `${candidate.group} ${candidate.label}`;
  const severalKinds = new Set(moved.map(sourceOf)).size > 1;
  const letters = new Map<string, string>();
  for (const candidate of moved) {
    const source = sourceOf(candidate);
    const kind = groupOf(candidate)?.name;
    const name = facetName(facet, severalKinds || candidate.label === 'reject' ? kind : undefined);
    candidate.group = letters.get(source) ?? addGroup(found, { name, facet });
    letters.set(source, candidate.group);
    // The question is about exactly these products, so its answer replaces an imported label.
    if (candidate.overruled?.by === IMPORTED) candidate.overruled = undefined;
  }
  if (letters.size > 0) found.skipped = undefined;
  return [...letters.values()];
}
