import { compare, planFor, series } from './comparison.ts';
import { both, type Edit, fix, harmAtMargin, none } from './edits.ts';
import { average, percent, printHeader, printRow, SETTINGS, type Setting } from './tables.ts';

const improves = both(fix(0.2), fix(0.2, 'misses'));

export function agedBaseline(sets: number): void {
  printHeader('Percent adopted against old replies', [
    'Set',
    'Provider better, no change: no re-check',
    'With it',
    'Provider better, gain with harm: no re-check',
    'With it',
    'Provider the same, modest gain',
    'Large gain',
  ]);
  for (const each of SETTINGS) {
    const drifted = [none, both(fix(0.8), harmAtMargin)].flatMap((edit) =>
      Object.values(adopted(each, sets, improves, edit)),
    );
    const gains = [fix(0.3), fix(0.8)].map((edit) => adopted(each, sets, none, edit).rechecked);
    printRow([each.label, ...[...drifted, ...gains].map(percent)]);
  }
}

function adopted(setting: Setting, sets: number, drift: Edit, edit: Edit) {
  const plan = planFor(setting.cases);
  return average(setting, sets / 2, (old, random) => {
    const today = drift(old, setting.noise, random);
    // The worst case: every baseline reply that the comparison can use is old.
    const baseline = series(old, random);
    const candidate = series(edit(today, setting.noise, random), random);
    return {
      trusted: compare(plan, baseline, candidate).verdict === 'adopt',
      rechecked: compare(plan, baseline, candidate, series(today, random)).verdict === 'adopt',
    };
  });
}
