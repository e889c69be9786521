import type { Random } from '../../src/stats/random.ts';
import { draws } from './draws.ts';
import { drawVariant, NOISES, type Noise, type Variant } from './sets.ts';

export interface Setting {
  label: string;
  cases: number;
  noise: Noise;
}

export function setting(cases: number, noise: keyof typeof NOISES): Setting {
  return { label: `${cases} ${noise}`, cases, noise: NOISES[noise] };
}

export const SETTINGS = [22, 82, 500].flatMap((cases) =>
  (['quiet', 'typical', 'noisy'] as const).map((noise) => setting(cases, noise)),
);

/** The mean of each figure that `measure` returns, over new sets. Large sets are slow, and get a quarter as many. */
export function average<Name extends string>(
  { cases, noise }: Setting,
  sets: number,
  measure: (baseline: Variant, random: Random) => Record<Name, number | boolean>,
): Record<Name, number> {
  const count = Math.ceil(cases > 100 ? sets / 4 : sets);
  const means: Record<string, number> = {};
  for (let at = 0; at < count; at++) {
    const random = draws(`set ${at}`);
    for (const [name, value] of Object.entries(measure(drawVariant(cases, noise, random), random))) {
      means[name] = (means[name] ?? 0) + Number(value) / count;
    }
  }
  return means;
}

export function percent(share: number): string {
  return (100 * share).toFixed(1);
}

export function printHeader(title: string, columns: string[]): void {
  console.log(`\n${title}\n`);
  printRow(columns);
  console.log(`|${'---|'.repeat(columns.length)}`);
}

export function printRow(cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}
