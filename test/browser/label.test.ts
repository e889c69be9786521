import { expect, test } from 'vitest';
import { makeProject, makeSet } from '../project.ts';
import { accessibilityProblems, HOSTILE, press, soon, useBrowser } from './page.ts';
import { startWorkbench } from './workbench.ts';

const open = useBrowser();

/** Four unlabelled terms, each of six products in the groups A, S and Z. */
async function labelling(options = {}) {
  const set = makeSet(4, { candidates: 6 });
  for (const found of set.cases) {
    found.groups = ['A', 'S', 'Z'].map((letter) => ({ letter, name: `kind ${letter}` }));
    found.candidates = found.candidates.map(({ label: _, ...rest }, index) => ({
      ...rest,
      group: 'AASSZZ'[index],
    }));
  }
  set.cases[0].candidates[0].name = HOSTILE[0];
  const project = makeProject({
    'golden.json': set,
    'p.md': '{{ query }}',
    'mihenk.yaml': {
      variants: { a: { prompt: 'p.md', model: 'builtin:keywords', policies: 'policies.json' } },
    },
  });
  const workbench = await startWorkbench(project);
  const page = await open(`${workbench.url}#/label`, options);
  const at = (name) => page.getByRole('heading', { name, exact: true }).waitFor();
  await at('term 0');
  const cases = () => JSON.parse(project.read('golden.json')).cases;
  const labels = () =>
    cases().map(({ candidates }) => candidates.map(({ label }) => label?.[0] ?? '-').join(''));
  return { project, workbench, page, at, cases, labels };
}

test('labels three terms by keyboard alone', async () => {
  const { page, at, cases, labels, project } = await labelling();
  expect(await page.locator('.groups').innerText()).toContain(HOSTILE[0]);
  await press(page, 'a', 'Shift+A');
  expect(await accessibilityProblems(page)).toEqual([]);
  await press(page, 'Enter');
  await at('term 1');
  await press(page, 'a', 's', 'z', 'a', 'Enter');
  await at('term 2');
  await press(page, '1', 'Enter');
  await at('term 3');

  await soon(labels).toEqual(['aarrrr', 'rraaaa', 'aaaaaa', '------']);
  expect(cases()[0].groups[0].decision).toEqual({ by: 'tester', at: expect.any(String), label: 'accept' });
  expect(cases()[2].groups[0].decision.blanket).toBe(true);
  expect(await page.locator('.progress-text').innerText()).toContain('3 of 4 labelled');

  await page.getByRole('button', { name: 'Write the policies' }).click();
  await page.getByText('Wrote policies.json').waitFor();
  expect(Object.keys(JSON.parse(project.read('policies.json')).policies)).toEqual([
    'term 0',
    'term 1',
    'term 2',
  ]);
});

test('overrules, moves, skips and undoes by keyboard, and asks before rejecting all', async () => {
  const { page, at, cases, labels } = await labelling();
  await press(page, 'Enter');
  await page.getByText('Nothing is chosen').waitFor();
  await press(page, 'Enter');
  await at('term 1');

  await press(page, 'a', 'Shift+A', 'ArrowDown', 'ArrowDown', 'Space');
  await soon(() => labels()[1]).toMatch(/^(r-|-r)----$/);
  await press(page, 'ArrowDown', 'Tab', 'z');
  await soon(() => cases()[1].candidates.filter(({ group }) => group === 'Z').length).toBe(3);
  await press(page, 'Enter');
  await at('term 2');
  await press(page, '.');
  await at('term 3');
  await soon(() => cases()[2].skipped?.by).toBe('tester');
  // Of the accepted group, one product was overruled and the other moved to a rejected group.
  expect(labels()).toEqual(['rrrrrr', 'rrrrrr', '------', '------']);
  expect(cases()[1].groups[0].decision.label).toBe('accept');

  await press(page, 'Backspace', 'Control+z', 'Backspace', 'Backspace');
  await at('term 1');
  await soon(labels).toEqual(['rrrrrr', '------', '------', '------']);
  expect(
    cases()[1]
      .candidates.map(({ group }) => group)
      .join(''),
  ).toBe('AASSZZ');
  expect(cases()[2].skipped).toBeUndefined();
});

test('accepting one product of an open group does not accept the group', async () => {
  const { page, labels } = await labelling();
  await press(page, 'Shift+A', 'ArrowDown', 'ArrowDown', 'Space');
  await page.getByText('Saved', { exact: true }).waitFor();
  await press(page, 'z', 'Enter');
  await soon(() => labels()[0]).toMatch(/^(ar|ra)rraa$/);
});

test('never overwrites an edit that was made elsewhere meanwhile', async () => {
  const { page, at, cases, labels, project } = await labelling();
  const edited = cases();
  edited[0].candidates[5].label = 'accept';
  project.write('golden.json', { format: 1, nextSerial: 4, cases: edited });

  await press(page, 'a', 'Enter');
  await page.getByRole('alert').getByText('Your edit of "term 0" was not saved').waitFor();
  await press(page, 's', 'Enter');
  await soon(labels).toEqual(['-----a', 'rraarr', '------', '------']);

  await page.getByRole('link', { name: 'Look again' }).click();
  await at('term 0');
  await press(page, 'z', 'a', 'z', 'Enter');
  await soon(() => labels()[0]).toBe('aarraa');
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('goes on at once while saves fail, says so, and saves them in order when it can', async () => {
  const { page, at, labels } = await labelling({ allowed: /ERR_FAILED/ });
  await page.route('**/api/edits', (route) => route.abort());
  await press(page, 'a', 'Enter');
  await at('term 1');
  await press(page, 's', 'Enter');
  await at('term 2');
  await press(page, 'ArrowLeft', 'ArrowLeft');
  await at('term 0');
  await press(page, 'a', 'z', 'Enter');
  await page.getByRole('link', { name: 'Holdout' }).click();
  await page.getByRole('alert').getByText('3 edits are not saved').waitFor();
  expect(labels()[0]).toBe('------');

  await page.unroute('**/api/edits');
  await page.getByRole('button', { name: 'Try again' }).click();
  await soon(labels).toEqual(['rrrraa', 'rraarr', '------', '------']);
});
