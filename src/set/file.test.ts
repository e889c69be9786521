import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeProject, makeSet } from '../../test/project.ts';
import { formatGolden, parseGolden, readGolden, rereadGolden } from './file.ts';
import { updateCases, updateGolden } from './update.ts';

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

test.each(['\n', '\r\n'])(
  'editing one case keeps a change made meanwhile, and earlier readings (%j)',
  async (end) => {
    const set = makeSet(3);
    const path = join(makeProject().dir, 'golden.json');
    const save = () => writeFileSync(path, formatGolden(set).toString().replaceAll('\n', end));
    save();
    const earlier = rereadGolden(path).set;
    set.cases[0].query = 'term 9';
    save();
    const hold = (found) => Object.assign(found, { standing: 'seen' });
    await updateCases(path, ({ cases }, own) => hold(own(cases[2])));
    hold(set.cases[2]);

    expect(earlier).toEqual(makeSet(3));
    expect(rereadGolden(path).set).toEqual(set);
    expect(rereadGolden(path).set.cases[1] === earlier.cases[1]).toBe(end === '\n');
    expect(readFileSync(path, 'utf8')).not.toContain('\r');
  },
);
