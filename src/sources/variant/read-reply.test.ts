import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readReply } from './read-reply.ts';

const shown = {
  kind: 'select',
  input: {
    query: 'q',
    policy: null,
    candidates: ['w', 'x', 'y', 'z'].map((id, index) => ({ n: index + 1, id, name: id })),
  },
  positions: [3, 2, 1, 0],
};
const read = (text, parser) => readReply({ status: 'complete', text }, shown, parser);

const WRAPPINGS = [
  (json) => json,
  (json) => `\`\`\`json\n${json}\n\`\`\``,
  (json) => `<think>Maybe {"accept": [4]}?</think>\n${json}`,
  (json) => `The format is {"accept": [1, 4]}, so my answer is ${json}. Thanks!`,
];

test('the list is found however it is wrapped', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: 1, max: 4 })),
      fc.constantFrom(...WRAPPINGS),
      fc.nat(2),
      async (list, wrap, indent) => {
        const accept = [0, 1, 2, 3].filter((position) => list.includes(4 - position));
        expect(await read(wrap(JSON.stringify({ accept: list }, null, indent)))).toEqual({
          kind: 'select',
          accept,
        });
      },
    ),
  );
});

test.each([
  '',
  'None of them.',
  '{"accept": [0]}',
  '{"accept": [1.5]}',
  '{"accept": [true]}',
  '{"accept": [[1]]}',
  '{"accept": "1, 2"}',
  '{"reject": [1]}',
  'Like {"accept": [1]}, so: {"accept": [2, 3',
  '<think>{"accept": [1]}',
])('%j is invalid, never an empty selection', async (text) => {
  expect(await read(text)).toMatchObject({ kind: 'unusable', reason: 'invalid' });
});

test('no text makes the reader throw', async () => {
  const piece = fc.constantFrom(
    '{',
    '}',
    '[',
    ']',
    '"accept"',
    ':',
    ',',
    '1',
    '9',
    '```',
    '</think>',
    'null',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece), async (pieces) => {
      expect(['select', 'unusable']).toContain((await read(pieces.join(''))).kind);
    }),
  );
});

test("a parser's ids are checked, and what it throws makes the reply invalid", async () => {
  expect(await read('x', (text) => [text])).toEqual({ kind: 'select', accept: [2] });
  expect((await read('v', (text) => [text])).detail).toContain('names "v"');
  expect((await read('{', JSON.parse)).detail).toContain('the parser threw');
});
