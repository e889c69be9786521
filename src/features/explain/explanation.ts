import { caseId } from '../../cases/case.ts';
import { sum } from '../../stats/descriptive.ts';
import { ERROR_MEASURES } from '../../tasks/common/assertions.ts';
import type { DecidedCase, Facets } from '../../tasks/common/task.ts';
import { byMeasure, type Values } from '../../verdict/measure.ts';
import {
  type Assertion,
  assertionsOf,
  isSteady,
  type TraitMembers,
  traitsOf,
  wrongShare,
} from './assertions.ts';
import { type Affected, type Cause, type Slice, sliceOf, sortIntoCauses } from './causes.ts';

export interface WrongAssertion extends Assertion {
  /** Wrong in every usable repeat. */
  steady: boolean;
}

/** Assertions by cause. Each is under one cause or else in `others`, the most often wrong first. */
export interface Sorted<Member> {
  causes: Cause<Member>[];
  others: Member[];
}

export interface Errors extends Sorted<WrongAssertion> {
  /** Assertions that were wrong in every repeat, and in only some. */
  steady: Values;
  flaky: Values;
  /** Every facet that occurs, wrong or not; for a single case, every group too. */
  slices: Slice[];
  /** The cases with any error, most first, in errors per repeat. */
  worstCases: ({ case: string } & Values)[];
}

/** An assertion that two variants get wrong in different shares of their repeats. */
export interface ChangedAssertion extends Assertion {
  against: { wrong: number; repeats: number };
}

export interface Difference {
  /** Assertions that changed in more than half of the repeats. */
  worse: Sorted<ChangedAssertion>;
  better: Sorted<ChangedAssertion>;
  /** The rest, either way. Sampling alone does this, so they are given no cause. */
  slight: ChangedAssertion[];
}

type Sort = <Member>(affected: Affected, show: (one: Assertion) => Member) => Sorted<Member>;

/** Pools one variant's errors over its repeats and, given another's decisions, what differs from those. */
export function explainErrors(
  decided: DecidedCase[],
  against: DecidedCase[] | undefined,
  facets: Facets,
): Errors & { difference?: Difference } {
  const judged = decided.map((one) => ({
    case: one.case,
    assertions: assertionsOf(one.case, one.decisions),
  }));
  const all = judged.flatMap(({ assertions }) => assertions);
  const traits = traitsOf(judged, facets);
  const sort = sorter(
    traits,
    totalsBy(all, () => 1),
  );
  const wrong = all.filter((one) => one.wrong > 0);
  const affected: Affected = new Map(wrong.map((one) => [one, wrongShare(one)]));
  const shown = traits.filter(({ by }) => by === 'facet' || (by === 'group' && decided.length === 1));
  return {
    steady: totalsBy(wrong, (one) => Number(isSteady(one))),
    flaky: totalsBy(wrong, (one) => Number(!isSteady(one))),
    slices: shown.map((trait) => sliceOf(trait, affected)),
    ...sort(affected, (one) => ({ ...one, steady: isSteady(one) })),
    worstCases: judged
      .map((one) => ({ id: caseId(one.case), errors: totalsBy(one.assertions, wrongShare) }))
      .map((one) => ({ ...one, all: sum(Object.values(one.errors)) }))
      .filter(({ all }) => all > 0)
      .sort((a, b) => b.all - a.all)
      .map(({ id, errors }) => Object.assign({ case: id }, errors)),
    difference:
      against &&
      changesFrom(
        all,
        against.flatMap((one) => assertionsOf(one.case, one.decisions)),
        sort,
      ),
  };
}

function changesFrom(own: Assertion[], other: Assertion[], sort: Sort): Difference {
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
  const show = (one: Assertion): ChangedAssertion => {
    const { wrong, repeats } = counterparts.get(one) as Assertion;
    return { ...one, against: { wrong, repeats } };
  };
  return { worse: sort(worse, show), better: sort(better, show), slight: slight.map(show) };
}

function sorter(traits: TraitMembers[], assertions: Values): Sort {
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

function totalsBy(assertions: Assertion[], size: (one: Assertion) => number): Values {
  const totals = byMeasure(ERROR_MEASURES, () => 0);
  for (const one of assertions) (totals[one.kind] as number) += size(one);
  return totals;
}
