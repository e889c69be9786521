import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeProject, makeSet } from '../../test/project.ts';
import { formatGolden, parseGolden, readGolden } from './file.ts';
import { updateGolden } from './update.ts';

test('any text survives a round trip, on one line a candidate', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' }), { maxLength: 6 }), (names) => {
      const set = makeSet(2, { candidates: names.length });
      for (const [index, name] of names.entries()) set.cases[0].candidates[index].name = name;
      const text = formatGolden(set).toString();
      expect(parseGolden(text, 'golden.json')).toEqual(set);
      expect(text.split('\n').filter((line) => line.startsWith('  {"id"'))).toHaveLength(2 * names.length);
    }),
  );
});

test('a mistake names its case or line', () => {
  const text = formatGolden(makeSet(2)).toString();
  const parse = (from, to) => () => parseGolden(text.replace(from, to), 'golden.json');
  expect(parse('"reject"', '"maybe"')).toThrow('candidates.2.label (the case "term 0")');
  expect(parse('"p0-2"', '"p0-1"')).toThrow('the candidate "p0-1" twice');
  expect(parse('"price":11,', '"price":11')).toThrow('golden.json:5:');
  expect(parse('"format":1', '"format":2')).toThrow('newer mihenk');
});

test("writers at once keep each other's work", async () => {
  const path = join(makeProject({ 'golden.json': makeSet(8) }).dir, 'golden.json');
  await Promise.all(
    Array.from({ length: 8 }, (_, index) =>
      updateGolden(path, (set) => {
        set.cases[index].standing = 'seen';
      }),
    ),
  );
  expect(readGolden(path).cases.map((found) => found.standing)).toEqual(Array(8).fill('seen'));
});
