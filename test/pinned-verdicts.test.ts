import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as library from '../src/index.ts';
import { ROUTES, seededVerdicts } from './seeded-comparisons.ts';

// A change to one of these lines is a change to the rule: raise RULE, and give the step in the changelog.
const pinned = JSON.parse(readFileSync(new URL('pinned-verdicts.json', import.meta.url), 'utf8'));

test.for(Object.keys(ROUTES))('seeded comparisons of %s keep their verdicts', async (route) => {
  expect(await seededVerdicts(library, route)).toEqual(pinned[route]);
});
