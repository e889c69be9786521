import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { labelledProject, largeSet, upTo } from './labelled-project.ts';
import { makeProject, makeSet } from './project.ts';
import { query, storedReplies, totals } from './running-project.ts';

const STORE = '.mihenk/replies.db';
const COMPARE = ['compare', 'a', 'b', '--repeats', '2'];

/** The project on another machine: its files, and no store. */
function checkout({ dir, read }) {
  const names = readdirSync(dir).filter((name) => name !== '.mihenk');
  return makeProject(Object.fromEntries(names.map((name) => [name, read(name)])));
}

/** Runs each shard in a checkout of its own, and merges a copy of the one file that it leaves. */
async function mergeShards(project, count, command) {
  const artifacts = makeProject().dir;
  const results = [];
  for (const index of upTo(count)) {
    const machine = checkout(project);
    results.push(await machine.json(...command, '--shard', `${index}/${count}`));
    expect(existsSync(join(machine.dir, 'ledger.jsonl'))).toBe(false);
    copyFileSync(join(machine.dir, STORE), join(artifacts, `${index}.db`));
  }
  await project.json('store', 'merge', ...upTo(count).map((index) => join(artifacts, `${index}.db`)));
  expect(readdirSync(artifacts).length).toBe(count);
  return results;
}

test('four shards merged give the verdict of one run, with no further call', async () => {
  const set = largeSet();
  const policies = { format: 1, policies: Object.fromEntries(set.cases.map(({ query }) => [query, 'Any.'])) };
  const project = await labelledProject(
    ({ side, serial, body }) => upTo(side === 'a' && serial < 15 ? 22 + (body.seed % 3) : 20),
    { set, a: { policies: 'lines.json', seed: 1 }, files: { 'lines.json': policies } },
  );
  const whole = checkout(project);
  const shards = await mergeShards(project, 4, ['compare', 'a', 'b']);
  for (const shard of shards) expect(shard).toMatchObject({ cases: 15, repeats: 7, calls: 15 * 7 * 4 });
  const merged = await project.json('compare', 'a', 'b', '--repeats', '7');
  expect(merged).toMatchObject({ verdict: 'adopt', calls: 0 });
  expect(totals(merged)).toEqual(totals(await whole.json('compare', 'a', 'b', '--repeats', '7')));
});

test.each([
  [['run', 'a'], 24],
  [['sweep', 'a', '--temperature', '0,1'], 48],
  [[...COMPARE, '--target', 'term 1'], undefined],
])('shards of %j leave nothing to fetch', async (command, size) => {
  const project = await labelledProject(() => [1, 2], { a: { stream: false } });
  await mergeShards(project, 3, command);
  expect(storedReplies(project.dir)).toBe(size ?? project.calls.length);
  expect((await project.json(...command)).calls).toBe(0);
});

test('a shard says what to do next, and refuses what cannot be merged', async () => {
  const { run, json } = await labelledProject(() => [1, 2], {
    settings: { variants: { own: { module: 'own.mjs' } } },
    files: { 'own.mjs': 'export default () => ({ accept: [] })' },
  });
  expect(await json('run', 'a', '--shard', '1/3', '--dry-run')).toMatchObject({ cases: 3, calls: 9 });
  const { code, stdout } = await run('compare', 'a', 'b', '--shard', '9/9', '--require', 'adopt');
  expect(code).toBe(0);
  expect(stdout).toMatch(/store merge.*\n.*mihenk compare a b --require adopt --repeats 20 /);
  for (const shard of ['0/4', '5/4', '2', '']) expect((await run('run', 'a', '--shard', shard)).code).toBe(2);
  expect((await run('run', 'own', '--shard', '1/2')).stderr).toContain('Give it a "version"');
});

test('a file that is not a store, or is damaged or newer, is refused before anything is merged', async () => {
  const source = await labelledProject(() => [1, 2]);
  await source.json('run', 'a');
  const bytes = readFileSync(join(source.dir, STORE));
  const { run, dir } = makeProject({
    'good.db': bytes,
    'newer.db': bytes,
    'cut.db': bytes.subarray(0, 9000),
    'text.db': 'hello',
    'empty.db': '',
  });
  new Database(join(dir, 'newer.db')).exec('PRAGMA user_version = 2; PRAGMA wal_checkpoint(TRUNCATE)');
  new Database(join(dir, 'other.db')).exec('CREATE TABLE songs (title)');
  const causes = {
    'newer.db': 'a newer mihenk',
    'cut.db': 'damaged',
    'absent.db': 'no such file',
    'text.db': 'not a mihenk store',
    'empty.db': 'not a mihenk store',
    'other.db': 'not a mihenk store',
  };
  for (const [file, cause] of Object.entries(causes)) {
    const { code, stderr } = await run('store', 'merge', 'good.db', file);
    expect(code).toBe(2);
    expect(stderr).toMatch(new RegExp(`^mihenk: ${file}: .*${cause}`));
  }
  expect(existsSync(join(dir, STORE))).toBe(false);
});

