import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject } from '../../../test/project.ts';
import { appendLedger } from '../../project/ledger.ts';
import { exportTable } from '../export/export-table.ts';
import { importTable } from './import-table.ts';

function project(files = {}) {
  const { dir, write, read } = makeProject(files);
  const add = (text, options = {}) => {
    write(options.file ?? 'in.csv', text);
    return importTable({ dir, file: 'in.csv', ...options });
  };
  return { dir, add, read, write, cases: () => JSON.parse(read('golden.json')).cases };
}

async function imported(text, options = {}) {
  const { add, cases } = project();
  await add(text, options);
  return cases();
}

describe('candidates', () => {
  test('a byte-order mark, a title, empty rows and other headers change nothing', async () => {
    const clean = await imported('query,id,name,label\nsüt,1,Süt,accept\nsüt,2,Kek,reject\n');
    expect(clean[0].candidates).toEqual([
      { id: '1', name: 'Süt', label: 'accept' },
      { id: '2', name: 'Kek', label: 'reject' },
    ]);
    const saved =
      '\ufeffEtiketler;;;\r\n\r\nQUERY;Product ID;Title;Relevant\r\nsüt;1; Süt ;DOĞRU\r\n;;;\r\nSÜT ;2;Kek;0';
    expect(await imported(saved)).toEqual(clean);
  });

  test('ids stay text, and Windows-1254 needs --encoding', async () => {
    const expected = [{ query: 'yoğurt', candidates: [{ id: '00123', price: 1249.9 }] }];
    expect(await imported('query;id;price\nyoğurt;00123;1.249,90')).toMatchObject(expected);
    const bytes = Buffer.from('query;id;price\nyo\xf0urt;00123;1.249,90', 'latin1');
    await expect(imported(bytes)).rejects.toThrow(/--encoding/);
    expect(await imported(bytes, { encoding: 'windows-1254' })).toMatchObject(expected);
  });

  test.each([
    ['query,id,label\na,1,yes\nb,1,no\nA,1,no', /"accept" on line 2 and "reject" on line 4/],
    ['query,id,price\na,1,5\na,2,1.249', /in.csv:3: .*--decimal/],
    ['query,id,label\na,1,0\na,2,3', /in.csv:3: .*grades \("0" and "3"\).*--accept-from/],
    ['query,id,label\na,1,maybe', /in.csv:2: "maybe" is not a label/],
    ['query,id,label\n,1,yes', /in.csv:2: this row has no query/],
    ['query,id\na,8.69E+12', /in.csv:2: a spreadsheet has rounded/],
    ['query,id,rating,relevance\na,1,5,1', /"rating" and "relevance" could each be the label/],
    ['query,article,label\na,1,yes', /no "id".*--column/],
    ['query,id,split\na,1,train\na,2,holdout', /"train" on line 2 and "holdout" on line 3/],
    ['query,id,name,pattern\na,1,Shirt,striped', /--kind/],
    ['query,id,expected\na,1,yes\na,2,no', /--column label=/],
    ['query,id\n', /no rows/],
  ])('%j is refused', async (text, message) => {
    await expect(imported(text)).rejects.toThrow(message);
  });

  test('columns that give the answer away never become fields', async () => {
    const rows = Array.from({ length: 24 }, (_, id) =>
      ['a', id, id % 2, id % 2 ? 'E' : 'I', 3, id % 3 ? 'train' : 'test', `brand ${id % 3}`, 4.5, 'x'].join(),
    );
    const { add, cases } = project();
    const { withheld } = await add(
      ['query,id,label,esci,humanGrade,part,BRAND,fields.rating,__proto__', ...rows].join('\n'),
    );
    expect(withheld).toEqual(['esci', 'humanGrade', 'part', '__proto__']);
    expect(cases()[0].candidates[0].fields).toEqual({ brand: 'brand 0', rating: '4.5' });
  });

  test('a catalogue gives names to qrels', async () => {
    const { add, cases } = project({ 'shop.csv': 'sku;title;price;brand\np1;Süt;12,5;Pınar\n' });
    const options = { file: 'in.txt', acceptFrom: 2, catalog: 'shop.csv' };
    await expect(add('q 0 x 2\n', options)).rejects.toThrow(/none of its ids/);
    expect(await add('q 0 p1 2\nq 0 p2 1\n', options)).toMatchObject({ notInCatalog: 1 });
    expect(cases()[0].candidates).toEqual([
      { id: 'p1', name: 'Süt', price: 12.5, fields: { brand: 'Pınar' }, label: 'accept' },
      { id: 'p2', label: 'reject' },
    ]);
  });

  test('groups get letters that never change', async () => {
    const { add, cases } = project();
    await add('query,id,group\na,1,plain\na,2,fruit\na,3,Plain');
    await add('query,id,group\na,4,drink\na,5,fruit');
    const [{ groups, candidates }] = cases();
    expect(groups.map(({ letter, name }) => `${letter} ${name}`)).toEqual(['A plain', 'B fruit', 'C drink']);
    expect(candidates.map(({ group }) => group).join('')).toBe('ABACB');
  });
});

