import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../../test/project.ts';
import { appendLedger, readLedger } from './ledger.ts';

const burn = (at, query) =>
  JSON.stringify({ format: 1, at: `2020-01-0${at}T00:00:00Z`, type: 'burn', query });

test('a union merge and a line cut by a crash lose nothing', () => {
  const lines = [burn(2, 'b'), burn(1, 'a'), burn(2, 'b'), '{"format":1,"at":"20'];
  const path = join(makeProject({ 'ledger.jsonl': lines.join('\r\n') }).dir, 'ledger.jsonl');
  appendLedger(path, { type: 'burn', query: 'c' });
  expect(readLedger(path, 'burn').map(({ query }) => query)).toEqual(['a', 'b', 'c']);
});
