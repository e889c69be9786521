import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { listen } from '../../../test/model-server.ts';
import { makeProject } from '../../../test/project.ts';
import { IncompleteError, InputError } from '../../errors.ts';
import { importTable } from '../../features/import/import-table.ts';
import { freeze } from './freeze.ts';

const KEY = 'shop-key-0123456789';
const products = (...ids) => ids.map((id) => ({ id, name: `product ${id}`, price: id }));

/** `answer` returns the reply's JSON, or a status and headers, or nothing to leave the request hanging. */
async function shop(answer, files = {}) {
  const requests = [];
  const address = await listen(async (request, response) => {
    const url = new URL(request.url, 'http://shop');
    const seen = {
      ...Object.fromEntries(url.searchParams),
      headers: request.headers,
      body: await text(request),
    };
    requests.push(seen);
    const reply = answer(seen);
    if (reply) response.writeHead(reply.status ?? 200, reply.headers).end(JSON.stringify(reply));
  });
  const project = makeProject({ '.env': `SHOP_KEY=${KEY}`, ...files });
  const run = (terms, { path = '/?q={{query}}', refresh = false, ...source } = {}) =>
    freeze({ dir: project.dir, terms, refresh, source: { url: address + path, ...source } });
  return { ...project, address, requests, run, cases: () => JSON.parse(project.read('golden.json')).cases };
}

test('a term stays text in an address, a JSON body and a form', async () => {
  const term = `a&b=c #"ç\\ {{limit}} $SHOP_KEY $& 100%`;
  const { run, requests } = await shop(() => []);
  await run([term]);
  await run([term], { refresh: true, path: '/', body: '{"q":"find {{query}}","from":"{{offset}}"}' });
  await run([term], { refresh: true, path: '/', body: 'q={{query}}' });
  expect(requests[0].q).toBe(term);
  expect(JSON.parse(requests[1].body)).toEqual({ q: `find ${term}`, from: 0 });
  expect([...new URLSearchParams(requests[2].body)]).toEqual([['q', term]]);
});

test('fields are mapped, and the set records the source without its key', async () => {
  const item = {
    sku: '007',
    title: 'Süt',
    offer: [{ amount: '1.249,90 TL' }],
    maker: { name: 'Pınar' },
    debug: KEY,
  };
  const { run, requests, cases, read, address } = await shop(() => ({ data: { products: [item, item] } }));
  await run(['süt', 'SÜT'], {
    path: '/find?q={{query}}&key=$SHOP_KEY&store={{store}}',
    headers: { Authorization: 'Bearer $SHOP_KEY' },
    fields: { price: 'offer[0].amount', brand: 'maker.name' },
    context: { store: 'Kadıköy' },
  });
  expect(requests).toMatchObject([
    { key: KEY, store: 'Kadıköy', headers: { authorization: `Bearer ${KEY}` } },
  ]);
  expect(cases()).toHaveLength(1);
  expect(cases()[0].frozen).toMatchObject({ source: `${address}/find`, context: { store: 'Kadıköy' } });
  expect(cases()[0].candidates).toEqual([
    { id: '007', name: 'Süt', price: 1249.9, fields: { brand: 'Pınar' } },
  ]);
  expect(read('golden.json')).not.toContain(KEY);
});

const from = (start) => products(1, 2, 3, 4, 5).slice(start, start + 2);
test.each([
  ['page', { path: '/?q={{query}}&p={{page}}' }, ({ p }) => (p > 3 ? { status: 404 } : from(2 * p - 2)), 4],
  ['offset', { path: '/?q={{query}}&p={{offset}}' }, ({ p }) => from(+p), 4],
  [
    'cursor',
    { path: '/?q={{query}}&p={{cursor}}', next: 'after' },
    ({ p }) => ({ items: from(+p), after: p < 4 ? +p + 2 : null }),
    3,
  ],
  ['link', { next: 'more' }, ({ p = 0 }) => ({ items: from(+p), more: p < 4 ? `/?p=${+p + 2}` : null }), 3],
  ['page that the server ignores', { path: '/?q={{query}}&p={{page}}' }, () => products(1, 2, 3, 4, 5), 2],
])('pages by %s', async (_name, source, answer, requestCount) => {
  const { run, cases, requests } = await shop(answer);
  await run(['a'], source);
  expect(
    cases()[0]
      .candidates.map(({ id }) => id)
      .join(''),
  ).toBe('12345');
  expect(requests).toHaveLength(requestCount);
});

test('paging stops at the limit, and never leaves the server', async () => {
  const { run, requests, cases } = await shop(({ p }) => ({
    items: from(+p || 0),
    more: 'http://127.0.0.1:1/',
  }));
  expect(await run(['a'], { path: '/?q={{query}}&p={{offset}}', limit: 3 })).toMatchObject({ cut: ['a'] });
  expect([requests.length, cases()[0].candidates.length]).toEqual([2, 3]);
  await expect(run(['b'], { next: 'more' })).rejects.toThrow(/not an address on the same server/);
});

test('a hang and a busy server are tried again', async () => {
  const replies = [undefined, { status: 429, headers: { 'retry-after': '0' } }, products(1)];
  const { run } = await shop(() => replies.shift());
  expect(await run(['a'], { timeout: 0.5 })).toMatchObject({ added: { cases: 1, candidates: 1 } });
});

