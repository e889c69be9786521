import { expect, test } from 'vitest';
import { broken, fixed, like, paired, plan } from '../../test/trials.ts';
import { judgeHoldout } from './holdout.ts';

test.each([
  ['eight better cases, p = 1/256', 'confirmed', fixed(8)],
  ['seven better cases, p = 1/128', 'inconclusive', fixed(7)],
  ['no change', 'inconclusive', []],
  ['any harm, whatever the gain', 'contradicted', [...fixed(12), ...broken(1)]],
])('%s: %s', (_, word, cases) => {
  expect(judgeHoldout(paired([...cases, ...like(9)], 3), plan())).toBe(word);
});
