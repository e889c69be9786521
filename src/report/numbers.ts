import type { Timing } from '../calls/reply-facts.ts';
import { dollars, grouped, percent } from '../text/phrases.ts';
import type { Measure } from '../verdict/measure.ts';
import { totalOf } from '../verdict/measure.ts';
import type { Sides } from '../verdict/pairs.ts';

/** A mean per repeat: whole when it is whole, else to one decimal. A small one never rounds to nothing. */
export function amount(value: number): string {
  const size = Math.abs(value);
  if (Math.abs(size - Math.round(size)) < 1e-9) return minus(grouped(Math.round(value)));
  const decimals = size < 0.05 ? Math.max(2, -Math.floor(Math.log10(size))) : 1;
  // Dust from adding fractions must not round a figure one way and its range the other.
  return minus(grouped(Number(value.toPrecision(12)), decimals));
}

export function signed(value: number): string {
  return value > 1e-9 ? `+${amount(value)}` : amount(value);
}

function minus(text: string): string {
  return text.replace(/^-(?=0(\.0*)?$)/, '').replace('-', '−');
}

/** "−36.2 (−50.1 to −22.3)". */
export function changeWithRange({
  difference,
  range,
}: {
  difference: number;
  range: [number, number];
}): string {
  return `${signed(difference)} (${signed(range[0])} to ${signed(range[1])})`;
}

/** "27–51%". */
export function shareRange([low, high]: [number, number]): string {
  return `${percent(low).slice(0, -1)}–${percent(high)}`;
}

export function price(cost: number | null): string {
  return cost === null ? 'unknown' : dollars(cost);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${grouped(ms / 1000, 1)} s`;
}

/** "2027-01-02 14:05", in UTC as the ledger has it. */
export function moment(iso: string): string {
  return iso.slice(0, 16).replace('T', ' ');
}

/** "3 → 1.5": the baseline's figure, then the candidate's. */
export function fromTo({ baseline, candidate }: Sides<object>, { name }: Measure): string {
  return `${amount(totalOf(baseline, name))} → ${amount(totalOf(candidate, name))}`;
}

export function timing({ median, p95 }: Timing): string {
  return `${duration(median)}, ${duration(p95)}`;
}
