import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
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

test('a line damaged in any other way is an error, not a forgotten entry', () => {
  const path = join(makeProject({ 'ledger.jsonl': `=======\n${burn(1, 'a')},\n` }).dir, 'ledger.jsonl');
  expect(() => readLedger(path, 'look')).toThrow('ledger.jsonl:2: this line is not one JSON entry');
});

test('an entry made with the clock ahead does not stay the latest', () => {
  const path = join(makeProject().dir, 'ledger.jsonl');
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  for (const [hour, query] of [
    [15, 'ahead'],
    [12, 'next'],
    [13, 'last'],
  ]) {
    vi.setSystemTime(Date.UTC(2027, 0, 1, hour));
    appendLedger(path, { type: 'burn', query });
  }
  vi.setSystemTime(Date.UTC(2027, 0, 2));
  expect(readLedger(path, 'burn').map(({ query, at }) => `${query} ${at.slice(11, 13)}`)).toEqual([
    'ahead 15',
    'next 12',
    'last 13',
  ]);
});
