import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { compare, compareMany, confirmHoldout, importTable, report } from '../../src/index.ts';
import { makeProject } from '../project.ts';
import { drawResults, drawsFrom } from '../seeded-comparisons.ts';
import { soon, useBrowser } from './page.ts';
import { startWorkbench } from './workbench.ts';

const open = useBrowser();

/** Letters and digits alone, since each format escapes and spaces the rest in its own way. */
const bare = (text) => text.replace(/&#\d+;|[^\p{L}\p{N}]/gu, '');
const upTo = (size) => Array.from({ length: size }, (_, n) => n);

/** A project of recordings. Each variant is a function that says whether it answers case n with "yes". */
async function recordedProject(size, variants, splitOf = (_n) => 'train') {
  const table = (head, row) => [head, ...upTo(size).map((n) => `question ${n},${row(n)}`)].join('\n');
  const names = Object.keys(variants);
  const project = makeProject({
    'cases.csv': table('input,equals,split', (n) => `yes,${splitOf(n)}`),
    'mihenk.yaml': {
      variants: Object.fromEntries(names.map((name) => [name, { decisions: `${name}.csv` }])),
    },
    ...Object.fromEntries(
      names.map((name) => [`${name}.csv`, table('input,output', (n) => (variants[name](n) ? 'yes' : 'no'))]),
    ),
  });
  await importTable({ dir: project.dir, file: 'cases.csv' });
  return { ...project, table };
}

/** Each report, and the page, must lead with this headline. Gives the JUnit. */
async function expectEverywhere(project, headline, badge) {
  const written = async (name) => {
    await report({ dir: project.dir, file: `${project.dir}/${name}` });
    return project.read(name);
  };
  const [title, , first] = (await written('again.md')).split('\n');
  expect([title.startsWith(`### ${badge}:`), bare(first)]).toEqual([true, bare(headline)]);
  const junit = await written('again.xml');
  expect(bare(/<system-out>(.*?)<\/system-out>/s.exec(junit)[1])).toMatch(
    new RegExp(`^${bare(badge + headline)}`),
  );
  await written('again.html');
  for (const url of [pathToFileURL(`${project.dir}/again.html`).href, (await startWorkbench(project)).url]) {
    const page = await open(url);
    await soon(() => page.locator('h1').innerText()).toBe(headline);
    expect(await page.locator('.kicker .badge').innerText()).toBe(badge);
  }
  return junit;
}

test.for([1, 2, 3, 4, 5, 6])(
  'seed %i has one answer in the exit code, the JSON, the terminal, each report and the page',
  async (seed) => {
    const draws = drawsFrom(seed);
    const [first, second] = [0, 1].map(() => drawResults(draws, 60, 1));
    const project = await recordedProject(60, {
      old: (n) => first[n].baseline[0],
      one: (n) => first[n].candidate[0],
      two: (n) => second[n].candidate[0],
    });
    const candidates = seed % 2 === 0 ? ['one'] : ['one', 'two'];
    const flags = ['compare', 'old', ...candidates, '--require', ['adopt', 'no-harm', 'not-worse'][seed % 3]];

    const asJson = await project.run(...flags, '--json', '--report', 'first.xml');
    const { met, headline } = JSON.parse(asJson.stdout);
    const printed = await project.run(...flags, '--report', 'first.md');
    expect([asJson.code, printed.code]).toEqual([Number(!met), Number(!met)]);
    expect(printed.stdout.split('\n')[0].endsWith(headline)).toBe(true);
    const [, badge] = /^### ([A-Z -]+):/.exec(project.read('first.md'));

    const junit = await expectEverywhere(project, headline, badge);
    expect(junit.includes('<failure')).toBe(!met);
    expect([project.read('again.md'), junit]).toEqual([project.read('first.md'), project.read('first.xml')]);
  },
);

test('once the holdout contradicts the leader, everything names the next best', async () => {
  const isTrain = (n) => n < 60;
  const project = await recordedProject(
    90,
    {
      old: (n) => !isTrain(n) || n < 20,
      fitted: isTrain,
      good: (n) => !isTrain(n) || n < 45,
      idle: (n) => !isTrain(n) || n < 21,
    },
    (n) => (isTrain(n) ? 'train' : 'holdout'),
  );
  const all = { dir: project.dir, baseline: 'old', candidates: ['fitted', 'good', 'idle'] };
  expect((await compareMany(all)).headline).toMatch(/^Ship fitted/);
  const sides = { dir: project.dir, baseline: 'old', candidate: 'fitted' };
  expect((await confirmHoldout(sides)).result).toBe('contradicted');

  const headline = 'Ship good, the first in the ranking that is adopted.';
  await expectEverywhere(project, headline, 'ADOPT');
  const again = await compareMany({ ...all, report: `${project.dir}/now.md` });
  expect(again).toMatchObject({ met: true, headline, candidate: { variant: 'good' } });
  expect(project.read('now.md')).toContain(headline);
  expect(await compare(sides)).toMatchObject({
    verdict: 'not-shown',
    reason: 'holdout-contradicted',
    met: false,
  });
});

test("when labels change so that another candidate is best, the page and the reports give today's winner", async () => {
  const project = await recordedProject(100, {
    old: (n) => n < 10,
    better: (n) => n < 90,
    good: (n) => n < 60,
    idle: (n) => n < 10,
    poor: () => false,
  });
  const { headline } = await compareMany({
    dir: project.dir,
    baseline: 'old',
    candidates: ['better', 'good', 'idle', 'poor'],
  });
  expect(headline).toMatch(/^Ship better/);
  project.write(
    'mended.csv',
    project.table('input,equals', (n) => (n < 60 ? 'yes' : 'no')),
  );
  await importTable({ dir: project.dir, file: 'mended.csv', overwrite: true });
  await expectEverywhere(project, 'Ship good, the first in the ranking that is adopted.', 'ADOPT');
});
