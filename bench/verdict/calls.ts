import { sum } from '../../src/stats/descriptive.ts';
import type { Random } from '../../src/stats/random.ts';
import { compare, planFor, series, storedSeries } from './comparison.ts';
import { both, collapses, type Edit, fix, rewrite } from './edits.ts';
import type { Variant } from './sets.ts';
import { average, percent, printHeader, printRow, SETTINGS, type Setting } from './tables.ts';

type Baseline = 'new' | 'pinned' | 'aged';

export function calls(sets: number): void {
  const columns = ['Rewrite, pinned', 'Rewrite, unpinned', 'Large gain, pinned', 'Large gain, unpinned'];
  printHeader('Calls a case against a stored baseline; 5 repeats of both sides are 10', ['Set', ...columns]);
  for (const each of SETTINGS) {
    const spent = [rewrite, fix(0.8)].flatMap((edit) =>
      (['pinned', 'aged'] as const).map(
        (kept) =>
          average(each, sets, (baseline, random) => ({
            calls: tryAll(each, baseline, [edit], kept, random).calls,
          })).calls,
      ),
    );
    printRow([each.label, ...spent.map((count) => count.toFixed(2))]);
  }
}

export function tenCandidates(sets: number): void {
  const mixed = [fix(0.3), fix(0.8), ...Array(8).fill(rewrite)];
  printHeader('Ten candidates at once: calls a case, and percent adopted', [
    'Set',
    'Calls, no stored baseline',
    'Stored, pinned',
    'Stored, unpinned',
    'Modest gain',
    'Large gain',
    'Any of 8 rewrites',
  ]);
  for (const each of SETTINGS) {
    const { first, pinned, aged, ...shares } = average(each, sets / 5, (baseline, random) => {
      const { calls, adopted } = tryAll(each, baseline, mixed, 'new', random);
      return {
        first: calls,
        pinned: tryAll(each, baseline, mixed, 'pinned', random).calls,
        aged: tryAll(each, baseline, mixed, 'aged', random).calls,
        modest: adopted[0] === true,
        large: adopted[1] === true,
        rewrites: adopted.slice(2).includes(true),
      };
    });
    const spent = [first, pinned, aged].map((count) => count.toFixed(1));
    printRow([each.label, ...spent, ...Object.values(shares).map(percent)]);
  }
}

export function tenFlawed(sets: number): void {
  const flawed = Array(10).fill(both(fix(0.8), collapses));
  printHeader('Ten large gains with collapses, at once', ['Set', 'Any adopted, %']);
  for (const each of SETTINGS) {
    const { any } = average(each, sets, (baseline, random) => ({
      any: tryAll(each, baseline, flawed, 'new', random).adopted.includes(true),
    }));
    printRow([each.label, percent(any)]);
  }
}

/** One command: every candidate against one baseline. Counts every new call, the baseline's and the re-check's too. */
function tryAll({ cases, noise }: Setting, variant: Variant, edits: Edit[], kept: Baseline, random: Random) {
  const plan = planFor(cases, { candidates: edits.length });
  const baseline = storedSeries(variant, kept === 'new' ? 0 : plan.repeats, random);
  const fresh = series(variant, random);
  const candidates = edits.map((edit) => series(edit(variant, noise, random), random));
  const adopted = candidates.map(
    (candidate) =>
      compare(plan, baseline, candidate, kept === 'aged' ? fresh : undefined).verdict === 'adopt',
  );
  return { adopted, calls: sum([baseline, fresh, ...candidates].map((each) => each.calls)) / cases };
}
