import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { groceryFiles } from '../scripts/examples/grocery.ts';
import { supportFiles } from '../scripts/examples/support.ts';
import { parseSettings } from '../src/project/parse-settings.ts';
import { facetGroups, isBuried, matchFacets } from '../src/search/facets.ts';
import { parseGolden } from '../src/set/file.ts';

const read = (name) => readFileSync(new URL(`../examples/${name}`, import.meta.url), 'utf8');

test.each([
  ['grocery', groceryFiles],
  ['support', supportFiles],
])('scripts/examples/write.ts reproduces the %s example', (example, files) => {
  for (const [name, text] of Object.entries(files())) {
    expect(read(`${example}/${name}`) === text, `${name} is out of date`).toBe(true);
  }
});

const { cases } = parseGolden(read('grocery/golden.json'), 'golden.json');

test('the grocery set has 60 train, 22 holdout and 2 undecided terms of about 54 priced products', () => {
  const decided = cases.filter(({ skipped }) => !skipped);
  const holdout = decided.filter(({ standing }) => standing === 'holdout').map(({ query }) => query);
  expect([cases.length, decided.length, holdout.length]).toEqual([84, 82, 22]);
  expect(holdout).toContain('maden suyu');
  const products = decided.flatMap(({ candidates }) => candidates);
  expect(Math.abs(products.length / 82 - 54)).toBeLessThan(1);
  expect(products.every(({ price }) => price > 0)).toBe(true);
});

test('multipacks were asked in 8 cases, and accepted only by the blanket answer for "noodle"', () => {
  const facetsOf = matchFacets(parseSettings(read('grocery/mihenk.yaml'), 'mihenk.yaml').facets, cases);
  const asked = cases.flatMap((found) =>
    facetGroups(found, 'multipack', facetsOf).map(({ decision }) => ({ query: found.query, ...decision })),
  );
  expect(asked).toHaveLength(8);
  expect(asked.filter(({ label }) => label === 'accept')).toMatchObject([{ query: 'noodle', blanket: true }]);
  expect(cases.filter((found) => isBuried(found, 'multipack', facetsOf)).length).toBeGreaterThan(10);
});
