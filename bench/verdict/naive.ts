import { sum } from '../../src/stats/descriptive.ts';
import type { Random } from '../../src/stats/random.ts';
import { signFlip } from '../../src/stats/sign-flip.ts';
import { compare, planFor, series } from './comparison.ts';
import { both, collapses, fix, none, rewrite, swap } from './edits.ts';
import { byKind, ERROR_KINDS, type ErrorKind } from './kinds.ts';
import { countErrors, fire, type Variant } from './sets.ts';
import { average, percent, printHeader, printRow, setting } from './tables.ts';

const REPEATS = 5;

const EDITS = {
  None: none,
  'A rewrite that redraws 15% of cases': rewrite,
  '15% of false-accept faults traded for as many misses': swap(0.15),
  '80% of false-accept faults fixed, but 1% of calls collapse': both(fix(0.8), collapses),
  '30% of false-accept faults fixed': fix(0.3),
  '80% of them fixed': fix(0.8),
};

export function naiveRules(sets: number): void {
  const typical = setting(82, 'typical');
  const columns = ['Change', 'mihenk', 'mihenk, 5 repeats', "One run's totals", 'Per-product McNemar'];
  printHeader('Percent adopted, 82 typical cases', columns);
  for (const [name, edit] of Object.entries(EDITS)) {
    const adopted = average(typical, sets, (baseline, random) => {
      const candidate = edit(baseline, typical.noise, random);
      const sides = [series(baseline, random), series(candidate, random)] as const;
      return {
        byDefault: compare(planFor(82), ...sides).verdict === 'adopt',
        fixed: compare(planFor(82, { fixed: true, repeats: REPEATS }), ...sides).verdict === 'adopt',
        totals: byTotals(baseline, candidate, random),
        mcNemar: byMcNemar(baseline, candidate, random),
      };
    });
    printRow([name, ...Object.values(adopted).map(percent)]);
  }
}

/** Adopts when one run has fewer errors of one kind and no more of the other. */
function byTotals(baseline: Variant, candidate: Variant, random: Random): boolean {
  const run = (variant: Variant) =>
    byKind((kind) => sum(variant.map((each) => countErrors(each[kind], fire(each[kind], random)))));
  const [before, after] = [run(baseline), run(candidate)];
  const differences = ERROR_KINDS.map((kind) => after[kind] - before[kind]);
  return Math.min(...differences) < 0 && Math.max(...differences) <= 0;
}

/** Adopts when a test that takes every product in every repeat as independent finds one kind better and none worse. */
function byMcNemar(baseline: Variant, candidate: Variant, random: Random): boolean {
  const tests = ERROR_KINDS.map((kind) => signFlip(flips(baseline, candidate, kind, random)));
  return tests.some(({ lower }) => lower <= 0.025) && !tests.some(({ higher }) => higher <= 0.025);
}

/** −1 for each product that only the baseline got wrong, and 1 for each that only the candidate did. */
function flips(baseline: Variant, candidate: Variant, kind: ErrorKind, random: Random): number[] {
  let [fixed, broken] = [0, 0];
  for (const [at, { [kind]: before }] of baseline.entries()) {
    const after = candidate[at]?.[kind] ?? before;
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const [old, now] = [fire(before, random), fire(after, random)];
      const shared =
        old === 'collapse' ? now : old.filter((fault) => now === 'collapse' || now.includes(fault));
      fixed += countErrors(before, old) - countErrors(before, shared);
      broken += countErrors(after, now) - countErrors(after, shared);
    }
  }
  return [...Array(fixed).fill(-1), ...Array(broken).fill(1)];
}
