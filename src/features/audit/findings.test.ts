import { expect, test } from 'vitest';
import { votesOf } from '../../core/votes.ts';
import { doubtAbout } from '../../search/audit/facet-findings.ts';
import { contradictedFindings } from './contradicted.ts';
import { labelFindings, loadAudits } from './label-findings.ts';

const audits = await loadAudits();
const FACETS = { multipack: '\\d+x\\d+' };

/** Each product is "+name" to accept or "-name" to reject, after its group's letter if it has one. */
function setOf(products) {
  const cases = Object.entries(products).map(([query, written], serial) => {
    const candidates = written.map((text) => {
      const [, group, sign, name] = /^([A-Z])?([+-])(.*)/.exec(text);
      return { id: name, name, group, label: sign === '+' ? 'accept' : 'reject' };
    });
    const letters = new Set(candidates.flatMap(({ group }) => group ?? []));
    const groups = [...letters].map((letter) => ({ letter, name: letter }));
    return { kind: 'select', serial, query, standing: 'train', groups, candidates };
  });
  return { format: 1, nextSerial: cases.length, cases };
}

const refuses = ['A+single', 'B-6x1'];
const allows = ['A+single', 'B+6x1', 'C-other'];
const kinds = (set, facets = FACETS) =>
  labelFindings(set, facets, audits).suspicions.map(({ kind, cases }) => [kind, ...cases]);

test('a case that goes against a clear majority is doubted, with the right count', () => {
  const set = setOf({
    milk: refuses,
    cola: refuses,
    tea: refuses,
    water: refuses,
    eggs: allows,
    noodle: allows,
  });
  expect(doubtAbout(set, FACETS, ['milk', 'noodle'])).toBe(
    '"noodle" accepts multipack products while 4 of the 5 other cases that have them in a group reject them.',
  );
  expect(doubtAbout(set, FACETS, ['milk'])).toBeUndefined();
});

test('a facet that simply depends on the case raises no finding', () => {
  expect(kinds(setOf({ milk: refuses, cola: refuses, tea: refuses, eggs: allows, noodle: allows }))).toEqual(
    [],
  );
});

test('imported labels that accept a whole case are doubted like a blanket answer', () => {
  expect(kinds(setOf({ milk: refuses, noodle: ['A+single', 'B+6x1'] }))).toEqual([['blanket', 'noodle']]);
});

test('a buried facet is a finding only where its products are accepted', () => {
  const set = setOf({ milk: refuses, cola: ['A+single', 'A+4x1'], tea: ['A+single', 'B-cup', 'B-cup 6x1'] });
  expect(kinds(set)).toEqual([['buried', 'cola']]);
});

test('twins differ in spelling or order; another size, letter or facet is another product', () => {
  const twins = (a, b) =>
    kinds(setOf({ süt: [`+${a}`, `-${b}`] })).filter(([kind]) => kind === 'twins').length;
  expect(twins('Sırma Süt 1,5 Lt.', 'SUT SIRMA 1.5L')).toBe(1);
  expect(twins('Süt 1 L', 'Süt 2 L')).toBe(0);
  expect(twins('Süt 1 kg', 'Süt 1 g')).toBe(0);
  expect(twins('Vitamin C', 'Vitamin D')).toBe(0);
});

test('near-duplicate cases name their disputes and a holdout case that they give away', () => {
  const set = setOf({ 'maden suyu': ['+a', '-b'], 'Maden  Suyu!': ['+a', '+b'], süt: ['-a'] });
  set.cases[1].standing = 'holdout';
  const [{ text, products }, ...rest] = labelFindings(set, FACETS, audits).suspicions;
  expect(text).toMatch(/give away the held-out "Maden {2}Suyu!".*opposite labels to 1 shared product/);
  expect([products.map(({ id }) => id), rest]).toEqual([['b', 'b'], []]);
});

test('without facets, it proposes packs and the words that go with rejection, but no brand', () => {
  const shelf = (query) => [
    query,
    [
      `+Acme ${query}`,
      `+${query} 1`,
      `+${query} 2`,
      `-Acme light ${query}`,
      `-LIGHT ${query}`,
      `+${query} 6x1`,
    ],
  ];
  const set = setOf(Object.fromEntries(['milk', 'cola', 'jam', 'mayo'].map(shelf)));
  const facets = Object.fromEntries(
    labelFindings(set, {}, audits).facets.map(({ name, pattern }) => [name, pattern]),
  );
  expect(Object.keys(facets)).toEqual(['multipack', 'light']);
});

const voter = ({ cases }, ...repeats) => ({
  name: 'v',
  votes: new Map(
    cases.map((found) => [
      found.query,
      votesOf(
        found,
        repeats.map((accept) => (accept ? { kind: 'select', accept } : { kind: 'unusable' })),
      ),
    ]),
  ),
});

test('a label is contradicted only by every usable repeat, and a whole group is one finding', () => {
  const set = setOf({ milk: ['A-a', 'A-b', 'B+c', 'B+d', 'B+e'] });
  const found = contradictedFindings(
    set.cases,
    [voter(set, [0, 1, 2], [0, 1, 2, 3]), voter(set, [0, 1, 2], null)],
    audits,
  );
  expect(found.map(({ products }) => products.map(({ id }) => id))).toEqual([['a', 'b'], ['e']]);
  expect(found[1].text).toBe(
    '"milk" accepts "e", but every variant and repeat rejected it (2 variants, 3 repeats).',
  );
  expect(contradictedFindings(set.cases, [voter(set, null, null)], audits)).toEqual([]);
});

test('one variant that is always right in a case outweighs two that accept everything', () => {
  const set = setOf({
    milk: Array.from({ length: 200 }, (_, index) => `${index <= 100 ? '+' : '-'}${index}`),
  });
  const upTo = (last) => Array.from({ length: last }, (_, index) => index);
  const found = contradictedFindings(
    set.cases,
    [voter(set, upTo(100)), voter(set, upTo(200)), voter(set, upTo(200))],
    audits,
  );
  expect(found.map(({ products }) => products[0].id)).toEqual(['100']);
});

test('votes follow their products when the pool has changed', () => {
  const [found] = setOf({ milk: ['+new', '+b', '+a'] }).cases;
  expect([...votesOf(found, [{ kind: 'select', accept: [0] }], ['a', 'b']).shares]).toEqual([
    Number.NaN,
    0,
    1,
  ]);
});
