import { expect, test } from 'vitest';
import { matchEach } from './pattern.ts';

test.each([
  ['(a+)+$', 40],
  ['a*a*a*a*a*a*a*a*c', 200],
])('/%s/ is stopped at the time limit', (pattern, length) => {
  expect(matchEach(pattern, ['aac', 'a', 'b'])).toContain(true);
  expect(() => matchEach(pattern, [`${'a'.repeat(length)}b`])).toThrow('ran past the limit');
});