describe('a second import', () => {
  test('adds, and replaces a label only when told to', async () => {
    const { add, cases, read } = project();
    await add('query,id,name,label\nmilk,1,Milk,yes\nmilk,2,Cake,\nmilk,3,Oat,no');
    const before = read('golden.json');
    const second = 'query,id,label\nMilk,1,no\nMilk,2,no\nMilk,3,\ntea,1,yes';
    await expect(add(second)).rejects.toThrow(/line 2: "Milk" for "milk" is accept in the set and reject in/);
    expect(read('golden.json')).toBe(before);
    expect(await add(second, { overwrite: true })).toMatchObject({
      replaced: 1,
      labelled: 1,
      added: { cases: 1, items: 1 },
    });
    expect(cases()[0].candidates.map(({ name, label }) => `${name} ${label}`)).toEqual([
      'Milk reject',
      'Cake reject',
      'Oat reject',
    ]);
  });

  test('puts no seen or run case in the holdout, and takes none out', async () => {
    const { dir, add, cases } = project();
    await add('query,id,split\nseen,1,seen\nrun,1,\nfresh,1,');
    appendLedger(join(dir, 'ledger.jsonl'), { type: 'ran', queries: ['RUN'] });
    const result = await add('query,id,split\nseen,1,holdout\nrun,1,holdout\nfresh,1,Holdout');
    expect(result.keptOutOfHoldout).toEqual(['seen', 'run']);
    const back = 'query,id,split\nfresh,2,train';
    await expect(add(back, { overwrite: true })).rejects.toThrow(/take "fresh" out of the holdout/);
    await add(back, { ignore: ['split'] });
    expect(cases().map(({ standing }) => standing)).toEqual(['seen', 'train', 'holdout']);
  });

  test('at the same moment keeps the first', async () => {
    const { add, cases } = project();
    await Promise.all(['a', 'b', 'c'].map((query) => add(`query,id\n${query},1`, { file: `${query}.csv` })));
    expect(
      cases()
        .map(({ query }) => query)
        .sort(),
    ).toEqual(['a', 'b', 'c']);
  });
});