test('merging keeps the replies that are there, and a second time changes nothing', async () => {
  let reply = [1, 2];
  const ours = await labelledProject(() => reply);
  const theirs = checkout(ours);
  await ours.json('run', 'a', '--repeats', '1');
  reply = [1];
  await theirs.json('run', 'a', '--repeats', '2');
  const merge = async () => (await ours.json('store', 'merge', theirs.dir)).files[0];
  expect(await merge()).toMatchObject({ replies: 16, added: { replies: 8 }, differing: 8 });
  expect((await merge()).added.replies).toBe(0);
  expect(await ours.json('run', 'a', '--repeats', '2')).toMatchObject({ misses: 4, calls: 0 });
});

test('an export holds what the ledger rests on and nothing of the holdout', async () => {
  const held = (from) => makeSet(10, { standing: (serial) => (serial >= from ? 'holdout' : 'train') });
  const project = await labelledProject(({ serial }) => `On term ${serial}: {"accept": [1, 2]}`, {
    set: held(8),
    a: { stream: false },
  });
  const { json, run, write, dir } = project;
  await json(...COMPARE);
  await json('sweep', 'a', '--temperature', '0.5', '--repeats', '1');
  await json('holdout', 'gap', 'a');
  const mate = checkout(project);
  expect(await json('store', 'export', 'out.db')).toMatchObject({ replies: 32 + 8, records: 2, absent: 0 });
  expect(query(dir, 'SELECT count(*) FROM requests', 'out.db')).toEqual([[24]]);
  await mate.json('store', 'merge', join(dir, 'out.db'));
  expect((await mate.json(...COMPARE)).calls).toBe(0);

  write('golden.json', held(7));
  expect((await json('store', 'export', 'out.db')).replies).toBe(28 + 7);
  expect(readFileSync(join(dir, 'out.db'), 'latin1')).not.toMatch(/On term [789]/);
  for (const file of [STORE, 'golden.json']) expect((await run('store', 'export', file)).code).toBe(2);
});

test("prune keeps what the ledger and today's variants use", async () => {
  const { json, write, dir } = await labelledProject(() => `${'Hm. '.repeat(500)} [1, 2]`, {
    b: { shuffle: true },
  });
  await json(...COMPARE);
  await json('run', 'a', '--repeats', '5');
  await json('run', 'b', '--repeats', '3');
  expect((await json('store', 'prune')).removed.replies).toBe(0);

  write('a.md', 'Reworded: {{ query }}');
  const counts = { removed: { replies: 24, records: 0 }, kept: { replies: 40, records: 1 } };
  expect(await json('store', 'prune', '--dry-run')).toMatchObject(counts);
  expect(storedReplies(dir)).toBe(64);
  const pruned = await json('store', 'prune');
  expect(pruned).toMatchObject(counts);
  expect(pruned.bytes.after).toBeLessThan(0.8 * pruned.bytes.before);
  expect((await json('run', 'b', '--repeats', '3')).calls).toBe(0);
  expect((await json('store', 'prune', '--ledger-only')).kept).toEqual({ replies: 32, records: 1 });
});

test("prune keeps a grader's replies", async () => {
  const checks = [{ type: 'rubric', label: 'accept', value: 'Is polite.' }];
  const set = {
    format: 1,
    nextSerial: 1,
    cases: [{ kind: 'answer', serial: 0, query: 'Hi', standing: 'train', checks }],
  };
  const { json, write, baseUrl } = await labelledProject(
    ({ side }) => (side === 'a' ? 'Hello' : '{"meets": true}'),
    { set },
  );
  const model = { model: 'compatible:test', baseUrl };
  write('mihenk.yaml', { variants: { a: { ...model, prompt: 'a.md' } }, grader: model });
  expect((await json('run', 'a', '--repeats', '1')).calls).toBe(2);
  expect((await json('store', 'prune')).kept.replies).toBe(2);
});
