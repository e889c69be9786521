import { expect, test } from 'vitest';
import { firstSpellings } from './spellings.ts';

const first = (queries, known = []) => queries.map((query) => firstSpellings(queries, known).get(query));

test('letter case, spacing and Unicode form make no new query', () => {
  const queries = ['tam  yağlı süt', 'TAM YAĞLI SÜT', 'Tam yağlı süt'.normalize('NFD')];
  expect(new Set(first(queries))).toEqual(new Set([queries[0]]));
  expect(first(['LIPTON', 'lipton', 'LİPTON'])).toEqual(['LIPTON', 'LIPTON', 'LIPTON']);
});

test('ılık and ilik stay apart, and each capital spelling finds its own', () => {
  expect(first(['ILIK', 'ilik', 'ılık', 'İLİK', 'Ilık'])).toEqual(['ILIK', 'ilik', 'ILIK', 'ilik', 'ILIK']);
});

test("the set's spelling wins, and its own queries never merge", () => {
  expect(first(['MILK', 'milk', 'Milk'], ['Milk', 'milk'])).toEqual(['Milk', 'milk', 'Milk']);
});
