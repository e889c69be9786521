import { expect, test } from 'vitest';
import { valueAt } from './dotted-path.ts';

const product = { offers: [{ price: 0 }], maker: { name: null }, 'size.ml': 500 };

test.each([
  ['offers[0].price', 0],
  ['offers.0.price', 0],
  ['maker.name', null],
  ['size.ml', 500],
  ['', product],
  ['maker.name.first', undefined],
  ['maker.constructor', undefined],
])('"%s" is %j', (path, expected) => {
  expect(valueAt(product, path)).toBe(expected);
});
