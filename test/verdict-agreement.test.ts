import { expect, test } from 'vitest';
import { answerProject, lines, yesNo } from './answer-project.ts';
import { labelledProject, upTo } from './labelled-project.ts';
import { makeSet } from './project.ts';
import { warmProject } from './warm-command.ts';

test('every file of a recording counts, in whatever order they are listed', async () => {
  const file = (wrong) =>
    `query,id,label\n${lines(40, (n) => lines(10, (id) => `term ${n},p${id},${Number(id < wrong)}`))}`;
  const variants = {
    one: { decisions: 'two.csv' },
    goodFirst: { decisions: ['none.csv', 'four.csv'] },
    badFirst: { decisions: ['four.csv', 'none.csv'] },
  };
  const { json } = warmProject({
    'none.csv': file(0),
    'two.csv': file(2),
    'four.csv': file(4),
    'mihenk.yaml': { variants },
  });
  await json('import', 'none.csv');
  for (const name of ['goodFirst', 'badFirst'])
    expect(await json('compare', 'one', name)).toMatchObject({
      verdict: 'not-shown',
      reason: 'no-difference',
    });
});

test('a model that fails everywhere is worse, even in four clusters, and one cluster gives no impossible figure', async () => {
  const project = (clusters) =>
    answerProject(`query,cluster,contains\n${lines(40, (n) => `term ${n},c${n % clusters},yes`)}`, (side) =>
      side === 'a' ? 'yes' : 'no',
    );
  const flags = ['compare', 'a', 'b', '--require', 'not-worse', '--repeats', '2'];
  expect(await (await project(4)).run(...flags)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^HARM FOUND/),
  });
  const { run, json } = await project(1);
  expect((await json(...flags)).changes.misses).toMatchObject({ ceiling: 40, range: [-40, 40] });
  expect((await run('compare', 'a', 'b')).stdout).toContain(
    'It makes more misses here, though that could be luck among 1 independent case.',
  );
});

test('a gate that one of several candidates fails says so first, and in each report and the history', async () => {
  const { run, json, read } = await answerProject(yesNo(60), (side, n) =>
    n < { a: 20, b: 40, c: 0 }[side] ? 'no' : 'yes',
  );
  expect(await run('compare', 'a', 'b', 'c', '--require', 'no-harm')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^1 of 2 candidates pass the gate/),
  });
  for (const name of ['r.md', 'r.xml']) await json('report', name);
  expect(read('r.md')).toMatch(/^### HARM FOUND: b against a/);
  expect(read('r.xml')).toMatch(/name="b against a".*<failure.*name="c against a"/s);
  expect((await run('history')).stdout).toContain('harm found');
});

test('of several that are as good, the cheapest is the one to ship', async () => {
  const price = (input) => ({ price: { input, output: 0 } });
  const { run, json, read } = await answerProject(
    yesNo(200),
    (side, n) => (side !== 'b' && n === 0 ? 'no' : 'yes'),
    {
      a: price(10),
      b: price(9),
      c: price(1),
    },
  );
  expect((await run('compare', 'a', 'c', 'b', '--for', 'cost')).stdout).toMatch(
    /^ADOPT {2}Ship c, which saves most/,
  );
  await json('report', 'r.md');
  expect(read('r.md')).toMatch(/^### ADOPT: c against a/);
});

test('the Markdown report lists the largest gains', async () => {
  const { json, read } = await labelledProject(({ side, serial }) => upTo(side === 'a' ? 3 + serial : 2), {
    set: makeSet(8, { candidates: 12, good: 2 }),
  });
  await json('compare', 'a', 'b', '--repeats', '1');
  await json('report', 'r.md');
  expect(read('r.md').match(/^\| term \d/gm)).toEqual([7, 6, 5, 4, 3].map((n) => `| term ${n}`));
});
