import { expect, test } from 'vitest';
import { compare, planFor, series } from '../bench/verdict/comparison.ts';
import { both, collapses, fix, harmAtMargin, none, rewrite, swap } from '../bench/verdict/edits.ts';
import { average, setting } from '../bench/verdict/tables.ts';

/** The share of seeded, simulated sets of 82 typical cases on which an edit gets a yes. */
function share(edit, sets, settings = {}) {
  const typical = setting(82, 'typical');
  const plan = planFor(typical.cases, settings);
  return average(typical, sets, (baseline, random) => {
    const candidate = edit(baseline, typical.noise, random);
    const { verdict, noHarm } = compare(plan, series(baseline, random), series(candidate, random));
    return { yes: noHarm ?? verdict === 'adopt' };
  }).yes;
}

test.each([
  ['no change', none],
  ['a rewrite', rewrite],
  ['a swap of one error for the other', swap(0.15)],
  ['a gain with harm at the margin', both(fix(0.8), harmAtMargin)],
  ['a gain with rare collapses', both(fix(0.8), collapses)],
])('%s is adopted at most one time in twenty', (_, edit) => {
  expect(share(edit, 400)).toBeLessThanOrEqual(0.05);
});

test('a modest gain is adopted at least 80% of the time, so that safety is not bought by never adopting', () => {
  expect(share(fix(0.3), 200)).toBeGreaterThanOrEqual(0.8);
});

test('the gate passes an unchanged variant at least 95% of the time', () => {
  expect(share(none, 200, { question: 'no-harm' })).toBeGreaterThanOrEqual(0.95);
});
