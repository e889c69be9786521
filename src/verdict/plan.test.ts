import { expect, test } from 'vitest';
import { fixed, like, paired, plan } from '../../test/trials.ts';
import { leastRepeatsToAdopt } from './advice.ts';
import { judge } from './judge.ts';
import { plannedRepeats } from './plan.ts';

test('plans about 400 replies a side, in 2 to 20 repeats', () => {
  expect([5, 22, 60, 82, 5000].map((cases) => plannedRepeats(cases, false))).toEqual([20, 19, 7, 5, 2]);
  expect(plannedRepeats(22, true)).toBe(2);
});

test.each([
  [22, {}, 13],
  [82, {}, 4],
  [500, {}, 1],
  [22, { deterministic: true }, 2],
  [82, { candidates: 10 }, 8],
])('%i cases with %j can first be adopted at %i repeats', (count, settings, least) => {
  const cases = [...fixed(10), ...like(count - 10)];
  const rule = plan({ fixed: true, ...settings });
  const verdictAt = (repeats) => judge(rule, { main: paired(cases, repeats) }).verdict;
  expect(leastRepeatsToAdopt(rule, paired(cases, 0))).toBe(least);
  expect([verdictAt(least - 1), verdictAt(least)]).toEqual(['not-shown', 'adopt']);
});

test('no repeats help with five changed cases, unless they are targets, or with no margin', () => {
  const cases = paired([...like(5), ...like(95, {}, {}, { identical: true })], 0);
  expect(leastRepeatsToAdopt(plan(), cases)).toBeUndefined();
  expect(leastRepeatsToAdopt(plan({ targets: ['case 0'] }), cases)).toBe(3);
  expect(leastRepeatsToAdopt(plan({ margin: 0 }), paired(like(100), 0))).toBeUndefined();
});
