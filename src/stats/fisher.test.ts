import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fisherExact } from './fisher.ts';

// From fisher_exact in SciPy 1.17.
test.each([
  [23, 60, 5, 22, 0.29297097197082766],
  [23, 60, 9, 22, 1.0],
])('%i of %i against %i of %i', (k1, n1, k2, n2, p) => {
  expect(fisherExact(k1, n1, k2, n2)).toBeCloseTo(p, 9);
});

test('counts the equally likely table on the other side', () => {
  // The tea-tasting tables have 1, 16, 36, 16 and 1 of the 70 arrangements.
  expect(fisherExact(3, 4, 1, 4)).toBeCloseTo(34 / 70, 12);
  expect(fisherExact(4, 4, 0, 4)).toBeCloseTo(2 / 70, 12);
});

test('copes with an empty side and with the largest set', () => {
  expect(fisherExact(3, 5, 0, 0)).toBe(1);
  expect(fisherExact(35_000, 70_000, 15_000, 30_000)).toBeCloseTo(1, 9);
});

test('is the same with the sides, or passes and failures, swapped', () => {
  const count = fc.nat(60);
  const property = fc.property(count, count, count, count, (a, b, c, d) => {
    const p = fisherExact(a, a + b, c, c + d);
    expect(fisherExact(c, c + d, a, a + b)).toBeCloseTo(p, 9);
    expect(fisherExact(b, a + b, d, c + d)).toBeCloseTo(p, 9);
  });
  fc.assert(property, { seed: 1 });
});
