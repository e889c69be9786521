import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeProject } from '../../test/project.ts';
import { readJudgments } from '../search/judgments.ts';
import { ID, QUERY } from './columns.ts';
import { readTable } from './read-table.ts';
import { writeTable } from './write-table.ts';

const columns = { query: QUERY, id: ID };
const saved = (name, content) => join(makeProject({ [name]: content }).dir, name);
const read = async (name, content) =>
  (await readTable(saved(name, content), { columns })).rows.map(({ line, cells }) => [line, ...cells]);

test.each(['csv', 'tsv', 'xlsx', 'jsonl'])('any text survives %s', async (extension) => {
  const path = join(makeProject().dir, `table.${extension}`);
  const piece = fc.constantFrom(
    ...`'"=+-@,;#<&0 1\t\n\r\u2060\u001b\u0085\ufeffİ`,
    '_x0041_',
    'E+5',
    '&amp;',
  );
  const text = fc.oneof(fc.string({ unit: piece }), fc.string({ unit: 'binary' }));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(text, text), { minLength: 20, maxLength: 40 }), async (pairs) => {
      const rows = pairs.map((pair) => [...pair, 'x']);
      await writeTable(path, ['query', 'id', 'end'], rows);
      expect((await readTable(path, { columns })).rows.map(({ cells }) => cells)).toEqual(rows);
    }),
    { numRuns: 25 },
  );
});

test('CSV is written so that a spreadsheet runs and rounds nothing', async () => {
  const { dir, read } = makeProject();
  const row = ['=1+1', '00123', '8690504000123', '3-4', 'Sırma Şişe', 'a;=b', -2, 1.249];
  await writeTable(join(dir, 'out.csv'), [...'abcdefgh'], [row]);
  expect(read('out.csv')).toBe(
    `\ufeffa,b,c,d,e,f,g,h\r\n'=1+1,'00123,'8690504000123,'3-4,Sırma Şişe,"a;=b",-2,1.2490\r\n`,
  );
});

test('line numbers count titles, empty rows and breaks inside cells', async () => {
  const text = '\ufeff"My export\r\n\r\nSearch Term;DocID\r\n"a\r\nb";1\r\n;\r\nSearch Term;DocID\r\nc;2';
  expect(await read('t.csv', text)).toEqual([
    [4, 'a\nb', '1'],
    [8, 'c', '2'],
  ]);
});

test('a JSON array reads like JSON Lines', async () => {
  expect(await read('t.json', '[\n {"query": "a \\"}",\n  "id": 1},\n {"id": 2, "query": "b"}\n]')).toEqual([
    [2, 'a "}', '1'],
    [4, 'b', '2'],
  ]);
});

test('a workbook that unpacks to too much is refused unread', async () => {
  const path = join(makeProject().dir, 't.xlsx');
  await writeTable(path, ['query', 'id'], [['a', '1']]);
  const zip = readFileSync(path);
  zip.writeUInt32LE(2 ** 30, zip.lastIndexOf('PK\x01\x02') + 24);
  await expect(read('t.xlsx', zip)).rejects.toThrow(/over the limit of 256 MB/);
});

test('TSV may leave quotes unescaped', async () => {
  expect(await read('t.tsv', 'query\tid\n"Mini" kek\t1\n')).toEqual([[2, '"Mini" kek', '1']]);
});

test.each([
  ['t.csv', 'query,id\na,1\n"b,2\nc,3\n', /t.csv:3: a quoted cell is not closed/],
  ['t.csv', 'query,id\na,b,1\n', /t.csv:2: this row has 3 cells/],
  ['t.csv', 'Title\nquery,thing\na,1\n', /t.csv:2: .*column "id". It has "query" and "thing"/],
  ['t.csv', 'query,id,ID\n', /"id" and "ID" could each be/],
  ['t.csv', '\n\n', /is empty/],
  ['t.jsonl', '{"query":"a","id":1}\n[1]', /t.jsonl:2: each line/],
  ['t.xlsx', 'query,id', /not a readable xlsx/],
  ['t.qrels', '1 0 a 1\n1 0 b\n', /t.qrels:2: a qrels line/],
])('%s with %j is refused', async (name, content, message) => {
  await expect(read(name, content)).rejects.toThrow(message);
});

test('decisions come from qrels under any name, and -1 is not judged', async () => {
  const path = saved('run.txt', '# note\nq1 0 a#1 2\nQ1\tQ0\tb\t1\nq1 0 c -1\n');
  expect(await readJudgments(path, { acceptFrom: 2 })).toEqual([
    { query: 'q1', id: 'a#1', label: 'accept', line: 2 },
    { query: 'q1', id: 'b', label: 'reject', line: 3 },
    { query: 'q1', id: 'c', line: 4 },
  ]);
  await expect(readJudgments(path)).rejects.toThrow(/run.txt:2: .*`acceptFrom`/);
});

test('a prediction column wins over the labels beside it', async () => {
  const path = saved('run.csv', 'query,id,label,prediction\nMILK,1,yes,no\n');
  expect(await readJudgments(path, { queries: ['milk'] })).toEqual([
    { query: 'milk', id: '1', label: 'reject', line: 2 },
  ]);
});
