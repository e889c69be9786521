import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeSet } from '../../test/project.ts';
import { formatGolden } from './file.ts';
import { readByCase } from './read-by-case.ts';

const set = makeSet(3, { candidates: 3 });
set.cases[1].candidates[0].name = 'Çay\n{"kind":"select"},\n]}';
const text = formatGolden(set).toString();

test('reads what mihenk writes, with either line ending', () => {
  expect(readByCase(Buffer.from(text)).set).toEqual(set);
  expect(readByCase(Buffer.from(text.replaceAll('\n', '\r\n'))).set).toEqual(set);
});

test('leaves other layouts and other encodings to the reader of whole files', () => {
  expect(readByCase(Buffer.from(JSON.stringify(set, null, 2)))).toBeUndefined();
  expect(readByCase(Buffer.from(text, 'latin1'))).toBeUndefined();
});

test('whatever it makes of a damaged file is what the whole file says', () => {
  const earlier = readByCase(Buffer.from(text));
  const damage = fc.tuple(fc.nat(text.length), fc.nat(400), fc.constantFrom('', ',', '\n', ']}', '\n{"'));
  fc.assert(
    fc.property(damage, ([at, length, put]) => {
      const damaged = text.slice(0, at) + put + text.slice(at + length);
      const read = readByCase(Buffer.from(damaged), earlier);
      if (read) expect(read.set).toEqual(JSON.parse(damaged));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
