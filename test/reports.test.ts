import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { json as readJson } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { labelledProject, largeSet, upTo } from './labelled-project.ts';
import { listen } from './model-server.ts';
import { BIN, makeSet } from './project.ts';

test('hostile names stay text in Markdown and JUnit, and no holdout case appears', async () => {
  const set = makeSet(9, { standing: (serial) => (serial === 8 ? 'holdout' : 'train') });
  for (const found of set.cases)
    found.candidates[2].name = '<img src=x onerror=alert(1)> a|b @team \x1b[31m [x](http://y)';
  set.cases[0].query = 'term 0 <&"]]>\x07';
  const { json, read, run } = await labelledProject(({ side }) => upTo(side === 'a' ? 2 : 3), { set });
  expect((await run('report', 'r.md')).stderr).toContain('nothing to report');
  const { id } = await json('compare', 'a', 'b', '--repeats', '2');

  expect(await json('report', 'r.md')).toEqual({ file: 'r.md', type: 'verdict', id });
  expect(read('r.md')).toMatch(/^### REJECT: b against a/);
  expect(read('r.md')).toContain(
    '| term 1 | 0 → 1 | 0 → 0 | \\<img src=x onerror=alert(1)\\> a\\|b @\u2060team \\\\u001b\\[31m \\[x\\](http\\://y) |',
  );
  await json('report', 'r.xml');
  expect(read('r.xml')).toContain('<testsuites name="mihenk" tests="9" failures="9">');
  expect(read('r.xml')).toContain('name="term 0 &#60;&#38;&#34;]]&#62;\\u0007"');
  expect(read('r.md') + read('r.xml')).not.toContain('term 8');
  expect((await run('report', 'a.md')).stderr).toContain('this is a prompt');

  await json('sweep', 'a', '--max-tokens', '50');
  expect((await json('report', 'r.md')).type).toBe('sweep');
  expect((await json('report', 'r.md', '--id', id)).type).toBe('verdict');
});

/** Stands in for GitHub's comments API. The first hundred comments are other people's. */
async function gitHub() {
  const comments = upTo(100).map((id) => ({ id, body: 'Looks good', user: { type: 'User' } }));
  const url = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const send = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (request.headers.authorization !== 'Bearer secret' || pathname === '/user') return send(403, {});
    if (request.method === 'GET')
      return send(200, comments.slice((searchParams.get('page') - 1) * 100).slice(0, 100));
    const { body } = await readJson(request);
    if (pathname === '/repos/shop/app/issues/7/comments')
      comments.push({ id: comments.length + 1, user: { type: 'Bot' } });
    const id = Number(/issues\/comments\/(\d+)$/.exec(pathname)?.[1] ?? comments.length);
    send(200, Object.assign(comments[id - 1], { body, html_url: `comment ${id}` }));
  });
  return { url, comments };
}

test("the Action's steps compare with the base commit, keep one comment and gate", async () => {
  const project = await labelledProject(
    ({ side }) => (side === 'x' ? { status: 404, body: {} } : upTo(side === 'b' ? 23 : 20)),
    {
      set: largeSet({ standing: (serial) => (serial < 58 ? 'train' : 'holdout') }),
    },
  );
  const { dir, write, read } = project;
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: dir });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'First');
  mkdirSync(join(dir, 'node_modules/.bin'), { recursive: true });
  chmodSync(BIN, 0o755);
  symlinkSync(BIN, join(dir, 'node_modules/.bin/mihenk'));

  const { url, comments } = await gitHub();
  const { steps } = parse(readFileSync(new URL('../action.yml', import.meta.url), 'utf8')).runs;
  const env = {
    ...process.env,
    ...{
      RUNNER_TEMP: dir,
      GITHUB_OUTPUT: 'output',
      GITHUB_STEP_SUMMARY: 'summary',
      npm_config_offline: 'true',
    },
    ...{
      GITHUB_API_URL: url,
      GITHUB_REPOSITORY: 'shop/app',
      GITHUB_TOKEN: 'secret',
      NUMBER: '7',
      KEY: '. a',
    },
    ...{
      VARIANT: 'a',
      BASELINE: '',
      BASE: git('rev-parse', 'HEAD').toString().trim(),
      REQUIRE: 'no-harm',
      MAX_COST: '',
    },
  };
  const step = (id, more) =>
    new Promise((resolve) => {
      const script = steps.find((each) => each.id === id).run;
      execFile('bash', ['-eo', 'pipefail', '-c', script], { cwd: dir, env: { ...env, ...more } }, (error) =>
        resolve(error?.code ?? 0),
      );
    });
  const push = async (prompt) => {
    write('a.md', prompt);
    write('output', '');
    expect([await step('compare'), await step('comment')]).toEqual([0, 0]);
    return step('gate', { CODE: /code=(\d)/.exec(read('output'))[1] });
  };

  expect(await push('b: {{ query }}')).toBe(1);
  expect(comments[100].body).toContain('fails the gate');
  comments.unshift({ id: 0, body: comments[100].body, user: { type: 'User' } });
  comments.splice(1, 1);
  expect(await push('c: {{ query }}')).toBe(0);
  expect(comments[100].body).toContain('### NO HARM');
  expect(await push('x: {{ query }}')).toBe(2);
  expect(comments[100].body).toContain('### No verdict');
  expect(comments).toHaveLength(101);
  expect(comments[0].body).toContain('fails the gate');
  expect(project.ledger('look')).toEqual([]);
});
