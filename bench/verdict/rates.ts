import type { Plan } from '../../src/verdict/plan.ts';
import type { Verdict } from '../../src/verdict/verdict.ts';
import { compare, planFor, series } from './comparison.ts';
import {
  addCollapses,
  addFaults,
  both,
  collapses,
  type Edit,
  fix,
  harmAtMargin,
  none,
  rewrite,
  swap,
  trade,
} from './edits.ts';
import type { Variant } from './sets.ts';
import { average, percent, printHeader, printRow, SETTINGS } from './tables.ts';

export function adoption(sets: number): void {
  rateTable('Percent adopted', sets, {}, isAdopted, {
    'No change': none,
    Rewrite: rewrite,
    Swap: swap(0.15),
    'Gain with harm': both(fix(0.8), harmAtMargin),
    'Gain with collapses': both(fix(0.8), collapses),
    'Modest gain': fix(0.3),
    'Large gain': fix(0.8),
  });
}

/** The harm is as large as the margin that the gate printed for the unchanged variant. */
export function noHarm(sets: number): void {
  printHeader('Percent passed by the gate', ['Set', 'No change', 'Harm', 'Collapses', 'Margin, points']);
  for (const each of SETTINGS) {
    const plan = planFor(each.cases, { question: 'no-harm' });
    const shares = average(each, sets, (baseline, random) => {
      const gate = (candidate: Variant) => compare(plan, series(baseline, random), series(candidate, random));
      const unchanged = gate(baseline);
      const { margin = 0, assertions = 1 } = unchanged.changes.misses ?? {};
      return {
        unchanged: !!unchanged.noHarm,
        harm: !!gate(addFaults(baseline, margin, each.noise, random)).noHarm,
        collapses: !!gate(addCollapses(baseline, margin)).noHarm,
        margin: margin / assertions,
      };
    });
    printRow([each.label, ...Object.values(shares).map(percent)]);
  }
}

export function exchangeRate(sets: number): void {
  rateTable('Percent adopted when a false accept costs 3 misses', sets, { exchangeRate: 3 }, isAdopted, {
    'No change': none,
    Rewrite: rewrite,
    'Break-even trade': trade(0.15, 3, addFaults),
    'Break-even with collapses': trade(0.3, 3, addCollapses),
    'Good trade': trade(0.5, 1, addFaults),
    'Modest gain': fix(0.3),
  });
}

function isAdopted({ verdict }: Verdict): boolean {
  return verdict === 'adopt';
}

function rateTable(
  title: string,
  sets: number,
  settings: Partial<Plan>,
  counts: (verdict: Verdict) => boolean,
  edits: Record<string, Edit>,
): void {
  printHeader(title, ['Set', ...Object.keys(edits)]);
  for (const each of SETTINGS) {
    const plan = planFor(each.cases, settings);
    const shares = Object.values(edits).map((edit) =>
      average(each, sets, (baseline, random) => {
        const candidate = edit(baseline, each.noise, random);
        return { share: counts(compare(plan, series(baseline, random), series(candidate, random))) };
      }),
    );
    printRow([each.label, ...shares.map(({ share }) => percent(share))]);
  }
}
