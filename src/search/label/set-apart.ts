import type { Item, SelectCase } from '../case.ts';
import type { FacetsOf } from '../facets.ts';
import { facetName } from '../group/assign.ts';
import { addGroup, IMPORTED } from '../groups.ts';

/**
 * Moves a facet's products into new groups, one for each kind that they came from, and gives the new
 * letters. No label changes. Those of a rejected kind stay where they are when there are others to
 * ask about, so that "yes, multipacks belong" cannot accept a multipack of the wrong product.
 */
export function setApart(testCase: SelectCase, facet: string, facetsOf: FacetsOf): string[] {
  const groups = new Map(testCase.groups?.map((group) => [group.letter, group]));
  const groupOf = (item: Item) => groups.get(item.group ?? '');
  const buried = testCase.candidates.filter(
    (item) => facetsOf(item).includes(facet) && groupOf(item)?.facet !== facet,
  );
  const inDoubt = buried.filter(({ label }) => label !== 'reject');
  const labelled = inDoubt.some(({ label }) => label) || inDoubt.length === buried.length;
  const moved = labelled ? inDoubt : buried;

  const sourceOf = (item: Item) => `${item.group} ${item.label}`;
  const severalKinds = new Set(moved.map(sourceOf)).size > 1;
  const letters = new Map<string, string>();
  for (const item of moved) {
    const source = sourceOf(item);
    const kind = groupOf(item)?.name;
    const name = facetName(facet, severalKinds || item.label === 'reject' ? kind : undefined);
    item.group = letters.get(source) ?? addGroup(testCase, { name, facet });
    letters.set(source, item.group);
    // The question is about exactly these products, so its answer replaces an imported label.
    if (item.overruled?.by === IMPORTED) item.overruled = undefined;
  }
  if (letters.size > 0) testCase.skipped = undefined;
  return [...letters.values()];
}
