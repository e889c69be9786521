import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scoreAll } from './summary.ts';

const caseOf = (candidates) => ({ kind: 'select', serial: 0, query: 'q', standing: 'train', candidates });
const select = (...accept) => ({ kind: 'select', accept });
const broken = { kind: 'unusable', reason: 'invalid', detail: '' };

test('overpayment and picks, by hand', () => {
  const found = caseOf([
    { id: 'free', price: 0, label: 'accept' },
    { id: 'unlabelled', price: 1 },
    { id: 'cheap but wrong', price: 2, label: 'reject' },
    { id: 'best', price: 5, label: 'accept' },
    { id: 'dear', price: 8, label: 'accept' },
  ]);
  const score = (decision) => scoreAll([{ case: found, decisions: [decision] }]);
  const basket = (overpaidCases, overpaidAmount, wrongPicks, emptyCases) => ({
    overpaidCases,
    overpaidAmount,
    wrongPicks,
    emptyCases,
  });
  expect(score(select(0, 1, 3, 4))).toMatchObject({
    ...basket(0, 0, 0, 0),
    casesPassed: 1,
    kappa: 1,
    unlabelled: 1,
  });
  expect(score(select(0, 4))).toMatchObject({ ...basket(1, 3, 0, 0), misses: 1, kappa: 0.5 });
  expect(score(select(2, 3))).toMatchObject({ ...basket(0, 0, 1, 0), falseAccepts: 1, misses: 2 });
  expect(score(select(0, 1))).toMatchObject(basket(0, 0, 0, 1));
});

const rows = fc.array(
  fc.record({
    label: fc.constantFrom('accept', 'reject', undefined),
    price: fc.option(fc.integer({ min: -1, max: 9 }), { nil: undefined }),
    accepted: fc.boolean(),
  }),
  { minLength: 1 },
);
const decide = (candidates) =>
  select(...candidates.flatMap(({ accepted }, index) => (accepted ? [index] : [])));
const scored = (candidates, decision = decide(candidates)) =>
  scoreAll([{ case: caseOf(candidates), decisions: [decision] }]);

test('errors are counted as defined, in any order of candidates', () => {
  fc.assert(
    fc.property(rows, (candidates) => {
      const scores = scored(candidates);
      expect(scores.falseAccepts).toBe(candidates.filter((c) => c.accepted && c.label === 'reject').length);
      expect(scores.misses).toBe(candidates.filter((c) => !c.accepted && c.label === 'accept').length);
      expect(scored(candidates.toReversed())).toEqual(scores);
    }),
  );
});

test('a broken reply never improves a number', () => {
  fc.assert(
    fc.property(rows, (candidates) => {
      const [usable, unusable] = [scored(candidates), scored(candidates, broken)];
      for (const key of [
        'falseAccepts',
        'misses',
        'overpaidCases',
        'overpaidAmount',
        'wrongPicks',
        'emptyCases',
      ]) {
        expect(unusable[key] ?? 0, key).toBeGreaterThanOrEqual(usable[key] ?? 0);
      }
      expect(unusable.casesPassed).toBeLessThanOrEqual(usable.casesPassed);
    }),
  );
});
