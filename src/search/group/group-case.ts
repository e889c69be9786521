import type { SelectCase } from '../case.ts';
import type { FacetsOf } from '../facets.ts';
import { addGroup } from '../groups.ts';
import { assign, facetName, unplaced } from './assign.ts';
import type { Lexicon } from './lexicon.ts';
import { groupNamer } from './name.ts';
import { type Product, productsOf } from './products.ts';
import { presence, type Query, readQuery } from './query-match.ts';
import { distanceFrom, ward } from './ward.ts';

export interface GroupContext {
  lexicon: Lexicon;
  facetsOf: FacetsOf;
  /** The most kinds in a case. Each facet in it adds one. Default 8. */
  most?: number;
  /** The time to record. */
  at?: string;
}

export const MOST_GROUPS = 8;
/** Groups whose centres are within this squared distance are one kind. */
const ALIKE = 0.3;
/** A new product joins a group when it is this near, or nearer than the group's farthest member. */
const NEAR = 0.8;
/** Clustering takes cubic time, so a larger pool is clustered by a sample, which the rest then join. */
const SAMPLE = 300;

interface Kind {
  facets: string;
  members: Product[];
}

/** Puts the products that have no group into the case's groups, or into new ones. Changes no label. */
export function groupCase(testCase: SelectCase, context: GroupContext): void {
  const waiting = new Set(unplaced(testCase));
  if (waiting.size === 0) return;
  const { lexicon, facetsOf, most = MOST_GROUPS, at = '' } = context;
  const query = readQuery(testCase.query);
  const products = productsOf(testCase.candidates, query, lexicon);
  const facetsKey = ({ item }: Product) => facetsOf(item).join(' + ');

  const standing = (testCase.groups ?? []).flatMap(({ letter, name }) => {
    const members = products.filter(({ item }) => item.group === letter);
    const distance = distanceFrom(members.map(({ vector }) => vector));
    const reach = Math.max(NEAR, ...members.map(({ vector }) => distance(vector)));
    const facets = new Set(members.map(facetsKey));
    return members.length === 0 ? [] : { letter, name, distance, reach, facets };
  });
  const fresh = withoutStrays(products, query).filter((product) => {
    if (!waiting.has(product.item)) return false;
    const fitting = standing.filter(
      ({ facets, distance, reach }) => facets.has(facetsKey(product)) && distance(product.vector) <= reach,
    );
    const home = nearest(fitting, product);
    if (home) assign(product.item, home.letter, at);
    return !home;
  });

  const nameOf = groupNamer(products, query);
  const taken = new Set(standing.map(({ name }) => name));
  for (const { facets, members } of cluster(fresh, facetsKey, most)) {
    const facet = facetsOf(members[0]?.item ?? {})[0];
    const full = (kind: string) => (facet ? facetName(facets, kind) : kind);
    const name = full(nameOf(members, (kind) => taken.has(full(kind))));
    taken.add(name);
    const letter = addGroup(testCase, { name, facet });
    for (const { item } of members) assign(item, letter, at);
  }
}

/** A product that shares no word with the query or with any other product fits no group. */
function withoutStrays(products: Product[], query: Query): Product[] {
  const holders = new Map<string, number>();
  const shared = ({ vector }: Product) => [...vector.keys()].filter((feature) => /^(word|in) /.test(feature));
  for (const feature of products.flatMap(shared)) holders.set(feature, (holders.get(feature) ?? 0) + 1);
  return products.filter(
    (product) =>
      query.wanted.some((key) => presence(product.words, key) > 0) ||
      shared(product).some((feature) => holders.get(feature) !== 1),
  );
}

/** Kinds without a facet first, and then the larger first. */
function cluster(products: Product[], facetsKey: (product: Product) => string, most: number): Kind[] {
  const sides = new Set<string>();
  const every = Math.ceil(products.length / SAMPLE);
  const sample = products.filter(
    (product, index) => sides.size < sides.add(facetsKey(product)).size || index % every === 0,
  );
  sides.delete('');
  const stop = { most: most + sides.size, alike: ALIKE };
  const vectors = sample.map(({ vector }) => vector);
  const kinds = ward(vectors, sample.map(facetsKey), stop).map((places) => {
    const members = places.map((place) => sample[place] as Product);
    return { facets: facetsKey(members[0] as Product), members };
  });

  if (sample.length < products.length) {
    const sampled = new Set(sample);
    const centres = kinds.map((kind) => ({
      ...kind,
      distance: distanceFrom(kind.members.map((m) => m.vector)),
    }));
    for (const product of products.filter((one) => !sampled.has(one))) {
      const fitting = centres.filter(({ facets }) => facets === facetsKey(product));
      nearest(fitting, product)?.members.push(product);
    }
  }
  const byFacets = (a: Kind, b: Kind) => Number(a.facets > b.facets) - Number(a.facets < b.facets);
  return kinds.sort((a, b) => byFacets(a, b) || b.members.length - a.members.length);
}

function nearest<T extends { distance: ReturnType<typeof distanceFrom> }>(homes: T[], { vector }: Product) {
  const distances = homes.map(({ distance }) => distance(vector));
  return homes[distances.indexOf(Math.min(...distances))];
}
