import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeSets } from './sets.ts';

const label = fc.constantFrom('accept', 'reject', undefined);
/** For each of six queries: nothing, or the labels of its three products. */
const branch = fc.array(fc.option(fc.array(label, { minLength: 3, maxLength: 3 })), {
  minLength: 6,
  maxLength: 6,
});

function setOf(labelsByQuery) {
  const cases = labelsByQuery
    .flatMap((labels, n) =>
      labels ? { query: `q${n}`, candidates: labels.map((label, id) => ({ id: String(id), label })) } : [],
    )
    .map((own, serial) => ({ kind: 'select', serial, standing: 'train', ...own }));
  return { format: 1, nextSerial: cases.length, cases };
}

test('a merge loses no label and no seed, lists every disagreement, and leaves serials unique', async () => {
  await fc.assert(
    fc.asyncProperty(branch, branch, async (ours, theirs) => {
      const sets = { base: setOf([]), ours: setOf(ours), theirs: setOf(theirs) };
      const { set, disagreements } = await mergeSets(sets, 'ours');
      const serials = set.cases.map(({ serial }) => serial);
      expect(new Set(serials).size).toBe(serials.length);
      expect(Math.max(-1, ...serials)).toBeLessThan(set.nextSerial);
      let opposed = 0;
      for (const { query, candidates, seed, serial } of set.cases) {
        const [a, b] = [ours, theirs].map((side) => side[query[1]] ?? []);
        expect(candidates.map(({ label }) => label)).toEqual([0, 1, 2].map((at) => a[at] ?? b[at]));
        expect(seed ?? serial).toBe(
          [...sets.ours.cases, ...sets.theirs.cases].find((each) => each.query === query).serial,
        );
        opposed += a.filter((own, at) => own && b[at] && own !== b[at]).length;
      }
      expect([set.cases.length, disagreements.length]).toEqual([
        ours.filter((own, n) => own ?? theirs[n]).length,
        opposed,
      ]);
    }),
  );
});
