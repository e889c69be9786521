import { expect, test } from 'vitest';
import { labelledProject, upTo } from './labelled-project.ts';
import { makeSet } from './project.ts';

const withHoldout = (size = 82, from = 60) =>
  makeSet(size, { candidates: 40, good: 20, standing: (serial) => (serial < from ? 'train' : 'holdout') });

/** On train `b` is better. On the holdout, `held` says how many each side accepts. */
const answering =
  (held) =>
  ({ side, serial }) =>
    upTo(serial >= 60 ? held[side] : side === 'a' ? 21 : 20);

test.each([
  ['confirmed', { a: 21, b: 20 }, 0],
  ['inconclusive', { a: 20, b: 20 }, 0],
  ['contradicted', { a: 20, b: 22 }, 1],
])('confirm says %s, gives no totals, and replays for free', async (word, held, code) => {
  const { run, json, ledger, calls } = await labelledProject(answering(held), { set: withHoldout() });
  expect((await run('holdout', 'confirm', 'a', 'b')).stderr).toContain('No look was spent');
  await json('compare', 'a', 'b');
  expect(calls.some(({ serial }) => serial >= 60)).toBe(false);

  const first = await run('holdout', 'confirm', 'a', 'b', '--json');
  expect(first.code).toBe(code);
  const told = { result: word, baseline: 'a', candidate: 'b', cases: 22, looksLeft: 4 };
  expect(JSON.parse(first.stdout)).toEqual({ ...told, replayed: false, calls: 22 * 19 * 2 });
  const again = await run('holdout', 'confirm', 'a', 'b', '--json');
  expect(JSON.parse(again.stdout)).toEqual({ ...told, replayed: true, calls: 0 });
  expect(ledger('look').map(({ result }) => result)).toEqual([word]);

  const later = await run('compare', 'a', 'b', '--require', 'adopt');
  expect(later).toMatchObject({ code, stdout: expect.stringContaining(`answer on this pair: ${word}`) });
  expect((await run('compare', 'a', 'b', '--require', 'no-harm')).code).toBe(code);
  expect((await json('history')).verdicts[0].holdout).toBe(word);
});

test('gap sets the pass rates side by side, and a second variant spends the holdout', async () => {
  const passes = ({ serial }) => upTo(serial < 23 || serial >= 77 ? 20 : 21);
  const { run, json, write } = await labelledProject(passes, { set: withHoldout() });
  const gap = await json('holdout', 'gap', 'a');
  expect(gap).toMatchObject({
    train: { cases: 60, casesPassed: 23 },
    holdout: { cases: 22, casesPassed: 5 },
  });
  expect(gap.p).toBeCloseTo(0.29297, 5);
  expect(gap.holdout.interval[0]).toBeCloseTo(0.10123, 5);
  expect((await run('holdout', 'gap', 'a')).stdout).toMatch(
    /4 more passes would reverse.*Replayed.*4 looks left/s,
  );

  expect((await run('holdout', 'gap', 'b')).code).toBe(2);
  await json('holdout', 'gap', 'b', '--spend');
  expect(await json('holdout', 'status')).toMatchObject({ spent: true, looksLeft: 0 });
  write('b.md', 'c: {{ query }}');
  expect((await run('holdout', 'gap', 'b', '--spend')).stderr).toContain('The holdout is spent');
  write('golden.json', withHoldout(90));
  expect(await json('holdout', 'gap', 'b')).toMatchObject({ holdout: { cases: 8 }, looksLeft: 4 });
});

test('five looks spend the holdout', async () => {
  const set = withHoldout(4, 2);
  const { run, write } = await labelledProject(() => upTo(20), { set });
  const codes = [];
  for (let look = 0; look < 6; look++) {
    set.cases[3].candidates[look].label = 'reject';
    write('golden.json', set);
    codes.push((await run('holdout', 'gap', 'a')).code);
  }
  expect(codes).toEqual([0, 0, 0, 0, 0, 2]);
});

test('a holdout case can be measured in the open only once it is burned, and that is for good', async () => {
  const set = withHoldout(4, 2);
  const { run, json, write } = await labelledProject(() => upTo(20), { set });
  for (const flag of ['--cases', '--target']) {
    expect((await run('compare', 'a', 'b', flag, 'term 3')).stderr).toContain('is a holdout case');
  }
  expect(await json('holdout', 'burn', 'Term 3')).toMatchObject({ query: 'term 3', holdoutCases: 1 });
  write('golden.json', set);
  expect((await json('run', 'a')).cases).toBe(3);
  expect((await json('holdout', 'status')).burned).toMatchObject([{ query: 'term 3' }]);
});

test('a prompt that names a holdout term stops every run before any call', async () => {
  const set = withHoldout(4, 2);
  set.cases[3].query = 'ıspanak';
  const { run, calls } = await labelledProject(() => [], {
    set,
    files: { 'b.md': 'b\nReject ISPANAK. {{ query }}' },
  });
  for (const command of [
    ['check'],
    ['run', 'b'],
    ['compare', 'a', 'b'],
    ['sweep', 'b', '--temperature', '1'],
  ]) {
    expect(await run(...command)).toMatchObject({ code: 2, stderr: expect.stringContaining('b.md:2:') });
  }
  expect(calls).toEqual([]);
});

test('a case that another branch has run is no part of a look, and a twin cannot be imported into train', async () => {
  const ran = { format: 1, at: '2027-01-01T00:00:00Z', type: 'ran', queries: ['term 3'] };
  const { json, run } = await labelledProject(() => upTo(20), {
    set: withHoldout(5, 2),
    files: {
      'ledger.jsonl': JSON.stringify(ran),
      'twin.csv': 'case id,query,id,label\ntwin,term 2,p2-1,yes\n',
    },
  });
  expect((await json('holdout', 'gap', 'a')).holdout.cases).toBe(2);
  expect((await run('check')).stderr).toContain('"term 3" in the holdout has been run');
  await json('import', 'twin.csv');
  expect((await json('run', 'a')).cases).toBe(2);
});
