import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberReader } from './numbers.ts';

const read = (texts, decimal = undefined) => texts.map(numberReader(texts, { what: 'price', decimal }));

test.each([
  ['1.249,90', 1249.9],
  ['1,249.90', 1249.9],
  ['₺1.249,90', 1249.9],
  ['12,5 TL', 12.5],
  ['USD 3', 3],
  ['R$ 1.000.000', 1_000_000],
  ["1'249.50", 1249.5],
  ['1\u202f249,00\u00a0€', 1249],
  ['1,23,456.5', 123_456.5],
  ['-$0.125', -0.125],
  ['12,-', 12],
  ['.5', 0.5],
])('%s is %d', (text, value) => {
  expect(read([text])).toEqual([value]);
});

test.each(['free', '12-15', '1.2.3', '2 for 5', '500 g', '$', '1,2,3'])('%s is no amount', (text) => {
  expect(() => read([text])).toThrow(/is not a number/);
});

test('an amount that reads both ways follows its column, the flag, or nothing', () => {
  expect(read(['1.249', '3,50'])).toEqual([1249, 3.5]);
  expect(read(['1.249', '3.50'])).toEqual([1.249, 3.5]);
  expect(read(['1.249', '3'], 'comma')).toEqual([1249, 3]);
  expect(() => read(['1.249', '3'])).toThrow(/"1.249" could be 1.249 or 1249.*--decimal/);
  expect(() => read(['1.249', '3.50', '3,50'])).toThrow(/could be/);
  expect(() => read(['3.50'], 'comma')).toThrow(/not a number with a decimal comma/);
});

test('money is read as each country writes it', () => {
  const formats = ['tr-TR', 'en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'pt-BR'].flatMap((locale) =>
    ['TRY', 'USD', 'EUR'].map((currency) => new Intl.NumberFormat(locale, { style: 'currency', currency })),
  );
  fc.assert(
    fc.property(fc.constantFrom(...formats), fc.nat(1e10), (format, cents) => {
      expect(read([format.format(cents / 100)])).toEqual([cents / 100]);
    }),
    { numRuns: 500 },
  );
});
