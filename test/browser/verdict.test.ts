import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { report as writeReport } from '../../src/features/report/report.ts';
import { pastSweeps } from '../../src/features/sweep/past-sweeps.ts';
import { openProject } from '../../src/project/project.ts';
import { labelledProject } from '../labelled-project.ts';
import { makeSet } from '../project.ts';
import { accessibilityProblems, HOSTILE, press, soon, useBrowser } from './page.ts';
import { startWorkbench } from './workbench.ts';

const open = useBrowser();

const WORST = `term 3 ${HOSTILE[1]} #?&=%`;

/** `b` gets both products wrong on one term, misses one on another, and mends a third. The last is held out. */
async function compared() {
  const set = makeSet(9, { standing: (serial) => (serial === 8 ? 'holdout' : 'train') });
  set.cases[8].query = 'kumquat';
  set.cases[3].query = WORST;
  Object.assign(set.cases[3].candidates[0], { name: HOSTILE[0] });
  Object.assign(set.cases[3].candidates[2], { name: HOSTILE[1], price: 5 });
  const wrong = { a1: [1, 2, 4], b3: `{"accept": [2, 3]} ${HOSTILE[0]}`, b5: [1] };
  const project = await labelledProject(({ side, serial }) => wrong[side + serial] ?? [1, 2], {
    set,
    a: { deterministic: true },
  });
  const { id } = await project.json('compare', 'a', 'b', '--repeats', '2');
  return { project, id };
}

async function report(project, subject) {
  await writeReport({ dir: project.dir, file: join(project.dir, 'report.html'), id: subject.id });
  return pathToFileURL(join(project.dir, 'report.html')).href;
}

test.each(['workbench', 'report on disk'])('the %s shows which products changed', async (where) => {
  const { project, id } = await compared();
  const url =
    where === 'workbench'
      ? (await startWorkbench(project)).url
      : await report(project, { type: 'verdict', id });
  const page = await open(url);
  const names = () => page.locator('.case-name b').allInnerTexts();
  await soon(names).toEqual([WORST, 'term 5', 'term 1', 'term 0', 'term 2', 'term 4', 'term 6', 'term 7']);
  expect(await page.locator('h1').innerText()).toMatch(/^Keep a/);
  expect(await page.locator('.interval .from-to').allTextContents()).toEqual(['1→ to 1', '0→ to 2']);
  expect(await page.content()).not.toContain('kumquat');
  expect(await accessibilityProblems(page)).toEqual([]);

  await page.locator('a.case-row').first().press('Enter');
  await page.locator('.items').waitFor();
  // The case has an address of its own.
  await page.reload();
  const sheet = page.getByRole('dialog');
  await soon(() =>
    sheet
      .locator('tbody tr')
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))),
  ).toEqual([
    [`${HOSTILE[1]} #3`, '5.00', 'reject', '0/2', "2/2false acceptthe basket's pick"],
    [`${HOSTILE[0]} #1`, '10.00', 'accept', "2/2the basket's pick", '0/2miss'],
  ]);
  expect(await sheet.locator('.basket').last().innerText()).toMatch(/wrong pick\s*in 2 of 2 repeats/);
  const replies = sheet.locator('.replies').last();
  await replies.getByText('The prompt').click();
  expect(await replies.locator('pre').allTextContents()).toEqual([
    project.calls.find(({ side, serial }) => side === 'b' && serial === 3).prompt,
    `{"accept": [2, 3]} ${HOSTILE[0]}`,
  ]);
  expect(await page.locator('img').count()).toBe(0);
  expect(await accessibilityProblems(page)).toEqual([]);

  await press(page, 'ArrowRight');
  await sheet.getByRole('heading', { name: 'term 5' }).waitFor();
  await press(page, 'Escape');
  await page.getByLabel('Find a case').fill('TERM 7');
  await soon(names).toEqual(['term 7']);
  await page.getByLabel('Find a case').fill('product 6-2');
  await soon(names).toEqual(['term 6']);
});

test("a case's address keeps to its verdict, which tells of an edited prompt and a traded error", async () => {
  const project = await labelledProject(
    ({ side, serial }) => (serial > 0 ? [1, 2] : side === 'a' ? [1] : [1, 2, 3]),
    { set: makeSet(40) },
  );
  await project.json('compare', 'a', 'b', '--repeats', '1');
  const page = await open((await startWorkbench(project)).url);
  await page.getByRole('radio', { name: 'Traded 1' }).check();
  await page.locator('a.case-row').click();
  await page.locator('.items').waitFor();
  await project.json('compare', 'b', 'a', '--repeats', '1');
  project.write('b.md', `${project.read('b.md')} Be brief.`);
  await page.reload();
  await page.getByText('b has been edited since this comparison').waitFor();
  expect(await page.locator('.kicker').first().innerText()).toContain('b against a');
  await press(page, 'Escape');
  await page.evaluate("dispatchEvent(new Event('beforeprint'))");
  expect(await page.locator('a.case-row').count()).toBe(40);
});

test('a report gives its verdict without scripts too', async () => {
  const { project, id } = await compared();
  const page = await open(await report(project, { type: 'verdict', id }), { javaScriptEnabled: false });
  expect(await page.title()).toMatch(/^REJECT: Keep a: b makes more misses/);
  expect(await page.locator('tr', { hasText: 'misses' }).locator('td').nth(2).innerText()).toBe('2 (12.5%)');
});

test("a sweep's report draws its charts from disk", async () => {
  const project = await labelledProject(({ body }) => (body.temperature > 0.5 ? [1] : [1, 2]));
  await project.json('sweep', 'a', '--temperature', '0,1', '--repeats', '2');
  const [{ id }] = pastSweeps(openProject(project));
  const page = await open(await report(project, { type: 'sweep', id }));
  const accuracy = page.getByRole('img', { name: 'Accuracy by temperature' });
  await soon(() => accuracy.locator('title').allTextContents()).toEqual(['0: 100.0%', '1: 0.0%']);
  expect(await accessibilityProblems(page)).toEqual([]);
});