describe('answer cases', () => {
  test('each check column gives a check, and the rest are fields', async () => {
    const head =
      'id,input,tone,Contains,contains 2,Does not contain,!pattern,json.order.status,function,rubric';
    expect(await imported(`${head}\nt1,Where is it?,calm,order,,sorry,\\d{16},late,ok.ts,Is polite`)).toEqual(
      [
        {
          kind: 'answer',
          serial: 0,
          id: 't1',
          query: 'Where is it?',
          standing: 'train',
          fields: { tone: 'calm' },
          checks: [
            { type: 'contains', label: 'accept', value: 'order' },
            { type: 'contains', label: 'reject', value: 'sorry' },
            { type: 'pattern', label: 'reject', value: '\\d{16}' },
            { type: 'field', label: 'accept', value: 'late', path: 'order.status' },
            { type: 'function', label: 'accept', value: 'ok.ts' },
            { type: 'rubric', label: 'accept', value: 'Is polite' },
          ],
        },
      ],
    );
  });

  test.each([
    'text,label\nRefund me,billing',
    'input,expected\nRefund me,billing',
    'id,text,label\n7,Refund me,billing',
  ])('%j is a classification', async (text) => {
    expect(await imported(text)).toMatchObject([
      { query: 'Refund me', checks: [{ type: 'equals', label: 'accept', value: 'billing' }] },
    ]);
  });

  test('cases that share a query are told apart, and found again', async () => {
    const { add, cases } = project();
    const lines = ['en', 'tr'].map((to) => JSON.stringify({ input: 'hi', to, contains: [to, 'x'] }));
    await add(lines.join('\n'), { file: 'in.jsonl' });
    const again = await add(lines.toReversed().join('\n'), { file: 'in.jsonl' });
    expect(again.added).toEqual({ cases: 0, items: 0 });
    expect(cases().map(({ id, fields, checks }) => [id, fields.to, checks.length])).toEqual([
      [undefined, 'en', 2],
      ['hi #2', 'tr', 2],
    ]);
  });

  test('a changed check needs --overwrite, and leaves other kinds alone', async () => {
    const { add, cases } = project();
    await add('input,expected,rubric\nhi,hello,Is short');
    await expect(add('input,expected\nhi,bye')).rejects.toThrow(/"equals: hello".*--overwrite/s);
    await add('input,expected\nhi,bye', { overwrite: true });
    expect(cases()[0].checks.map(({ value }) => value)).toEqual(['Is short', 'bye']);
  });

  test.each([
    ['input,pattern\na,x\nb,(', /in.csv:3: Invalid regular expression/],
    ['input,expected\na,x\na,y', /"equals: x" on line 2 and "equals: y" on line 3/],
    ['id,input,expected\n1,a,x\n1,b,x', /lines 2 and 3 have the id "1"/],
  ])('%j is refused', async (text, message) => {
    await expect(imported(text)).rejects.toThrow(message);
  });
});

describe('export', () => {
  const stamp = { by: 'ayse', at: '2027-01-01T00:00:00.000Z' };
  const select = {
    kind: 'select',
    serial: 0,
    query: 'maden suyu',
    standing: 'holdout',
    split: true,
    frozen: { at: stamp.at, source: 'shop.csv', context: { store: 3 } },
    groups: [{ letter: 'B', name: 'sade', decision: { ...stamp, label: 'accept', blanket: true } }],
    candidates: [
      {
        id: '00123',
        name: 'Sırma Şişe',
        price: 1.249,
        fields: { rating: '4', title: 'x', Size: 'L' },
        group: 'B',
        label: 'accept',
      },
      { id: '8690504000123', name: '=1+1', price: -1, group: 'B', label: 'reject', overruled: stamp },
      { id: 'a b%20', name: 'M&M\'s 10\'lu "Mini"\n2. Süt' },
    ],
    gone: [{ id: 'old', label: 'reject' }],
  };
  const answer = {
    kind: 'answer',
    serial: 1,
    id: '7',
    query: '+90 555',
    standing: 'train',
    fields: { price: '5', name: 'Ada' },
    checks: [
      { type: 'contains', label: 'accept', value: ' a ' },
      { type: 'contains', label: 'accept', value: 'b' },
      { type: 'field', label: 'reject', value: '-1', path: 'x.y' },
    ],
  };
  const empty = { kind: 'select', serial: 2, query: 'nothing', standing: 'train', candidates: [] };

  async function roundTrip(cases, file) {
    const from = project({ 'golden.json': { format: 1, nextSerial: 3, cases } });
    const to = project();
    await exportTable({ dir: from.dir, file });
    await importTable({ dir: to.dir, file: join(from.dir, file) });
    const again = await importTable({ dir: from.dir, file });
    expect(again).toMatchObject({ added: { cases: 0, items: 0 }, updated: 0, labelled: 0 });
    expect(from.cases()).toEqual(cases);
    return to.cases();
  }

  test.each(['csv', 'tsv', 'xlsx', 'jsonl'])('to %s and back loses nothing', async (extension) => {
    for (const cases of [[select, answer, empty], [select], [{ ...answer, serial: 0 }]]) {
      expect(await roundTrip(cases, `out.${extension}`)).toEqual(cases);
    }
  });

  test('to qrels and back keeps queries, ids and labels', async () => {
    const [{ query, candidates }] = await roundTrip([select, answer], 'out.qrels');
    expect(query).toBe('maden suyu');
    expect(candidates).toEqual(select.candidates.map(({ id, label }) => ({ id, label })));
  });

  test('never writes over the ledger', async () => {
    await expect(exportTable({ dir: project().dir, file: 'ledger.jsonl' })).rejects.toThrow(/own files/);
  });
});
