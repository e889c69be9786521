import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planSplit } from './split.ts';

const caseOf = (query, more = {}) => ({ kind: 'answer', query, standing: 'train', checks: [{}], ...more });
const terms = (size) => Array.from({ length: size }, (_, index) => caseOf(`term ${index}`));
const held = (cases, rules) =>
  planSplit(cases, { seed: 0, exposure: () => undefined, ...rules })
    .flatMap(({ testCase, standing }) => (standing === 'holdout' ? testCase.query : []))
    .sort();

test("the draw has the size asked for, whatever the cases' order, and spares exposed cases", () => {
  const exposure = ({ query }) => (query.endsWith('7') ? 'run' : undefined);
  fc.assert(
    fc.property(
      fc.shuffledSubarray(terms(40), { minLength: 40 }),
      fc.nat(30),
      fc.nat(),
      (cases, size, seed) => {
        const drawn = held(cases, { size, seed, exposure });
        expect(drawn).toHaveLength(size);
        expect(drawn).toEqual(held(terms(40), { size, seed, exposure }));
        expect(drawn.filter((query) => query.endsWith('7'))).toEqual([]);
      },
    ),
  );
  expect(held(terms(40), { size: 10, seed: 1 })).not.toEqual(held(terms(40), { size: 10, seed: 2 }));
});

test('near-duplicates are drawn together', () => {
  const cases = [caseOf('egg'), caseOf('eggs'), ...terms(4)];
  const counts = Array.from({ length: 30 }, (_, seed) =>
    held(cases, { size: 3, seed }).filter((query) => query.startsWith('egg')),
  ).map(({ length }) => length);
  expect(new Set(counts)).toEqual(new Set([0, 2]));
});

test('a new case follows its near-duplicate, and a side once given stays', () => {
  const cases = [
    caseOf('egg', { standing: 'holdout', split: true }),
    caseOf('lemon', { split: true }),
    caseOf('apple', { standing: 'seen' }),
    ...['eggs', 'lemons', 'apples', 'tea'].map((query) => caseOf(query)),
  ];
  expect(held(cases, { size: 6 })).toEqual(['eggs', 'tea']);
  expect(held(cases, { size: 2 })).toEqual(['eggs']);
});
