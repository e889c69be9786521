import { sum } from './descriptive.ts';

/** Fisher's exact test, two-sided, of `k1` in `n1` against `k2` in `n2`. All four are whole numbers. */
export function fisherExact(k1: number, n1: number, k2: number, n2: number): number {
  const hits = k1 + k2;
  const least = Math.max(0, hits - n2);
  // Each possible table's chance follows from its neighbour's. Logarithms keep large sets in range.
  const logChances = [0];
  for (let k = least, log = 0; k < Math.min(n1, hits); k++) {
    log += Math.log(((n1 - k) * (hits - k)) / ((k + 1) * (n2 - hits + k + 1)));
    logChances.push(log);
  }
  const peak = logChances.reduce((a, b) => Math.max(a, b));
  const chances = logChances.map((log) => Math.exp(log - peak));
  // The allowance keeps an equally likely table from being lost to rounding.
  const observed = (chances[k1 - least] ?? 0) * (1 + 1e-7);
  return sum(chances.filter((chance) => chance <= observed)) / sum(chances);
}
