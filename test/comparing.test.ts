import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { labelledProject, largeSet, upTo } from './labelled-project.ts';
import { makeSet } from './project.ts';

/** `a` wrongly accepts one product in each of the first 15 cases; `b` is right everywhere. */
const gain = ({ side, serial }) => upTo(side === 'a' && serial < 15 ? 21 : 20);
const set = largeSet();

test('a gain is adopted and recorded, and repeating the command is free and changes nothing', async () => {
  const { json, run, ledger, calls } = await labelledProject(gain, { set });
  const first = await json('compare', 'a', 'b');
  expect(first).toMatchObject({ verdict: 'adopt', reason: 'gain', calls: 840, measured: 'as-written' });
  expect(first.changes.falseAccepts).toMatchObject({ difference: -15, p: 2 ** -15 });
  expect(new Set(calls.slice(0, 48).map(({ side }) => side))).toEqual(new Set(['a', 'b']));
  expect(await json('compare', 'a', 'b')).toMatchObject({ verdict: 'adopt', id: first.id, calls: 0 });
  expect(ledger('verdict')).toMatchObject([{ verdict: 'adopt', baseline: { falseAccepts: 15, misses: 0 } }]);
  expect((await run('compare', 'a', 'b', '--require', 'adopt')).code).toBe(0);
  expect((await run('compare', 'b', 'a', '--require', 'adopt')).code).toBe(1);
  expect((await run('compare', 'b', 'a')).stdout).toMatch(/^REJECT/);
});

test('a rewrite that changes nothing stops after one round', async () => {
  const { json } = await labelledProject(() => upTo(20), { set });
  expect(await json('compare', 'a', 'b')).toMatchObject({
    reason: 'stopped-early',
    calls: 120,
    saved: { calls: 480 },
  });
});

test('a provider that improved does not get an unchanged prompt adopted', async () => {
  let improved = false;
  const { json } = await labelledProject(({ serial }) => upTo(!improved && serial < 15 ? 21 : 20), { set });
  await json('run', 'a', '--repeats', '7');
  improved = true;
  expect(await json('compare', 'a', 'b')).toMatchObject({ reason: 'baseline-changed', calls: 420 + 420 });
  expect(await json('compare', 'a', 'b')).toMatchObject({ reason: 'baseline-changed', calls: 0 });
});

test('replies of different model versions are never pooled', async () => {
  let model = 'test-january';
  const { json } = await labelledProject(() => ({ model, text: model.endsWith('june') ? '[1,2]' : '[1]' }));
  expect((await json('run', 'a', '--repeats', '2')).misses).toBe(8);
  model = 'test-june';
  const result = await json('compare', 'a', 'b', '--repeats', '2');
  expect(result).toMatchObject({ calls: 32, baseline: { misses: 0 }, candidate: { misses: 0 } });
  expect(await json('run', 'a', '--repeats', '2')).toMatchObject({ misses: 0, calls: 0 });
});

const policies = (line) => ({
  format: 1,
  policies: Object.fromEntries(set.cases.map(({ query }) => [query, line])),
});

test('shared policies are left out, and then the candidate must do no harm with them in', async () => {
  const { json, calls } = await labelledProject(
    (call) => (call.prompt.endsWith('POLICY') ? upTo(call.side === 'b' ? 15 : 20) : gain(call)),
    { set, a: { policies: 'policies.json' }, files: { 'policies.json': policies('POLICY') } },
  );
  const result = await json('compare', 'a', 'b');
  expect(result).toMatchObject({
    verdict: 'not-shown',
    reason: 'harm-as-shipped',
    measured: 'general-rules',
  });
  expect(result.candidate.misses).toBe(0);
  expect(calls.slice(0, 840).some(({ prompt }) => prompt.includes('POLICY'))).toBe(false);
});

