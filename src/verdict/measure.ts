import { remembered } from './remembered.ts';

/** One number that a reply is scored on. */
export interface Measure {
  /** Its key in results and in the ledger, such as `misses`. */
  name: string;
  /** What people read: `misses`, and `miss` for one of them. */
  label: string;
  singular?: string;
  better: 'lower' | 'higher';
  /** It is a level, such as a grade, and no count of things. */
  isLevel?: boolean;
  /** Where its scale starts on one case. Default 0. */
  low?: number;
  /** The share of its scale that nearly all of the baseline's scores keep to. One wild score must not widen a margin. */
  usualShare?: number;
  /** What an unusable reply gets where the scale has no worst end. */
  standIn?: number;
  /** What one of it weighs in a ranking. Default 1. */
  weight?: number;
}

/** A number for each measure, by its name. */
export type Values = Record<string, number>;

export function byMeasure(measures: readonly Measure[], value: (name: string) => number): Values {
  const values: Values = {};
  for (const { name } of measures) values[name] = value(name);
  return values;
}

/** A value for each name that these values have. */
export function byName(values: Values, value: (name: string) => number): Values {
  return Object.fromEntries(Object.keys(values).map((name) => [name, value(name)]));
}

/** A way to count errors: a weight for each measure that counts. */
export type Scale = Values;

export function weigh(errors: Values, scale: Scale): number {
  let total = 0;
  for (const name in scale) total += (errors[name] ?? 0) * (scale[name] as number);
  return total;
}

/** As much of a case as it takes to tell its measures. */
type Sized = { maxima: Values };

export const measureNames = remembered((cases: readonly Sized[]): string[] => {
  const names = new Set<string>();
  for (const { maxima } of cases) for (const name in maxima) names.add(name);
  return [...names];
});

/** The measures in which these cases have room for an error. */
export function assertedNames(cases: readonly Sized[]): string[] {
  return measureNames(cases).filter((name) => cases.some(({ maxima }) => maxima[name]));
}

/** The cost of two measures' errors, counted in the second. */
export function costScale(exchangeRate: number, cases: readonly Sized[]): Scale {
  const [first = '', second = ''] = measureNames(cases);
  return { [first]: exchangeRate, [second]: 1 };
}

/** All measures alike. It only ever blocks a gain, and is never shown as a score. */
export function sumScale(cases: readonly Sized[]): Scale {
  return Object.fromEntries(measureNames(cases).map((name) => [name, 1]));
}

/** What a verdict rests on: each measure by itself, or the one cost at the user's exchange rate. */
export function decidingScales(
  { exchangeRate }: { exchangeRate?: number },
  cases: readonly Sized[],
): Scale[] {
  if (exchangeRate !== undefined) return [costScale(exchangeRate, cases)];
  return assertedNames(cases).map((name) => ({ [name]: 1 }));
}

/** The measures' values among a summary's other keys. */
export function valuesOf(totals: object, measures: readonly Measure[]): Values {
  return byMeasure(measures, (name) => totalOf(totals, name));
}

/** A summary has each measure's total under the measure's name, which only the cases can tell. */
export function totalOf(totals: object, name: string): number {
  return (totals as Values)[name] ?? 0;
}

/** How much worse the candidate's value is than the baseline's; below zero when it is better. */
export function harmOf(
  { name, better }: Measure,
  { baseline, candidate }: Record<'baseline' | 'candidate', Values>,
): number {
  const rise = (candidate[name] ?? 0) - (baseline[name] ?? 0);
  return better === 'lower' ? rise : -rise;
}

/** A difference and its range, seen from the other side. */
export function negated<T extends { difference: number; range: [number, number] }>(change: T): T {
  return { ...change, difference: 0 - change.difference, range: [0 - change.range[1], 0 - change.range[0]] };
}

/** Whether these are two kinds of error, of which one can be priced in the other. */
export function hasExchangeRate(measures: readonly Measure[]): boolean {
  return measures.length === 2 && measures.every(({ isLevel }) => !isLevel);
}
