import { expect, test } from 'vitest';
import { amount, changeWithRange } from './numbers.ts';

test('a small amount never rounds to nothing', () => {
  expect([0.0005, 0.004, 0.04, -0.002].map(amount)).toEqual(['0.0005', '0.004', '0.04', '−0.002']);
});

test('a change and its range round alike, whatever dust their sums left', () => {
  expect(changeWithRange({ difference: 0.35, range: [0.35000000000000026, 0.35000000000000026] })).toBe(
    '+0.3 (+0.3 to +0.3)',
  );
});
