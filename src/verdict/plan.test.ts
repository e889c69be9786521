import { expect, test } from 'vitest';
import { fixed, like, paired, plan, steady } from '../../test/trials.ts';
import { leastRepeatsToAdopt } from './advice.ts';
import { judge } from './judge.ts';
import { checkpoints, plannedRepeats, sampleSizes } from './plan.ts';

test('plans about 400 replies a side, in 1 to 20 repeats, and at least 2 for the gate', () => {
  expect([5, 22, 60, 82, 5000].map((cases) => plannedRepeats(cases, 'gain'))).toEqual([20, 19, 7, 5, 1]);
  expect([plannedRepeats(5000, 'no-harm'), plannedRepeats(22, 'gain', true)]).toEqual([2, 2]);
});

test.each([
  [22, {}, 13],
  [82, {}, 4],
  [500, {}, 1],
  [22, { deterministic: true }, 2],
  [82, { candidates: 10 }, 8],
])('%i cases with %j can first be adopted at %i repeats', (count, settings, least) => {
  const all = [...fixed(10), ...like(count - 10)];
  const cases = settings.deterministic ? steady(all) : all;
  const rule = plan({ fixed: true, ...settings });
  const verdictAt = (repeats) => judge(rule, { main: paired(cases, repeats) }).verdict;
  expect(leastRepeatsToAdopt(rule, paired(cases, 0))).toBe(least);
  expect([verdictAt(least - 1), verdictAt(least)]).toEqual(['not-shown', 'adopt']);
});

test('no repeats help with no margin', () => {
  expect(leastRepeatsToAdopt(plan({ margin: 0 }), paired(like(100), 0))).toBeUndefined();
});

test('checkpoints double up to the planned repeats, and the gate has none before them', () => {
  const repeats = (settings) => checkpoints(plan(settings)).map((checkpoint) => checkpoint.repeats);
  expect(repeats({ repeats: 7 })).toEqual([1, 2, 4, 7, 14, 21, 28]);
  expect(repeats({ repeats: 1 })).toEqual([1, 2, 4, 6, 8]);
  expect(repeats({ repeats: 5, question: 'no-harm' })).toEqual([5, 10, 15, 20]);
});

test('a large set is sampled in whole clusters', () => {
  expect(sampleSizes(Array(399).fill(5))).toBeUndefined();
  expect(sampleSizes(Array(800).fill(1))).toEqual([100, 200, 400, 800]);
  expect(sampleSizes(Array(400).fill(3))).toEqual([300, 600, 1200]);
});
