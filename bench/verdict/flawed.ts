import { compare, planFor, series } from './comparison.ts';
import { both, collapses, fix } from './edits.ts';
import { average, percent, printHeader, printRow, SETTINGS } from './tables.ts';

const CANDIDATES = 10;

/** One command tries ten candidates against one baseline, and none of them should be adopted. */
export function tenFlawed(sets: number): void {
  const edit = both(fix(0.8), collapses);
  printHeader('Ten large gains with collapses, at once', ['Set', 'Any adopted, %']);
  for (const each of SETTINGS) {
    const plan = planFor(each.cases, { candidates: CANDIDATES });
    const { any } = average(each, sets, (variant, random) => {
      const baseline = series(variant, random);
      const candidates = Array.from({ length: CANDIDATES }, () =>
        series(edit(variant, each.noise, random), random),
      );
      return { any: candidates.some((candidate) => compare(plan, baseline, candidate).verdict === 'adopt') };
    });
    printRow([each.label, percent(any)]);
  }
}
