// Files as other programs and people really write them.
import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test, vi } from 'vitest';
import { audit, exportTable, group, importTable, run } from '../src/index.ts';
import { LIMITS } from '../src/limits.ts';
import { formatWorkbook } from '../src/tables/write-workbook.ts';

import { makeProject, makeSet } from './project.ts';

/** Imports the first of these files, and gives the set's cases. */
async function imported(files, options = {}) {
  const { dir, read } = makeProject(files);
  await importTable({ dir, file: Object.keys(files)[0], ...options });
  return JSON.parse(read('golden.json')).cases;
}
const itemsOf = async (...given) => (await imported(...given)).flatMap(({ candidates }) => candidates);
const named = (items) => items.map(({ name, label }) => `${name}: ${label}`);

test("a row's own id is never taken for the product's", async () => {
  const files = (column) => ({
    'in.csv': `id,query_id,${column},label\n1,tv,3,1\n2,tv,1,0\n3,tv,2,0`,
    'shop.csv': 'id,name\n1,Cable\n2,Stand\n3,Screen',
  });
  const right = ['Screen: accept', 'Cable: reject', 'Stand: reject'];
  expect(named(await itemsOf(files('product_id'), { catalog: 'shop.csv' }))).toEqual(right);
  await expect(imported(files('sku'), { catalog: 'shop.csv' })).rejects.toThrow(
    '"id" counts the rows, so the product\'s id may be "sku"',
  );
  const bySku = { ...files('sku'), 'shop.csv': 'id,sku,name\n1,2,Stand\n2,3,Screen\n3,1,Cable' };
  expect(named(await itemsOf(bySku, { catalog: 'shop.csv', columns: { id: 'sku' } }))).toEqual(right);
  const twoIds = (rows) =>
    itemsOf(
      { 'in.csv': 'query,id,label\ntv,3,1', 'shop.csv': `id,product_id,name\n${rows}` },
      { catalog: 'shop.csv' },
    );
  expect(named(await twoIds('1,3,Screen\n2,4,Cable'))).toEqual(['Screen: accept']);
  await expect(twoIds('1,3,Screen\n3,4,Cable')).rejects.toThrow('fit "id" and "product_id" alike');
  expect(await imported({ 'in.csv': 'id,input,product_id,expected\n1,Hi,77,greeting' })).toMatchObject([
    { id: '1', fields: { product_id: '77' } },
  ]);
});

test('an option names the words that accept', async () => {
  const files = { 'in.csv': 'query,id,name,label\ntv,1,a,Exact\ntv,2,b,partial\ntv,3,c,Irrelevant\ntv,4,d,' };
  await expect(imported(files)).rejects.toThrow('count as an accept with --accept');
  await expect(imported(files, { accept: ['Exact', 'Partal'] })).rejects.toThrow('--accept names "Partal"');
  expect(named(await itemsOf(files, { accept: ['exact', 'Partial'] }))).toEqual([
    'a: accept',
    'b: accept',
    'c: reject',
    'd: undefined',
  ]);
});

test('a stray quote never joins rows, and a cell of several lines stays whole', async () => {
  const csv = 'query,id,name,label\ntv,1,"Smart TV,accept\ntv,2,Cable,reject\ntv,3,Screen 32",reject\n';
  expect(named(await itemsOf({ 'in.tsv': csv.replaceAll(',', '\t') }))).toEqual([
    '"Smart TV: accept',
    'Cable: reject',
    'Screen 32": reject',
  ]);
  await expect(imported({ 'in.csv': csv })).rejects.toThrow(/in.csv:2: a quote here joins lines/);
  expect(await imported({ 'in.csv': 'input,expected\n"Hello, team\nthanks",greeting' })).toMatchObject([
    { query: 'Hello, team\nthanks' },
  ]);
});

test('Excel cells are read as they are shown', async () => {
  const parts = unzipSync(
    formatWorkbook(
      ['query', 'id', 'price', 'share', 'opens', 'day', 'code'],
      [['tv', 6100, 1249.5, 0.15, 9.5 / 24, 46023, 8690504012345]],
    ),
  );
  const styles = { B2: 164, C2: 165, D2: 9, E2: 20, F2: 14, G2: 11 };
  const formats =
    '<numFmts><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="#,##0 &quot;TL&quot;"/></numFmts>';
  const edit = (name, change) =>
    Object.assign(parts, { [name]: strToU8(change(Buffer.from(parts[name]).toString())) });
  edit('xl/styles.xml', (xml) =>
    xml.replace('<fonts', `${formats}$&`).replace(
      '</cellXfs>',
      `${Object.values(styles)
        .map((id) => `<xf numFmtId="${id}"/>`)
        .join('')}$&`,
    ),
  );
  edit('xl/worksheets/sheet1.xml', (xml) =>
    xml.replace(/r="([B-G]2)"/g, (all, cell) => `${all} s="${2 + Object.keys(styles).indexOf(cell)}"`),
  );
  expect(await itemsOf({ 'in.xlsx': zipSync(parts) })).toEqual([
    {
      id: '06100',
      price: 1249.5,
      fields: { share: '15%', opens: '09:30', day: '2026-01-01', code: 8690504012345 },
    },
  ]);
});

