import { sum } from '../../src/stats/descriptive.ts';
import type { Random } from '../../src/stats/random.ts';
import { byKind, type ErrorKind } from './kinds.ts';
import { type Behaviour, drawFault, drawFaults, expectedErrors, type Noise, type Variant } from './sets.ts';

/** A change to a prompt: what it does to the baseline's faults. */
export type Edit = (variant: Variant, noise: Noise, random: Random) => Variant;

export const MARGIN = 0.01;

export const none: Edit = (variant) => variant;

/** Draws 15% of the cases' faults anew: no better and no worse on new cases. */
export const rewrite: Edit = (variant, noise, random) =>
  variant.map((each) =>
    random() < 0.15 ? byKind((kind) => ({ ...each[kind], faults: drawFaults(noise, random) })) : each,
  );

/** Removes a share of one kind's faults. */
export function fix(share: number, kind: ErrorKind = 'falseAccepts'): Edit {
  return (variant, _, random) =>
    editKind(variant, kind, ({ faults }) => ({ faults: faults.filter(() => random() >= share) }));
}

/** Removes a share of the false-accept faults, and adds on average as many faults that cause misses. */
export function swap(share: number): Edit {
  return both(fix(share), (variant, noise, random) =>
    editKind(variant, 'misses', ({ faults }) => ({
      faults: [...faults, ...drawFaults(noise, random).filter(() => random() < share)],
    })),
  );
}

/** Raises the mean misses by exactly `amount`. */
type Harm = (variant: Variant, amount: number, noise: Noise, random: Random) => Variant;

/** Removes a share of the false-accept faults, and adds `rate` misses for each false accept saved. */
export function trade(share: number, rate: number, harm: Harm): Edit {
  return (variant, noise, random) => {
    const fixed = fix(share)(variant, noise, random);
    const saved = expectedTotal(variant, 'falseAccepts') - expectedTotal(fixed, 'falseAccepts');
    return harm(fixed, saved * rate, noise, random);
  };
}

export const harmAtMargin: Edit = (variant, noise, random) =>
  addFaults(variant, MARGIN * roomForMisses(variant), noise, random);

/** About 1% more calls accept nothing: harm at the margin, in rare, large pieces. */
export const collapses: Edit = (variant) => addCollapses(variant, MARGIN * roomForMisses(variant));

export function both(first: Edit, second: Edit): Edit {
  return (variant, noise, random) => second(first(variant, noise, random), noise, random);
}

export function addCollapses(variant: Variant, amount: number): Variant {
  const share = amount / (roomForMisses(variant) - expectedTotal(variant, 'misses'));
  return editKind(variant, 'misses', ({ collapse }) => ({ collapse: collapse + share * (1 - collapse) }));
}

function roomForMisses(variant: Variant): number {
  return sum(variant.map(({ misses }) => misses.assertions));
}

function expectedTotal(variant: Variant, kind: ErrorKind): number {
  return sum(variant.map((each) => expectedErrors(each[kind])));
}

export function addFaults(variant: Variant, amount: number, noise: Noise, random: Random): Variant {
  const harmed = editKind(variant, 'misses', () => ({}));
  for (let left = amount; left > 1e-6; ) {
    const { misses } = anyCase(harmed, random);
    const { faults } = misses;
    const before = expectedErrors(misses);
    const fault = drawFault(noise, random);
    misses.faults = [...faults, fault];
    // The last fault fires less often, so as not to overshoot.
    fault.chance *= Math.min(1, left / Math.max(1e-9, expectedErrors(misses) - before));
    left -= expectedErrors(misses) - before;
  }
  return harmed;
}

function editKind(variant: Variant, kind: ErrorKind, edit: (old: Behaviour) => Partial<Behaviour>): Variant {
  return variant.map((each) => ({ ...each, [kind]: { ...each[kind], ...edit(each[kind]) } }));
}

function anyCase(variant: Variant, random: Random): Variant[number] {
  return variant[Math.floor(random() * variant.length)] as Variant[number];
}