test('a wrong key is one error at once, which does not repeat the key', async () => {
  const { run, requests } = await shop(() => ({ status: 401, error: `bad ${KEY}` }));
  const error = await run(['a', 'b', 'c'], { headers: { 'x-key': '$SHOP_KEY' }, concurrency: 1 }).catch(
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toBe(
    'Searching for "a": The search answered 401 Unauthorized. Check the key in the source\'s headers.',
  );
  expect(requests).toHaveLength(1);
});

test('a failed term is never frozen as empty, and is all that the next try asks for', async () => {
  let broken = true;
  const { run, cases, requests } = await shop(({ q }) =>
    q === 'b' && broken ? { error: 'index is loading' } : products(1),
  );
  await expect(run(['a', 'b', 'c'])).rejects.toThrow(IncompleteError);
  expect(cases().map(({ query }) => query)).toEqual(['a', 'c']);
  broken = false;
  expect(await run(['a', 'b', 'c'])).toMatchObject({ searched: 1, alreadyThere: 2 });
  expect(requests).toHaveLength(4);
});

test('a refresh keeps labels by id, also for a product that goes and comes back', async () => {
  let stock = [{ id: 1, name: 'product 1', price: 9 }, ...products(4)];
  const labels = 'query,id,name,price,label\na,1,product 1,1,yes\na,2,product 2,2,no\na,3,product 3,3,';
  const { dir, run, cases, requests } = await shop(() => stock, { 'labels.csv': labels });
  await importTable({ dir, file: 'labels.csv' });
  await run(['a']);
  expect(requests).toHaveLength(0);

  const { refreshed } = await run(undefined, { refresh: true });
  expect(refreshed).toMatchObject([{ new: ['product 4'], gone: ['product 2', 'product 3'], repriced: 1 }]);
  expect(cases()[0]).toMatchObject({
    candidates: [{ id: '1', price: 9, label: 'accept' }, { id: '4' }],
    gone: [{ id: '2', label: 'reject' }],
  });

  stock = products(1, 2);
  expect((await run(undefined, { refresh: true })).refreshed).toMatchObject([{ returned: ['product 2'] }]);
  expect(cases()[0].candidates.map(({ label }) => label)).toEqual(['accept', 'reject']);
  expect(cases()[0].gone).toBeUndefined();
});

test('a refresh that finds none of many products changes nothing', async () => {
  let first = 0;
  const { run, read } = await shop(() =>
    products(...Array.from({ length: 20 }, (_, index) => first + index)),
  );
  await run(['a']);
  const before = read('golden.json');
  first = 100;
  await expect(run(undefined, { refresh: true })).rejects.toThrow(/none of the 20 products/);
  expect(read('golden.json')).toBe(before);
  first = 1;
  expect((await run(undefined, { refresh: true })).refreshed).toMatchObject([{ kept: 19 }]);
});

test('a refresh leaves the cases of another source', async () => {
  const { run } = await shop(() => products(1));
  await run(['a'], { path: '/food?q={{query}}' });
  await run(['b'], { path: '/toys?q={{query}}' });
  const result = await run(undefined, { path: '/food?q={{query}}', refresh: true });
  expect(result).toMatchObject({ refreshed: [{ query: 'a' }], otherSource: 1 });
});

test("a source from flags does not get the saved source's key", async () => {
  const source = { url: 'http://127.0.0.1:1/?q={{query}}', headers: { 'x-key': '$SHOP_KEY' } };
  const { run, requests } = await shop(() => [], { 'mihenk.yaml': { source } });
  await run(['a']);
  expect(requests[0].headers['x-key']).toBeUndefined();
});

test('a function gets the term and the context', async () => {
  const { dir, read } = makeProject({
    'mihenk.yaml': { source: { module: 'search.ts', context: { store: 'x' } } },
    'search.ts':
      'export default (term: string, { context }) => [{ id: 1, name: term, store: context.store, score: 9 }];',
    'terms.txt': '\ufeffterm\r\n# a comment\r\n\r\n #1 mug, red \r\n',
  });
  await freeze({ dir, terms: 'terms.txt' });
  expect(JSON.parse(read('golden.json')).cases.map(({ candidates }) => candidates)).toEqual([
    [{ id: '1', name: '#1 mug, red', fields: { store: 'x' } }],
  ]);
});

test('a catalogue gives the matches first, then the look-alikes', async () => {
  const { dir, read } = makeProject({
    'shop.csv': 'sku;title;price\n1;Yoğurtlu Cips;9,5\n2;Süzme YOĞURT;40\n3;Ekmek;5\n',
    'terms.csv': 'term,searches\nyogurt,9\nvida,1\n',
  });
  expect(await freeze({ dir, terms: 'terms.csv', source: { catalog: 'shop.csv' } })).toMatchObject({
    empty: ['vida'],
  });
  expect(JSON.parse(read('golden.json')).cases[0].candidates).toEqual([
    { id: '2', name: 'Süzme YOĞURT', price: 40 },
    { id: '1', name: 'Yoğurtlu Cips', price: 9.5 },
  ]);
});