test('numbers in JSON Lines stay as they are written', async () => {
  const line =
    '{"query":"tv","id":90071992547409931,"price":3.10,"size":3.10,"stock":4,"maker":{"id":90071992547409931}}';
  expect(await itemsOf({ 'in.jsonl': line })).toEqual([
    {
      id: '90071992547409931',
      price: 3.1,
      fields: { size: '3.10', stock: 4, maker: { id: '90071992547409931' } },
    },
  ]);
});

test('a label column under another name is pointed out, and nothing is imported without it', async () => {
  const graded = { 'in.csv': 'query,id,name,final_rating\ntv,1,a,3\ntv,2,b,0' };
  await expect(imported(graded, { acceptFrom: 2 })).rejects.toThrow('--column label=final_rating');
  expect((await makeProject(graded).run('import', 'in.csv')).stdout).toContain(
    'import again with --column label=final_rating',
  );
  const moods = { 'in.csv': 'id,text,mood\n1,Great,good\n2,Awful,bad' };
  await expect(imported(moods)).rejects.toThrow('--column expected=mood');
  expect(await imported(moods, { columns: { expected: 'mood' } })).toMatchObject([
    { checks: [{ value: 'good' }] },
    { checks: [{ value: 'bad' }] },
  ]);
});

test.each(['tv,p0-1,1', 'term 0,77,1'])(
  'decisions such as %s, which match nothing in the set, are an error',
  async (row) => {
    const { dir } = makeProject({
      'golden.json': makeSet(2),
      'old.csv': `query,id,decision\n${row}`,
      'mihenk.yaml': { variants: { old: { decisions: 'old.csv', missing: 'reject' } } },
    });
    await expect(run({ dir, variant: 'old' })).rejects.toThrow(
      /old.csv: none of its decisions .* such as "term 0 \/ p0-1"/,
    );
  },
);

test('a set that no command could open is never written', async () => {
  const { dir, read } = makeProject({
    'golden.json': makeSet(1),
    'in.csv': `query,id,a,b,c\n${Array.from({ length: 100 }, (_, id) => `tv,${id},x,y,z`).join('\n')}`,
  });
  const before = read('golden.json');
  const limit = vi.spyOn(LIMITS, 'fileBytes', 'get').mockReturnValue(3000);
  await expect(importTable({ dir, file: 'in.csv' }))
    .rejects.toThrow('so it was left as it is')
    .finally(() => limit.mockRestore());
  expect(read('golden.json')).toBe(before);
});

test('every line of exported qrels has four words, and spaces come back', async () => {
  const { dir, read } = makeProject({ 'golden.json': makeSet(1, { candidates: 2, good: 1 }) });
  await exportTable({ dir, file: 'out.qrels' });
  expect(read('out.qrels')).toBe('term%200 00 p0-1 1\nterm%200 00 p0-2 0\n');
  expect(
    (await imported({ 'in.qrels': `${read('out.qrels')}a%20b 0 x 1` })).map(({ query }) => query),
  ).toEqual(['term 0', 'a%20b']);
});

test('the audit of imported labels speaks of no answer that nobody gave', async () => {
  const rows = ['tea', 'rice', 'salt', 'soda'].flatMap((query) => [
    `${query},1,Plain ${query},plain,1`,
    `${query},2,${query} 6x1,packs,${Number(query === 'tea')}`,
  ]);
  const { dir } = makeProject({
    'in.csv': ['query,id,name,group,label', ...rows].join('\n'),
    'mihenk.yaml': { facets: { multipack: '6x' } },
  });
  await importTable({ dir, file: 'in.csv' });
  await group({ dir });
  expect((await audit({ dir })).findings.map(({ text }) => text)).toEqual([
    '"tea" accepts multipack products, like all of its other products, while all 3 other cases that have them in a group reject them.',
  ]);
});
