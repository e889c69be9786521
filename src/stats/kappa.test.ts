import { expect, test } from 'vitest';
import { cohenKappa } from './kappa.ts';

// From cohens_kappa in statsmodels 0.15.
test.each([
  [
    [
      [20, 5],
      [10, 15],
    ],
    0.3999999999999999,
  ],
  [
    [
      [2100, 125],
      [114, 1929],
    ],
    0.8878244238208308,
  ],
  [
    [
      [10, 2, 1],
      [3, 12, 2],
      [0, 4, 16],
    ],
    0.635258358662614,
  ],
])('%j', (table, kappa) => {
  expect(cohenKappa(table)).toBeCloseTo(kappa, 9);
});

test.each([0, 7])('is undefined when all %i answers are one and the same', (count) => {
  expect(
    cohenKappa([
      [count, 0],
      [0, 0],
    ]),
  ).toBeNull();
});
