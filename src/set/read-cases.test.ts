import { expect, test } from 'vitest';
import { readCases } from './read-cases.ts';

test('reads text as the set that an import would make, with its warnings', async () => {
  const text = 'input,gold\nI was billed twice,billing\nHello,\n';
  const { set, warnings } = await readCases('cases.csv', { text, columns: { expected: 'gold' } });
  expect(set.nextSerial).toBe(2);
  expect(set.cases).toMatchObject([
    {
      kind: 'answer',
      serial: 0,
      query: 'I was billed twice',
      checks: [{ type: 'equals', value: 'billing' }],
    },
    { kind: 'answer', serial: 1, query: 'Hello', checks: [] },
  ]);
  expect(warnings).toEqual([expect.stringContaining('1 row has no check')]);
});
