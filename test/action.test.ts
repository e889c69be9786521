import { execFile } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { json as readJson } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { labelledProject, largeSet, upTo } from './labelled-project.ts';
import { listen } from './model-server.ts';
import { BIN, commit, git, makeProject } from './project.ts';

const action = parse(readFileSync(new URL('../action.yml', import.meta.url), 'utf8'));
const posix = test.skipIf(process.platform === 'win32');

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

/** The little of GitHub's expression language that the Action uses: paths, texts, `&&`, `||` and comparisons. */
function evaluate(expression, contexts) {
  const code = expression.replace(/'[^']*'|\.([\w-]+)/g, (literal, key) => (key ? `?.['${key}']` : literal));
  return new Function(...Object.keys(contexts), `return ${code}`)(...Object.values(contexts)) ?? '';
}

/** Runs the Action's own scripts as a runner would, in a shallow checkout of one branch of `origin`. */
async function runAction(origin, branch, event, { inputs = {}, env = {} } = {}) {
  const [checkout, temporary] = [makeProject(), makeProject({ output: '', summary: '' })];
  git(checkout, 'clone', '-q', '--depth=1', '--branch', branch, `file://${origin.dir}`, '.');
  mkdirSync(join(checkout.dir, 'node_modules/.bin'), { recursive: true });
  chmodSync(BIN, 0o755);
  symlinkSync(BIN, join(checkout.dir, 'node_modules/.bin/mihenk'));
  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default]);
  const contexts = {
    github: { event, repository: 'shop/app', actor: 'someone' },
    inputs: { ...Object.fromEntries(defaults), variant: 'a', token: '', ...inputs },
    steps: {},
  };
  const runner = {
    RUNNER_TEMP: temporary.dir,
    GITHUB_OUTPUT: join(temporary.dir, 'output'),
    GITHUB_STEP_SUMMARY: join(temporary.dir, 'summary'),
    GITHUB_REPOSITORY: 'shop/app',
    npm_config_offline: 'true',
  };
  let code = 0;
  for (const step of action.runs.steps.filter(({ run }) => run)) {
    if (code !== 0 || (step.if && !evaluate(step.if, contexts))) continue;
    const own = Object.entries(step.env).map(([name, value]) => [
      name,
      value.replace(/\$\{\{(.*?)\}\}/g, (_, expression) => evaluate(expression, contexts)),
    ]);
    const options = {
      cwd: checkout.dir,
      env: { ...process.env, ...runner, ...env, ...Object.fromEntries(own) },
    };
    code = await new Promise((resolve) =>
      execFile('bash', ['-eo', 'pipefail', '-c', step.run], options, (error) => resolve(error?.code ?? 0)),
    );
    contexts.steps[step.id] = {
      outputs: Object.fromEntries(
        temporary
          .read('output')
          .split('\n')
          .map((line) => line.split('=')),
      ),
    };
  }
  return { code, verdict: contexts.steps.compare.outputs.verdict, summary: temporary.read('summary') };
}

/** `main` has the prompt "a". Each other branch has a prompt of its name: "b" is worse, and "x" cannot be called. */
async function repository(a) {
  const project = await labelledProject(
    ({ side }) => (side === 'x' ? { status: 404, body: {} } : upTo(side === 'b' ? 23 : 20)),
    { set: largeSet(), a },
  );
  git(project, 'init', '-q', '-b', 'main');
  git(project, 'commit', '-q', '--allow-empty', '-m', 'Before mihenk');
  const before = git(project, 'rev-parse', 'HEAD');
  commit(project);
  for (const name of ['b', 'c', 'x']) {
    git(project, 'checkout', '-qb', name, 'main');
    project.write('a.md', `${name}: {{ query }}`);
    commit(project);
  }
  git(project, 'checkout', '-q', 'main');
  return { ...project, before, base: git(project, 'rev-parse', 'HEAD') };
}

const pullRequest = (sha, repo = { full_name: 'shop/app' }) => ({
  pull_request: { number: 7, base: { sha }, head: { repo } },
});
const quick = { inputs: { require: 'not-worse' } };

posix('a pull request is compared with its base, keeps one comment, and is gated', async () => {
  const origin = await repository();
  const { url, comments } = await gitHub();
  const push = (branch) =>
    runAction(origin, branch, pullRequest(origin.base), {
      inputs: { token: 'secret' },
      env: { GITHUB_API_URL: url },
    });
  expect(await push('b')).toMatchObject({ code: 1, verdict: 'reject' });
  expect(comments[100].body).toContain('fails the gate');
  comments.splice(0, 1, { id: 0, body: comments[100].body, user: { type: 'User' } });
  expect((await push('c')).code).toBe(0);
  expect(comments[100].body).toContain('### NO HARM');
  expect((await push('x')).code).toBe(2);
  expect(comments[100].body).toContain('### No verdict');
  expect([comments.length, comments[0].body]).toEqual([101, expect.stringContaining('fails the gate')]);
});

posix.each([
  ['a new branch', () => ({ before: '0'.repeat(40) })],
  ['a forced push', () => ({ before: '1'.repeat(40) })],
  ['a merge queue', ({ base }) => ({ merge_group: { base_sha: base } })],
])('%s is compared', async (_, eventOf) => {
  const origin = await repository();
  expect(await runAction(origin, 'b', eventOf(origin), quick)).toMatchObject({ code: 1, verdict: 'reject' });
});

posix(
  'a schedule, and the pull request that adds mihenk, are skipped; a misspelt variant is not',
  async () => {
    const origin = await repository();
    const skipped = (why) => ({ code: 0, verdict: 'skipped', summary: expect.stringContaining(why) });
    expect(await runAction(origin, 'main', { schedule: '0 0 * * *' })).toEqual(skipped('there is no base'));
    expect(await runAction(origin, 'main', pullRequest(origin.before))).toEqual(
      skipped('does not have this variant yet'),
    );
    expect((await runAction(origin, 'c', pullRequest(origin.base), { inputs: { variant: 'aa' } })).code).toBe(
      2,
    );
    expect(origin.calls).toEqual([]);
  },
);

posix('a missing key skips a fork, and fails a branch of the repository', async () => {
  const origin = await repository({ keyVariable: 'MODEL_KEY' });
  const fork = pullRequest(origin.base, { fork: true, full_name: 'guest/app' });
  expect(await runAction(origin, 'b', fork, { env: { MODEL_KEY: '' } })).toMatchObject({
    code: 0,
    summary: expect.stringContaining('has no secrets'),
  });
  expect((await runAction(origin, 'b', pullRequest(origin.base))).code).toBe(2);
});

posix('two files of results are judged with no project', async () => {
  const table = (score) =>
    `case,score\n${upTo(20)
      .map((n) => `${n},${score}`)
      .join('\n')}`;
  const origin = makeProject({ 'old.csv': table(1), 'new.csv': table(0) });
  commit(origin);
  const { code, summary } = await runAction(
    origin,
    'main',
    {},
    { inputs: { baseline: 'old.csv', results: 'new.csv' } },
  );
  expect([code, summary]).toEqual([1, expect.stringContaining('HARM FOUND')]);
});
