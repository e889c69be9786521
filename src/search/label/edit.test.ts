import { expect, test } from 'vitest';
import { isBuried, matchFacets } from '../facets.ts';
import { addGroup } from '../groups.ts';
import { applyEdit } from './edit.ts';
import { questionOf, statusOf } from './question.ts';
import { agreements } from './second.ts';
import { parseTyped } from './typed.ts';

const fresh = () => ({
  kind: 'select',
  query: 'süt',
  groups: ['sade', 'muzlu', 'soya'].map((name, index) => ({ letter: 'ABC'[index], name })),
  candidates: ['Sade', 'Sade 6X1 L', 'Muzlu', 'Muzlu 6x1 L', 'Soya', 'Soya Light'].map((name, index) => ({
    id: `p${index + 1}`,
    name,
    group: 'AABBCC'[index],
  })),
});
function after(...lines) {
  const found = fresh();
  for (const line of lines) type(found, line);
  return found;
}
function type(found, line) {
  const { edits, reason } = parseTyped(line, questionOf(found));
  for (const edit of edits) applyEdit(found, edit, { by: 'ada', at: 'now', reason });
}
const labels = ({ candidates }) =>
  candidates.map(({ label }) => ({ accept: '+', reject: '-' })[label] ?? '.').join('');

test.each([
  [['A C'], '++--++'],
  [['a, c'], '++--++'],
  [['AC'], '++--++'],
  [['a and b'], '++++--'],
  [['B-C'], '--++++'],
  [['ALL'], '++++++'],
  [['none'], '------'],
  [['skip'], '......'],
  [['A', 'B'], '--++--'],
  [['reject 2', 'A'], '+-----'],
  [['A', 'accept 3 5', 'reset 5'], '+++---'],
  [['A', 'move 3 to A', 'move 1 out'], '.++---'],
  [['A', 'move 3 A', 'B'], '---+--'],
  [['accept C', 'A'], '++--++'],
])('%j gives %s', (lines, expected) => {
  expect(labels(after(...lines))).toBe(expected);
});

test.each(['D', 'cab', 'A 3', 'move 9 A', 'move 1', 'accept', '# why', 'keep'])('%s is refused', (line) => {
  expect(() => after(line)).toThrow(/group|product|empty|Group/);
});

test('an answer records who, when, why and whether it was a blanket one', () => {
  expect(after('all # quick').groups[1].decision).toEqual({
    by: 'ada',
    at: 'now',
    reason: 'quick',
    label: 'accept',
    blanket: true,
  });
  expect(after('A B C').groups[1].decision.blanket).toBeUndefined();
  expect([[], ['skip'], ['skip', 'A']].map((lines) => statusOf(after(...lines)))).toEqual([
    'open',
    'skipped',
    'answered',
  ]);
});

test('a facet that is set apart keeps its labels until answered, and a rejected kind stays rejected', () => {
  const found = after('A');
  const facetsOf = matchFacets({ multipack: '\\d+x\\d+' }, [found]);
  expect(isBuried(found, 'multipack', facetsOf)).toBe(true);
  applyEdit(found, { type: 'set-apart', facet: 'multipack' }, {}, facetsOf);
  expect(found.candidates.map(({ group }) => group).join('')).toBe('ADBBCC');
  expect([labels(found), statusOf(found), isBuried(found, 'multipack', facetsOf)]).toEqual([
    '++----',
    'open',
    false,
  ]);
  type(found, 'none');
  expect([labels(found), found.groups[3].decision.blanket]).toEqual(['+-----', undefined]);
});

test('facets ignore letter case in Turkish too', () => {
  const names = ['ÇİLEKLİ', 'AROMALI', 'çilekli'.normalize('NFD'), 'sade'].map((name) => ({ name }));
  const facetsOf = matchFacets({ flavour: 'çilekli|aromalı' }, [{ kind: 'select', candidates: names }]);
  expect(names.map((one) => facetsOf(one).length)).toEqual([1, 1, 1, 0]);
});

test('letters go on after Z, and a gap is never filled', () => {
  const found = { groups: [{ letter: 'Y' }] };
  expect([1, 2, 3].map(() => addGroup(found, { name: '' }))).toEqual(['Z', 'AA', 'AB']);
});

test('agreement is counted over the products that both labelled', () => {
  const found = after('A');
  found.seconds = [{ by: 'can', accept: ['p1', 'p2', 'p3', 'p4'], reject: ['p5', 'p6', 'gone'] }];
  const [{ products, agreed, kappa, disputes }] = agreements([found]);
  // Chance agreement is (2×4 + 4×2)/36 = 4/9, so kappa is (6/9 − 4/9)/(5/9).
  expect([products, agreed, kappa]).toEqual([6, 4, 0.4]);
  expect(disputes).toMatchObject([
    { group: 'B', label: 'reject', second: 'accept', products: { length: 2 } },
  ]);
});
