import { sum } from './descriptive.ts';

/**
 * Cohen's kappa for a square table of counts, with one rater in the rows and the other in the columns.
 * Null when it is undefined: the table is empty, or both raters always gave the same one answer.
 */
export function cohenKappa(table: number[][]): number | null {
  const total = sum(table.map(sum));
  const agreed = sum(table.map((row, at) => row[at] ?? 0));
  const byChance = sum(table.map((row, at) => sum(row) * sum(table.map((other) => other[at] ?? 0))));
  const room = total * total - byChance;
  return room > 0 ? (total * agreed - byChance) / room : null;
}
