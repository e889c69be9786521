import { expect, test } from 'vitest';
import { listen } from './model-server.ts';
import { warmProject } from './warm-command.ts';

test('import, export, edit and import again, with no mihenk.yaml', async () => {
  const { run, json, read, write } = warmProject({
    'in.csv': 'query,article,grade\nsüt,00123,3\nsüt,7,1\nsüt,8,\n',
  });
  const first = await run(
    'import',
    'in.csv',
    '--column',
    'id=article',
    '--accept-from',
    '2',
    '--language',
    'tr',
  );
  expect(first.stdout).toContain('golden.json has 1 case: 1 to accept, 1 to reject, 1 unlabelled.');
  expect(JSON.parse(read('golden.json')).language).toBe('tr');

  await json('export', 'out.csv');
  expect(read('out.csv')).toBe("\ufeffquery,id,label\r\nsüt,'00123,accept\r\nsüt,7,reject\r\nsüt,8,\r\n");
  write('out.csv', read('out.csv').replace('reject', 'accept'));
  expect(await run('import', 'out.csv')).toMatchObject({ code: 2, stdout: '' });
  expect(await json('import', 'out.csv', '--overwrite')).toMatchObject({
    assertions: { accept: 2, reject: 0 },
    unlabelled: 1,
  });
});

test('a killed freeze resumes with the terms that it had not finished', async () => {
  const asked = [];
  const address = await listen((request, response) => {
    const term = request.url.slice(1);
    if (asked.push(term) === 3) running.child.kill('SIGKILL');
    else response.end(JSON.stringify([{ id: 1, name: term }]));
  });
  const { start, json, read } = warmProject({ 'terms.txt': 'a\nb\nc\nd\n' });
  const args = ['freeze', 'terms.txt', '--url', `${address}/{{query}}`, '--concurrency', '1'];
  const running = start(args);
  await running.done;

  expect(await json(...args)).toMatchObject({ resumed: 2, searched: 2, cases: 4 });
  expect(asked.join('')).toBe('abccd');
  expect(
    JSON.parse(read('golden.json'))
      .cases.map(({ query }) => query)
      .join(''),
  ).toBe('abcd');
});

test('the terms and the catalogue each have their own encoding', async () => {
  const { json, read } = warmProject({
    'terms.txt': Buffer.from('yo\xf0urt', 'latin1'),
    'shop.csv': 'id,name\n1,Yoğurt',
  });
  await json('freeze', 'terms.txt', '--catalog', 'shop.csv', '--encoding', 'windows-1254');
  expect(JSON.parse(read('golden.json')).cases).toMatchObject([
    { query: 'yoğurt', candidates: [{ name: 'Yoğurt' }] },
  ]);
});

test('a search that is down ends with exit code 3', async () => {
  const address = await listen((_request, response) => response.writeHead(503).end());
  const { run } = warmProject({ 'terms.txt': 'a\n' });
  const { code, stderr } = await run(
    'freeze',
    'terms.txt',
    '--url',
    `${address}/{{query}}`,
    '--retries',
    '0',
  );
  expect(code).toBe(3);
  expect(stderr).toContain('"a": The search answered 503');
});
