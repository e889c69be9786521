import { expect, test } from 'vitest';
import { fitLogistic } from './logistic.ts';

const rowsOf = (features, positives, all) =>
  Array.from({ length: all }, (_, index) => ({
    features: Float64Array.from(features),
    offset: 0,
    positive: index < positives,
  }));
const rows = [...rowsOf([1, 0], 10, 40), ...rowsOf([1, 1], 32, 40)];
const logit = (share) => Math.log(share / (1 - share));

test("a model with a weight for each group gives each group's own log-odds", () => {
  const { odds } = fitLogistic(rows, [1e-9, 1e-9], 0);
  expect(odds(rows[0])).toBeCloseTo(logit(10 / 40), 5);
  expect(odds(rows[40])).toBeCloseTo(logit(32 / 40), 5);
});

test('with noise, it gives the odds before the noise', () => {
  expect(fitLogistic(rows, [1e-9, 1e-9], 0.1).odds(rows[40])).toBeCloseTo(logit((0.8 - 0.1) / 0.8), 4);
});

test('leaving a row out gives nearly what a fit without it would', () => {
  expect(fitLogistic(rows, [1e-9, 1e-9], 0).oddsWithout(rows[0])).toBeCloseTo(logit(9 / 39), 2);
});

test('outcomes that are all alike give finite odds', () => {
  const alike = rowsOf([1], 50, 50);
  expect(fitLogistic(alike, [0.3], 0.03).oddsWithout(alike[0])).toSatisfy((odds) => odds > 2 && odds < 8);
});
