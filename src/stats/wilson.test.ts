import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wilson } from './wilson.ts';

// From proportion_confint in statsmodels 0.15.
test.each([
  [5, 22, 0.10123039985248514, 0.43439953175221724],
  [23, 60, 0.27088272374082023, 0.5098240417590008],
  [28, 82, 0.24799344936511664, 0.44912260204881777],
  [0, 22, 0.0, 0.14865487460862095],
  [22, 22, 0.8513451253913791, 1.0],
])('%i of %i', (k, n, low, high) => {
  expect(wilson(k, n)).toEqual([expect.closeTo(low, 9), expect.closeTo(high, 9)]);
});

test('no cases say nothing', () => {
  expect(wilson(0, 0)).toEqual([0, 1]);
});

test('holds the share, whole or not, and is never zero wide', () => {
  const property = fc.property(fc.integer({ min: 1, max: 100_000 }), fc.nat(100), (n, percent) => {
    const [low, high] = wilson((percent / 100) * n, n);
    expect([0, low, percent / 100, high, 1].toSorted((a, b) => a - b)).toEqual([
      0,
      low,
      percent / 100,
      high,
      1,
    ]);
    expect(high).toBeGreaterThan(low);
  });
  fc.assert(property, { seed: 1 });
});
