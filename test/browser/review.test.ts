import { expect, test } from 'vitest';
import { answerProject, lines } from '../answer-project.ts';
import { accessibilityProblems, HOSTILE, press, soon, useBrowser } from './page.ts';
import { startWorkbench } from './workbench.ts';

const open = useBrowser();

test('a review by keyboard outlasts a restart, and ends on the verdict', async () => {
  const project = await answerProject(
    `input\n${lines(7, (n) => `term ${n}`)}`,
    (name, n) => `${HOSTILE[0]} is ${name === 'a' ? 'rude' : 'kind'} ${n}`,
  );
  await project.json('compare', 'a', 'b');
  const workbench = await startWorkbench(project);
  const page = await open(workbench.url, { allowed: /ERR_CONNECTION|beforeunload/ });
  await page.getByRole('link', { name: 'Review the differences' }).click();
  const asked = page.locator('.asked p');
  const answer = async () => press(page, (await asked.innerText()).includes('kind') ? 'y' : 'n');
  const grades = () => JSON.parse(project.read('golden.json')).cases.flatMap(({ grades = [] }) => grades);
  expect(await asked.innerText()).toContain(HOSTILE[0]);
  expect(await page.locator('main').innerText()).toContain('14 left');
  expect(await accessibilityProblems(page)).toEqual([]);

  await press(page, 'y', 'u');
  await answer();
  await soon(() => page.locator('main').innerText()).toMatch(/13 left · Saved/);
  await workbench.stop();
  await answer();
  await page.getByText('1 answer is not saved yet').waitFor();
  await startWorkbench(project);
  await page.reload();
  for (let left = 12; left > 0; left--) await answer();
  await page.getByRole('link', { name: 'See the verdict' }).click();
  await page.getByText('Adopt b: it makes fewer bad answers').waitFor();
  expect(grades().map(({ output, label }) => output.includes('kind') === (label === 'accept'))).toEqual(
    Array(14).fill(true),
  );
});
