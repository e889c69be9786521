import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchFacets } from '../facets.ts';
import { applyEdit } from '../label/edit.ts';
import { questionOf, statusOf } from '../label/question.ts';
import { groupCase } from './group-case.ts';
import { learnLexicon } from './lexicon.ts';
import { ward } from './ward.ts';

const stamp = { by: 'ada', at: 'now' };
const branded = (...kinds) =>
  kinds.flatMap((kind) => ['Ova', 'Dağ', 'Köy'].map((brand) => `${brand} ${kind}`));
const caseOf = (names) => ({
  kind: 'select',
  query: 'yoğurt',
  candidates: names.map((name, index) => ({ id: String(index), name })),
});
function grouped(found, most = 8) {
  const facetsOf = matchFacets({ multipack: '\\d+x\\d+' }, [found]);
  groupCase(found, { lexicon: learnLexicon(found.candidates), facetsOf, most });
  return found;
}
const kinds = (found) =>
  Object.fromEntries(
    found.groups.map(({ letter, name }) => [
      name,
      found.candidates.flatMap(({ id, group }) => (group === letter ? Number(id) : [])),
    ]),
  );

test('kinds are told apart across brands and sizes, facets stand alone and strays stay out', () => {
  const names = branded('Yoğurt 1 kg', 'SÜZME Yoğurt 500 g', 'Yoğurt Mayası 5 g', 'Süzme Yoğurt 4x100 g');
  expect(kinds(grouped(caseOf([...names, 'Ova Cam Silici'])))).toEqual({
    yoğurt: [0, 1, 2],
    'süzme yoğurt': [3, 4, 5],
    'yoğurt mayası': [6, 7, 8],
    'multipack: süzme yoğurt': [9, 10, 11],
  });
});

test('a first word is a kind where the names have no brands', () => {
  const names = ['Greek', 'Peach', 'Plain'].flatMap((kind) =>
    [1, 2].map((kg) => `${kind} Yoğurt Tub ${kg} kg`),
  );
  expect(Object.values(kinds(grouped(caseOf(names))))).toEqual([
    [0, 1],
    [2, 3],
    [4, 5],
  ]);
});

test('a later run places only new products, unlabelled, and no letter changes', () => {
  const found = grouped(caseOf(branded('Sade Yoğurt', 'Süzme Yoğurt')));
  applyEdit(found, { type: 'answer', accept: ['A'] }, stamp);
  applyEdit(found, { type: 'move', id: '5', to: null }, stamp);
  found.candidates.push({ id: '6', name: 'Ova Sade Yoğurt 2 kg' }, { id: '7', name: 'Dağ Yoğurt Çorbası' });
  grouped(found);
  expect(found.candidates.map(({ group }) => group ?? '-').join('')).toBe('AAABB-AC');
  expect(found.candidates[6].label).toBeUndefined();
  expect(statusOf(found)).toBe('open');
  expect(questionOf(found).groups.map(({ asked }) => asked)).toEqual([true, false, true]);
});

test('imported labels outlast grouping and the answer', () => {
  const found = caseOf(branded('Sade Yoğurt'));
  found.candidates[0].label = 'reject';
  applyEdit(grouped(found), { type: 'answer', accept: 'all' }, stamp);
  expect(found.candidates.map(({ label }) => label)).toEqual(['reject', 'accept', 'accept']);
});

test('the odd one out is shown as least typical', () => {
  const found = grouped(
    caseOf(['Ova Yoğurt Çorbası', ...branded('Sade Yoğurt 1 kg', 'Sade Yoğurt 2 kg')]),
    1,
  );
  expect(questionOf(found).groups[0].leastTypical[0].name).toBe('Ova Yoğurt Çorbası');
});

test('a large pool is grouped by a sample, with every product placed', () => {
  const names = Array.from({ length: 200 }, () => branded('Sade Yoğurt', 'Süzme Yoğurt')).flat();
  const sizes = Object.values(kinds(grouped(caseOf(names)))).map(({ length }) => length);
  expect(sizes).toEqual([600, 600]);
});

test('any names give few groups with distinct names, and a second run changes nothing', () => {
  const word = fc.oneof(
    fc.constantFrom('yoğurt', 'sade', '4x100', 'g', ',', 'for'),
    fc.string({ unit: 'grapheme' }),
  );
  const name = fc.array(word, { maxLength: 5 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(fc.array(name, { maxLength: 30 }), (names) => {
      const found = grouped(caseOf(names), 4);
      const titles = (found.groups ?? []).map((group) => group.name);
      expect(titles.length).toBeLessThanOrEqual(5);
      expect(new Set(titles.filter(Boolean)).size).toBe(titles.length);
      expect(grouped(structuredClone(found), 4)).toEqual(found);
    }),
  );
});

test("Ward's rule weighs clusters by their size", () => {
  // Adding 4 to the three zeros costs 3/4 × 16 = 12; joining it with 8.5 costs 1/2 × 20.25.
  const points = [0, 0, 0, 4, 8.5].map((x) => new Map([['x', x]]));
  expect(ward(points, [], { most: 2, alike: 0 }).map((cluster) => cluster.sort())).toEqual([
    [0, 1, 2],
    [3, 4],
  ]);
});
