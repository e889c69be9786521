import { expect, test } from 'vitest';
import { resolveHeaders } from './headers.ts';

test('variables are filled in once', () => {
  const headers = { Authorization: 'Bearer $A', 'X-Both': `\${B}_$$A-$5` };
  expect(resolveHeaders(headers, { A: 'a$B\n', B: 'b' })).toEqual({
    authorization: 'Bearer a$B',
    'x-both': 'b_$A-$5',
  });
});

test('a missing variable is named, even one that every object has', () => {
  expect(() => resolveHeaders({ a: '$TOKEN' }, { TOKEN: '' })).toThrow('needs TOKEN');
  expect(() => resolveHeaders({ a: '$constructor' }, {})).toThrow('needs constructor');
});

test('neither a name nor a value can start another header, and the value is not shown', () => {
  expect(() => resolveHeaders({ 'a: b\r\nc': 'd' }, {})).toThrow("cannot be a header's name");
  expect(() => resolveHeaders({ a: '$A' }, { A: 'hush\r\nHost: x' })).toThrow(/^(?!.*hush).*line break/s);
});
