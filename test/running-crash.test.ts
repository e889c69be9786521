import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { withLock } from '../src/files/lock.ts';
import { labelledProject } from './labelled-project.ts';
import { BIN, makeProject, makeSet } from './project.ts';
import { crowded, never, storedReplies, totals, until } from './running-project.ts';

const posix = test.skipIf(process.platform === 'win32');
const byCase = ({ serial }) => (serial % 3 === 0 ? [1, 3] : [1, 2]);

/** These tests are about what a process leaves behind, so each command gets its own. */
const coldProject = (answer, options) => labelledProject(answer, { ...options, make: makeProject });

/** A project whose server answers ten calls and then hangs, and a `run a` that has got that far. */
async function stalled(answer = byCase) {
  const server = { left: 10 };
  const project = await coldProject((call) => (server.left-- > 0 ? answer(call) : never()));
  const command = project.start(['run', 'a']);
  await until(() => project.calls.length === 18);
  server.left = Number.POSITIVE_INFINITY;
  return { ...project, ...command };
}

test('after kill -9 only the calls in flight are repeated, and the totals are those of an unbroken run', async () => {
  const { child, done, json } = await stalled();
  child.kill('SIGKILL');
  await done;
  const resumed = await json('run', 'a');
  expect(resumed).toMatchObject({ calls: 14, falseAccepts: 3, misses: 3 });
  expect(totals(resumed)).toEqual(totals(await (await coldProject(byCase)).json('run', 'a')));
});

test('replies to a prompt that was edited after the kill are not mixed in', async () => {
  const { child, done, json, write, read } = await stalled(({ side }) => (side === 'a' ? [] : [1, 2]));
  child.kill('SIGKILL');
  await done;
  write('a.md', read('b.md'));
  expect(await json('run', 'a')).toMatchObject({ calls: 24, misses: 0 });
});

posix('Ctrl-C waits for the calls in flight, and a second one leaves at once', async () => {
  const { child, done, json, output } = await stalled();
  child.kill('SIGINT');
  await until(() => output.stderr.includes('Press Ctrl-C again'));
  child.kill('SIGINT');
  expect(await done).toMatchObject({
    code: 3,
    stdout: '',
    stderr: expect.stringContaining('run the same command'),
  });
  expect((await json('run', 'a')).calls).toBe(14);
});

posix('no paid reply of a slow model is lost to Ctrl-C', async () => {
  const { start, calls, dir } = await coldProject(crowded(byCase, 3500));
  const { child, done } = start(['run', 'a']);
  await until(() => calls.length === 8);
  child.kill('SIGINT');
  expect(await done).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('8 of 24 calls arrived and are stored'),
  });
  expect([storedReplies(dir), calls.length]).toEqual([8, 8]);
});

posix('Ctrl-C stops a model that never gives way to the event loop', async () => {
  const { start, dir } = makeProject({
    'golden.json': makeSet(300, { candidates: 50 }),
    'a.md': '{{ query }}',
    'mihenk.yaml': { variants: { a: { model: 'builtin:keywords', prompt: 'a.md' } } },
  });
  const { child, done } = start(['run', 'a', '--repeats', '200']);
  await until(() => existsSync(join(dir, 'ledger.jsonl')) && storedReplies(dir) > 0);
  child.kill('SIGINT');
  const { code, stderr } = await done;
  expect(code).toBe(3);
  const stored = Number(/([\d,]+) of 60,000 calls arrived/.exec(stderr)[1].replace(',', ''));
  expect(storedReplies(dir)).toBe(stored);
});

test('commands that run at once in a new project buy each reply once', async () => {
  const { json, calls, ledger } = await coldProject(crowded(byCase, 100), { set: makeSet(30) });
  const compare = ['compare', 'a', 'b', '--repeats', '3'];
  const results = await Promise.all([json('run', 'a'), json('run', 'a'), json(...compare), json('run', 'b')]);
  expect(calls.length).toBe(180);
  expect(results.reduce((sum, result) => sum + result.calls, 0)).toBe(180);
  expect(totals(results[0])).toEqual(totals(results[1]));
  expect(ledger('verdict').length).toBe(1);
});

test('a command that waits for another takes over when that one is killed', async () => {
  const { child, start, run } = await stalled();
  const second = start(['run', 'a', '--json']);
  await until(() => second.output.stderr.includes('Another command'));
  expect((await run('store', 'prune')).code).toBe(3);
  child.kill('SIGKILL');
  expect(JSON.parse((await second.done).stdout).calls).toBe(14);
});

posix('replies that arrive when the store is full are set aside, and none is bought twice', async () => {
  const long = (call) => `${'Let me think. '.repeat(100)} {"accept": [${byCase(call)}]}`;
  const { dir, start, calls } = await coldProject(long, { set: makeSet(60) });
  const env = { TMPDIR: makeProject().dir };
  const cramped = async () => {
    const line = ['-c', 'ulimit -f 400; exec "$@"', 'sh', process.execPath, BIN, 'run', 'a'];
    const child = spawn('sh', line, { cwd: dir, env: { ...process.env, ...env } });
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect(code).toBe(3);
    expect(stderr).toContain('Free some space');
    return stderr;
  };
  expect(await cramped()).toContain(`which wait in ${env.TMPDIR}`);
  await cramped();
  await cramped();
  const { stdout } = await start(['run', 'a', '--json'], env).done;
  expect(JSON.parse(stdout)).toMatchObject({ falseAccepts: 20, misses: 20 });
  expect(calls.length).toBe(180);
  expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith('mihenk'))).toEqual([]);
});

posix('a command that is killed while it holds the set leaves no lock behind', async () => {
  const { dir, json } = makeProject({ 'golden.json': makeSet(8) });
  const script = `const { withLock } = await require('jiti').createJiti(process.cwd()).import('./src/files/lock.ts');
    withLock(process.argv[1], () => new Promise(() => setInterval(console.log, 10)));`;
  const holder = spawn(process.execPath, ['-e', `(async () => { ${script} })()`, join(dir, 'golden.json')]);
  await once(holder.stdout, 'data');
  let isFree = false;
  const waiting = withLock(join(dir, 'golden.json'), () => isFree);
  await once(holder.stdout, 'data');
  await once(holder.stdout, 'data');
  isFree = holder.kill('SIGKILL');
  expect(await waiting).toBe(true);
  expect((await json('split')).holdout).toBe(2);
});

posix('a read-only project can be read, and says at once that it cannot be written', async () => {
  const { dir, json } = await coldProject(byCase);
  const { id } = await json('compare', 'a', 'b', '--repeats', '1');
  const reader = makeProject();
  execFileSync('chmod', ['-R', 'a+rX,a-w', dir]);
  onTestFinished(() => void execFileSync('chmod', ['-R', 'u+w', dir]));
  // Root may write anywhere, so it runs the command without that privilege.
  const launcher =
    process.getuid() === 0
      ? ['setpriv', '--bounding-set=-dac_override', process.execPath]
      : [process.execPath];
  const run = (...args) =>
    spawnSync(launcher[0], [...launcher.slice(1), BIN, '-C', dir, ...args], {
      cwd: reader.dir,
      encoding: 'utf8',
    });
  expect(JSON.parse(run('history', '--json').stdout).verdicts).toMatchObject([{ id, stored: true }]);
  expect([run('report', 'r.html').status, reader.read('r.html')]).toEqual([0, expect.stringContaining(id)]);
  for (const command of [
    ['run', 'a'],
    ['label', 'term 1', '--answer', 'none'],
  ]) {
    expect(run(...command)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('its folder is read-only'),
    });
  }
});
