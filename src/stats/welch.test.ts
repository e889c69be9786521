import { expect, test } from 'vitest';
import { halfWidth, sumAcross, welchSum } from './welch.ts';

// From t.ppf in SciPy 1.17.
test.each([
  [0.975, 1, 12.706204736174694],
  [0.975, 4, 2.7764451051977934],
  [0.975, 21, 2.0796138447276795],
  [0.975, 81, 1.9896863234569029],
  [0.975, 1000, 1.9623390808264083],
  [0.95, 10, 1.8124611228116756],
  [0.995, 2, 9.924843200918287],
])('the %f quantile at %i degrees of freedom', (p, degrees, t) => {
  expect(halfWidth({ difference: 0, variance: 1, degrees: () => degrees }, 1 - p)).toBeCloseTo(t, 9);
});

test("one pair of samples gives SciPy's Welch test, with the degrees rounded down", () => {
  const estimate = welchSum([
    [
      [7, 0, 4, 0, 3],
      [0, 1, 0, 0],
    ],
  ]);
  expect(estimate.difference).toBeCloseTo(-2.55, 9);
  expect(estimate.variance).toBeCloseTo(1.8025, 9);
  expect(estimate.degrees(estimate.variance)).toBeCloseTo(4.285145505952953, 9);
  expect(halfWidth(estimate, 0.025)).toBeCloseTo(2.7764451051977934 * Math.sqrt(1.8025), 9);
});

test('across cases, the spread of the differences is the noise', () => {
  // Their sample variance is 37/3, and there are three of them.
  const estimate = sumAcross([4, -3, 0]);
  expect([estimate.difference, estimate.degrees(0)]).toEqual([1, 2]);
  expect(estimate.variance).toBeCloseTo(37, 12);
});

test('steady samples leave only the added variance', () => {
  const estimate = welchSum([
    [
      [3, 3],
      [1, 1],
    ],
  ]);
  expect(halfWidth(estimate, 0.025)).toBe(0);
  expect(halfWidth(estimate, 0.025, 4)).toBeCloseTo(1.9623390808264083 * 2, 9);
});
