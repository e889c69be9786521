import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { startWorkbench } from './browser/workbench.ts';
import { labelledProject } from './labelled-project.ts';
import { makeProject, makeSet } from './project.ts';

async function statusOf(url, options = {}) {
  const [response] = await once(
    request(url, options).end(options.method === 'POST' ? '{}' : undefined),
    'response',
  );
  return response.resume().statusCode;
}

test("answers only its own page, with the project's token", async () => {
  const project = makeProject({ 'golden.json': makeSet(2), '.env': 'A_KEY=0123456789abcdef' });
  const { url, stop } = await startWorkbench(project);
  const { origin, hostname, port, pathname } = new URL(url);
  const post = (address, headers) => statusOf(`${address}api/terms`, { method: 'POST', headers });
  expect(hostname).toBe('127.0.0.1');
  expect(await post(url, { origin })).toBe(200);
  expect(await post(url, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(200);

  expect(await statusOf(origin)).toBe(403);
  expect(await post(`${origin}/`)).toBe(403);
  expect(await post(`${origin}/${'0'.repeat(32)}/`)).toBe(403);
  expect(await post(url, { host: `localhost.example:${port}` })).toBe(403);
  for (const other of ['http://example.test', 'http://127.0.0.1:1', 'null']) {
    expect(await post(url, { origin: other })).toBe(403);
  }
  for (const path of ['.env', 'golden.json', '..%2f..%2fmihenk.js', 'api/terms']) {
    expect(await statusOf(url + path)).toBe(404);
  }
  expect(await statusOf(`${url}api/constructor`, { method: 'POST' })).toBe(404);
  expect((await fetch(url)).headers.get('content-security-policy')).toMatch(
    /^default-src 'none';(?!.*unsafe)/,
  );

  const busy = await project.run('view', '--port', port);
  expect(busy).toMatchObject({ code: 2, stderr: expect.stringContaining(`Port ${port} cannot be used`) });
  expect((await stop()).code).toBe(0);
  await startWorkbench(makeProject(), '--port', port);
  expect(await statusOf(origin + pathname)).toBe(403);
});

test('sends the page no key, header or holdout result, and takes no other folder', async () => {
  const set = makeSet(30, { standing: (serial) => (serial < 8 ? 'train' : 'holdout') });
  for (const found of set.cases.slice(8)) found.query = `kumquat${found.serial}`;
  const project = await labelledProject(
    ({ prompt }) => `{"accept": [1]} ${prompt.includes('kumquat') ? 'HELD' : 'OPEN'}`,
    {
      set,
      a: { headers: { 'x-team': 'header-value' }, keyVariable: 'OWN_KEY' },
      settings: { variants: { own: { url: 'http://user:url-password@127.0.0.1:1/match?key=query-secret' } } },
      files: { '.env': 'OWN_KEY=sk-from-the-env-file' },
    },
  );
  await project.json('compare', 'a', 'b', '--repeats', '1');
  await project.json('holdout', 'gap', 'a');
  const { call } = await startWorkbench(project);
  const verdict = (await call('verdict')).result.id;

  const answers = await Promise.all([
    ...['project', 'verdict', 'terms', 'audit', 'history', 'holdout', 'sweeps'].map((name) => call(name)),
    call('case', { verdict, id: 'term 0' }),
    call('difference', { baseline: 'a', candidate: 'own' }),
    call('estimate', { baseline: 'a', candidate: 'b' }),
  ]);
  expect(answers.filter(({ error }) => error)).toEqual([]);
  expect(JSON.stringify(answers)).toContain('OPEN');
  expect(JSON.stringify(answers)).not.toMatch(/HELD|sk-from|header-value|url-password|query-secret/);
  expect((await call('holdout')).result.looks).toEqual([
    { at: expect.any(String), command: 'gap', variants: ['a'] },
  ]);
  expect(await call('case', { verdict, id: 'kumquat9' })).toEqual({
    error: 'This verdict has no case "kumquat9".',
  });
  expect((await call('estimate', { baseline: 'a', candidate: 'b', dir: '..' })).error).toContain('"dir"');
});