test('when one policy differs, one case is asked again and nothing is claimed of new cases', async () => {
  const edited = policies('POLICY');
  edited.policies['term 3'] = 'OTHER';
  const { json } = await labelledProject(() => upTo(20), {
    set,
    a: { policies: 'policies.json' },
    b: { prompt: 'a.md', policies: 'edited.json' },
    files: { 'policies.json': policies('POLICY'), 'edited.json': edited },
  });
  const result = await json('compare', 'a', 'b', '--repeats', '2');
  expect(result).toMatchObject({ measured: 'different-policies', identicalCases: 59, calls: 122 });
});

test('the no-harm gate passes a harmless change and fails a harmful one', async () => {
  const { run } = await labelledProject(gain, { set });
  expect(await run('compare', 'a', 'b', '--require', 'no-harm')).toMatchObject({ code: 0 });
  const harmful = await run('compare', 'b', 'a', '--require', 'no-harm');
  expect(harmful.code).toBe(1);
  expect(harmful.stdout).toContain('a fails the gate');
});

test('a fix aimed at one case is judged on fresh pairs, and a faultless target is called out', async () => {
  const { json, run } = await labelledProject(
    ({ side, serial }) => upTo(side === 'a' && serial === 4 ? 23 : 20),
    { set },
  );
  const fixed = await json('compare', 'a', 'b', '--target', 'TERM 4');
  expect(fixed).toMatchObject({
    verdict: 'adopt',
    reason: 'fixed-on-targets',
    targets: [{ id: 'term 4', pairs: 30 }],
  });
  expect(fixed.calls).toBe(60 + 840);
  expect((await run('compare', 'a', 'b', '--target', 'term 5')).stdout).toContain(
    'could not have shown a gain',
  );
});

test('a probe runs five repeats of its cases and never adopts', async () => {
  const { json } = await labelledProject(gain, { set });
  const queries = upTo(10).map((n) => `term ${n}`);
  expect(await json('compare', 'a', 'b', '--cases', queries.join(','))).toMatchObject({
    reason: 'probe',
    calls: 100,
  });
});

test('too few repeats for adopt are warned of before spending', async () => {
  const { run, calls } = await labelledProject(gain, { set });
  expect((await run('compare', 'a', 'b', '--repeats', '2', '--dry-run')).stderr).toContain(
    'too low for "adopt"',
  );
  expect(calls).toEqual([]);
});

test('several candidates share the baseline and face a higher bar', async () => {
  // Six better cases give p = 1/64: enough alone, and not for one of two.
  const answer = ({ side, serial }) => upTo(side !== 'b' && serial < 6 ? 21 : 20);
  const { json, calls } = await labelledProject(answer, {
    set,
    settings: { variants: { c: { extends: 'a', temperature: 1 } } },
  });
  const { comparisons } = await json('compare', 'a', 'b', 'c');
  expect(comparisons.map(({ reason }) => reason)).toEqual(['may-not-carry-over', 'stopped-early']);
  expect(calls.filter(({ body }) => body.temperature === 1)).toHaveLength(60);
  expect((await json('compare', 'a', 'b')).verdict).toBe('adopt');
});

test("a baseline from git uses that revision's prompt and parser, and today's labels", async () => {
  const { dir, json, run, write } = await labelledProject(({ side }) => (side === 'a' ? 'x' : 'y'), {
    a: { parser: 'code/parse.ts' },
    files: {
      'code/parse.ts':
        "import { n } from './n.ts';\nexport default (_, { candidates }) => candidates.slice(0, n).map((c) => c.id);",
      'code/n.ts': 'export const n = 4;',
    },
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: dir });
  git('init', '-qb', 'main');
  git('add', '.');
  git('commit', '-qm', 'First');
  write('a.md', 'new: {{ query }}');
  write('code/n.ts', 'export const n = 3;');
  write('golden.json', makeSet(8, { good: 3 }));
  const result = await json('compare', 'a@main', 'a', '--repeats', '2');
  expect(result.baseline).toMatchObject({ variant: 'a@main', falseAccepts: 8 });
  expect(result).toMatchObject({ calls: 32, candidate: { falseAccepts: 0 } });
  expect((await run('compare', 'a@nowhere', 'a')).stderr).toContain('git knows no revision "nowhere"');
  expect(git('status', '--porcelain', '--', 'code').toString()).toBe(' M code/n.ts\n');
});
