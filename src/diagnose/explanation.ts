import { caseId } from '../golden/cases.ts';
import type { FacetsOf } from '../golden/facets.ts';
import type { ByKind } from '../score/errors.ts';
import type { DecidedCase } from '../score/scores.ts';
import { type Affected, type Cause, type Slice, sliceOf, sortIntoCauses } from './causes.ts';
import { type Assertion, assertionsOf, isSteady, wrongShare } from './tally-errors.ts';
import { type Holders, traitsOf } from './traits.ts';

export interface WrongProduct extends Assertion {
  /** Wrong in every usable repeat. */
  steady: boolean;
}

/** Products by cause. Each is under one cause or else in `others`, the most often wrong first. */
export interface Sorted<Product> {
  causes: Cause<Product>[];
  others: Product[];
}

export interface Errors extends Sorted<WrongProduct> {
  /** Products that were wrong in every repeat, and in only some. */
  steady: ByKind<number>;
  flaky: ByKind<number>;
  /** Every facet that occurs, wrong or not; for a single case, every group too. */
  slices: Slice[];
  /** The cases with any error, most first, in errors per repeat. */
  worstCases: ({ case: string } & ByKind<number>)[];
}

/** A product that two variants get wrong in different shares of their repeats. */
export interface ChangedProduct extends Assertion {
  against: { wrong: number; repeats: number };
}

export interface Difference {
  /** Products that changed in more than half of the repeats. */
  worse: Sorted<ChangedProduct>;
  better: Sorted<ChangedProduct>;
  /** The rest, either way. Sampling alone does this, so they are given no cause. */
  slight: ChangedProduct[];
}

type Sort = <Product>(affected: Affected, show: (one: Assertion) => Product) => Sorted<Product>;

/** Pools one variant's errors over its repeats and, given another's decisions, what differs from those. */
export function explainErrors(
  decided: DecidedCase[],
  against: DecidedCase[] | undefined,
  facetsOf: FacetsOf,
): Errors & { difference?: Difference } {
  const judged = decided.map((one) => ({
    case: one.case,
    assertions: assertionsOf(one.case, one.decisions),
  }));
  const all = judged.flatMap(({ assertions }) => assertions);
  const traits = traitsOf(judged, facetsOf);
  const sort = sorter(
    traits,
    byKind(all, () => 1),
  );
  const wrong = all.filter((one) => one.wrong > 0);
  const affected: Affected = new Map(wrong.map((one) => [one, wrongShare(one)]));
  const shown = traits.filter(({ by }) => by === 'facet' || (by === 'group' && decided.length === 1));
  return {
    steady: byKind(wrong, (one) => Number(isSteady(one))),
    flaky: byKind(wrong, (one) => Number(!isSteady(one))),
    slices: shown.map((trait) => sliceOf(trait, affected)),
    ...sort(affected, (one) => ({ ...one, steady: isSteady(one) })),
    worstCases: judged
      .map((one) => ({ case: caseId(one.case), ...byKind(one.assertions, wrongShare) }))
      .filter((one) => one.falseAccepts + one.misses > 0)
      .sort((a, b) => b.falseAccepts + b.misses - a.falseAccepts - a.misses),
    difference:
      against &&
      differenceOf(
        all,
        against.flatMap((one) => assertionsOf(one.case, one.decisions)),
        sort,
      ),
  };
}

function differenceOf(own: Assertion[], other: Assertion[], sort: Sort): Difference {
  const [worse, better]: [Affected, Affected] = [new Map(), new Map()];
  const slight: Assertion[] = [];
  const counterparts = new Map<Assertion, Assertion>();
  for (const [index, one] of own.entries()) {
    const counterpart = other[index] as Assertion;
    const change = wrongShare(one) - wrongShare(counterpart);
    if (change === 0 || one.repeats === 0 || counterpart.repeats === 0) continue;
    if (Math.abs(change) <= 0.5) slight.push(one);
    else (change > 0 ? worse : better).set(one, Math.abs(change));
    counterparts.set(one, counterpart);
  }
  const show = (one: Assertion): ChangedProduct => {
    const { wrong, repeats } = counterparts.get(one) as Assertion;
    return { ...one, against: { wrong, repeats } };
  };
  return { worse: sort(worse, show), better: sort(better, show), slight: slight.map(show) };
}

function sorter(traits: Holders[], assertions: ByKind<number>): Sort {
  return (affected, show) => {
    const causes = sortIntoCauses(traits, affected, assertions);
    const placed = new Set(causes.flatMap(({ products }) => products));
    const listed = (some: Assertion[]) =>
      some.sort((a, b) => (affected.get(b) ?? 0) - (affected.get(a) ?? 0)).map(show);
    return {
      causes: causes.map((cause) => ({ ...cause, products: listed(cause.products) })),
      others: listed([...affected.keys()].filter((one) => !placed.has(one))),
    };
  };
}

function byKind(assertions: Assertion[], size: (one: Assertion) => number): ByKind<number> {
  const totals = { falseAccepts: 0, misses: 0 };
  for (const one of assertions) totals[one.kind] += size(one);
  return totals;
}
