import { type ByKind, ERROR_KINDS, type ErrorKind } from '../score/errors.ts';
import type { PairedCase, Plan } from './trial.ts';

/** A way to count errors: the whole-number weight of each kind, as the exact test needs. */
export type Scale = ByKind<number>;

export const KIND_SCALES: ByKind<Scale> = {
  falseAccepts: { falseAccepts: 1, misses: 0 },
  misses: { falseAccepts: 0, misses: 1 },
};

/** Both kinds alike. It only ever blocks a gain, and is never shown as a score. */
export const SUM_SCALE: Scale = { falseAccepts: 1, misses: 1 };

export function weigh(errors: ByKind<number>, scale: Scale): number {
  return errors.falseAccepts * scale.falseAccepts + errors.misses * scale.misses;
}

/** The smallest whole weights whose ratio is within 0.1% of the exchange rate. */
export function costScale(exchangeRate: number): Scale {
  const ratio = Math.max(exchangeRate, 1 / exchangeRate);
  let light = 1;
  while (Math.abs(Math.round(ratio * light) / (ratio * light) - 1) > 0.001) light++;
  const heavy = Math.round(ratio * light);
  return exchangeRate >= 1 ? { falseAccepts: heavy, misses: light } : { falseAccepts: light, misses: heavy };
}

/** The kinds of error that the cases have room for. */
export function assertedKinds(cases: readonly Pick<PairedCase, 'assertions'>[]): ErrorKind[] {
  return ERROR_KINDS.filter((kind) => cases.some((each) => each.assertions[kind] > 0));
}

/** What a verdict rests on: each kind by itself, or the one cost at the user's exchange rate. */
export function decidingScales(plan: Plan, cases: readonly Pick<PairedCase, 'assertions'>[]): Scale[] {
  if (plan.exchangeRate !== undefined) return [costScale(plan.exchangeRate)];
  return assertedKinds(cases).map((kind) => KIND_SCALES[kind]);
}
