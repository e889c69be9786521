import { expect, test } from 'vitest';
import { nearDuplicates } from './near-duplicates.ts';

test.each([
  ['yoğurt', 'YOGURT'],
  ['yogurt', 'yoghurt'],
  ['yumurta', 'yumurtalar'],
  ['tuvalet kağıdı', 'kağıdı tuvalet'],
  ['coca-cola', 'cocacola'],
  ["men's slippers", 'mens slippers'],
  ['battery', 'batteries'],
  ['sweetener', 'sweetner'],
])('%s is near %s', (a, b) => {
  expect(nearDuplicates([a, 'other', b], String)).toEqual([[a, b]]);
});

test.each([
  ['süt', 'çikolatalı süt'],
  ['butter', 'batter'],
  ['vitamin c', 'vitamin d'],
  ['iphone 12', 'iphone 13'],
  ['1/2 inch', '12 inch'],
  ['🍎', '🍌'],
])('%s is not near %s', (a, b) => {
  expect(nearDuplicates([a, b], String)).toEqual([]);
});
