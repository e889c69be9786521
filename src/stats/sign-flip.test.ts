import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum } from './descriptive.ts';
import { signFlip } from './sign-flip.ts';

// From an exhaustive permutation_test in SciPy 1.17.
test.each([
  [[-7, -3, -1], 0.125],
  [[-1, -1, -1, -1, -1], 0.03125],
  [[-1, -1, -1, -1, -1, -1], 0.015625],
  [[-5, -3, -2, -2, -1, -1, 0, 0, 1], 0.03125],
  [[-2, -2, -2, -2, -2, -2, -2, -2, -2, -2, 27], 0.50048828125],
  [[-3, 3, 0, 0], 0.75],
  [[0, 0, 0], 1.0],
  [[-12, -9, -7, -4, -4, -3, -2, -1, -1, 1, 2, 5], 0.033203125],
])('%j', (differences, p) => {
  expect(signFlip(differences).lower).toBeCloseTo(p, 12);
});

// From mcnemar in statsmodels 0.15, which is the two-sided test on differences of one.
test.each([
  [3, 3, 1.0],
  [6, 0, 0.03125],
  [12, 4, 0.076812744140625],
  [0, 0, 1.0],
])('%i down and %i up', (down, up, p) => {
  const { lower, higher } = signFlip([...Array(down).fill(-1), ...Array(up).fill(1)]);
  expect(Math.min(1, 2 * lower, 2 * higher)).toBeCloseTo(p, 12);
});

test('both tails are what trying every choice of signs gives', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: -40, max: 40 }), { maxLength: 10 }),
    (differences) => {
      const totals = differences.reduce(
        (some, each) => some.flatMap((total) => [total + each, total - each]),
        [0],
      );
      const observed = sum(differences);
      expect(signFlip(differences)).toEqual({
        lower: totals.filter((total) => total <= observed).length / totals.length,
        higher: totals.filter((total) => total >= observed).length / totals.length,
      });
    },
  );
  fc.assert(property, { seed: 1 });
});

test('the approximation for huge tables agrees with the exact count', () => {
  const differences = Array.from({ length: 400 }, (_, at) => (1 + (at % 17)) * (at % 20 < 11 ? -1 : 1));
  const exact = signFlip(differences);
  const approximate = signFlip(differences.map((difference) => difference * 1000));
  expect(exact.lower).toBeLessThan(0.1);
  expect(approximate.lower).toBeCloseTo(exact.lower, 2);
  expect(approximate.higher).toBeCloseTo(exact.higher, 2);
});

test('fractions give the p of the same differences in whole units', () => {
  const whole = fc.array(fc.integer({ min: -9, max: 9 }), { maxLength: 30 });
  fc.assert(
    fc.property(whole, fc.constantFrom(0.1, 0.5, 0.001, 2.5), (differences, unit) => {
      const [scaled, exact] = [signFlip(differences.map((each) => each * unit)), signFlip(differences)];
      expect(scaled.lower).toBeCloseTo(exact.lower, 12);
      expect(scaled.higher).toBeCloseTo(exact.higher, 12);
    }),
    { seed: 1 },
  );
});
