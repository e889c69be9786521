import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { labelledProject } from './labelled-project.ts';
import { BIN, makeProject, makeSet } from './project.ts';
import { crowded, never, storedReplies, totals, until } from './running-project.ts';

const posix = test.skipIf(process.platform === 'win32');
const byCase = ({ serial }) => (serial % 3 === 0 ? [1, 3] : [1, 2]);

/** A project whose server answers ten calls and then hangs, and a `run a` that has got that far. */
async function stalled(answer = byCase) {
  const server = { left: 10 };
  const project = await labelledProject((call) => (server.left-- > 0 ? answer(call) : never()));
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
  expect(totals(resumed)).toEqual(totals(await (await labelledProject(byCase)).json('run', 'a')));
});

test('replies to a prompt that was edited after the kill are not mixed in', async () => {
  const { child, done, json, write, read } = await stalled(({ side }) => (side === 'a' ? [] : [1, 2]));
  child.kill('SIGKILL');
  await done;
  write('a.md', read('b.md'));
  expect(await json('run', 'a')).toMatchObject({ calls: 24, misses: 0 });
});

posix('Ctrl-C keeps what has arrived and says how to go on', async () => {
  const { child, done, json } = await stalled();
  child.kill('SIGINT');
  const { code, stdout, stderr } = await done;
  expect({ code, stdout }).toEqual({ code: 3, stdout: '' });
  expect(stderr).toContain('10 of 24 calls arrived and are stored. Run the same command');
  expect((await json('run', 'a')).calls).toBe(14);
});

posix('Ctrl-C waits for replies that are about to arrive', async () => {
  const { start, calls, dir } = await labelledProject(crowded(byCase, 1000));
  const { child, done } = start(['run', 'a']);
  await until(() => calls.length === 8);
  child.kill('SIGINT');
  expect((await done).code).toBe(3);
  expect(storedReplies(dir)).toBe(calls.length);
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
  const { json, calls, ledger } = await labelledProject(crowded(byCase, 100), { set: makeSet(30) });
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
  const { dir, start, calls } = await labelledProject(long, { set: makeSet(60) });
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
