import { sum } from '../../src/stats/descriptive.ts';
import type { Random } from '../../src/stats/random.ts';
import { type ByKind, byKind } from './kinds.ts';

/** Assumptions about how unsteady a model is, not measurements of one. */
export const NOISES = {
  quiet: { flaky: 0.1, collapse: 0 },
  typical: { flaky: 0.3, collapse: 0.001 },
  noisy: { flaky: 0.7, collapse: 0.005 },
};
export type Noise = (typeof NOISES)[keyof typeof NOISES];

/** Assertions that go wrong together, with this chance in each call. */
export interface Fault {
  size: number;
  chance: number;
}

/** How a variant behaves on one kind of error in one case. */
export interface Behaviour {
  assertions: number;
  faults: Fault[];
  /** One draw decides all of the flaky faults. */
  linked: boolean;
  /** The chance that a call gets every assertion wrong. */
  collapse: number;
}

/** A simulated variant: its behaviour in each case. */
export type Variant = ByKind<Behaviour>[];

export function drawVariant(cases: number, noise: Noise, random: Random): Variant {
  return Array.from({ length: cases }, () => {
    const linked = random() < 0.5;
    return byKind(() => ({
      assertions: Math.max(3, Math.round(25 * Math.exp(0.4 * normal(random)))),
      faults: drawFaults(noise, random),
      linked,
      collapse: noise.collapse,
    }));
  });
}

export function drawFaults(noise: Noise, random: Random): Fault[] {
  const faults = [];
  // Knuth's way to a Poisson count, here with a mean of 0.65.
  for (let product = random(); product > Math.exp(-0.65); product *= random()) {
    faults.push(drawFault(noise, random));
  }
  return faults;
}

export function drawFault(noise: Noise, random: Random): Fault {
  const size = Math.ceil(Math.exp(0.3 + normal(random)));
  return { size, chance: random() < noise.flaky ? 0.1 + 0.8 * random() : 1 };
}

/** The faults that fire in one call. */
export function fire({ faults, linked, collapse }: Behaviour, random: Random): Fault[] | 'collapse' {
  if (random() < collapse) return 'collapse';
  const shared = random();
  return faults.filter(({ chance }) => (linked ? shared : random()) < chance);
}

export function countErrors({ assertions }: Behaviour, fired: Fault[] | 'collapse'): number {
  return fired === 'collapse' ? assertions : Math.min(assertions, sum(fired.map(({ size }) => size)));
}

/** The exact mean of a call's errors, which a simulated verdict is checked against. */
export function expectedErrors(behaviour: Behaviour): number {
  const { assertions, faults, linked, collapse } = behaviour;
  const likeliestFirst = faults.toSorted((a, b) => b.chance - a.chance);
  const from = (at: number, errors: number, reached: number): number => {
    const fault = likeliestFirst[at];
    if (!fault) return Math.min(assertions, errors);
    const chance = linked ? fault.chance / reached : fault.chance;
    const otherwise = linked ? Math.min(assertions, errors) : from(at + 1, errors, 1);
    return chance * from(at + 1, errors + fault.size, fault.chance) + (1 - chance) * otherwise;
  };
  return collapse * assertions + (1 - collapse) * from(0, 0, 1);
}

function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
