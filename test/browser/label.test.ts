import { expect, test } from 'vitest';
import { makeSet } from '../project.ts';
import { warmProject } from '../warm-command.ts';
import { accessibilityProblems, HOSTILE, press, soon, useBrowser } from './page.ts';
import { startWorkbench } from './workbench.ts';

const open = useBrowser();

/** Four unlabelled terms, each of six products in the groups A, S and Z. */
async function labelling({ change = (_cases) => {}, ...options } = {}) {
  const set = makeSet(4, { candidates: 6 });
  for (const found of set.cases) {
    found.groups = ['A', 'S', 'Z'].map((letter) => ({ letter, name: `kind ${letter}` }));
    found.candidates = found.candidates.map(({ label: _, ...rest }, index) => ({
      ...rest,
      group: 'AASSZZ'[index],
    }));
  }
  set.cases[0].candidates[0].name = HOSTILE[0];
  change(set.cases);
  const project = warmProject({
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

  await page.reload();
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

  await press(page, 'Backspace');
  await at('term 2');
  await press(page, 'Control+z');
  await at('term 1');
  await press(page, 'Backspace', 'Backspace');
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

test('a choice made in one tab meets the answer from another in a notice that shows both', async () => {
  const { page, at, labels, workbench } = await labelling();
  await press(page, 'a');
  const other = await open(`${workbench.url}#/label`, { context: page.context() });
  await other.getByRole('heading', { name: 'term 0' }).waitFor();
  await press(other, 's', 'Enter');
  await soon(() => labels()[0]).toBe('rraarr');

  await page.bringToFront();
  // Without a window, a tab gets no event when it comes to the front.
  await Promise.all([page.waitForResponse(/questions/), page.evaluate("dispatchEvent(new Event('focus'))")]);
  await press(page, 'Enter');
  await soon(() => page.getByRole('alert').innerText()).toMatch(
    /"term 0" was not saved.*Yours: accepts A · rejects S Z\s+Saved: accepts S · rejects A Z/s,
  );
  expect(labels()[0]).toBe('rraarr');
  await page.getByRole('link', { name: 'Look again' }).click();
  await at('term 0');
  await press(page, 'z', 'Enter');
  await soon(() => labels()[0]).toBe('aarraa');
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('answers outlast a restart and a reload, and a save whose reply is lost counts once', async () => {
  const { page, at, labels, workbench, project } = await labelling({
    allowed: /ERR_|beforeunload|NetworkError/,
  });
  await workbench.stop();
  for (const [index, letter] of ['a', 's', 'z'].entries()) {
    await press(page, letter, 'Enter');
    await at(`term ${index + 1}`);
  }
  await page.getByText('3 edits are not saved').waitFor();
  const again = await startWorkbench(project);
  expect(again.url).toBe(workbench.url);
  await page.getByRole('button', { name: 'Try again' }).click();
  await soon(labels).toEqual(['aarrrr', 'rraarr', 'rrrraa', '------']);
  // The file is written before the page has the reply.
  await page.getByText('Saved', { exact: true }).waitFor();

  await page.route('**/api/edits', async (route) => {
    const request = route.request();
    await fetch(request.url(), {
      method: 'POST',
      headers: { 'idempotency-key': request.headers()['idempotency-key'] },
      body: request.postData(),
    });
    await route.abort();
  });
  await press(page, 'a', 'Enter');
  await page.getByText('1 edit is not saved').waitFor();
  await page.unroute('**/api/edits');
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByText('Saved', { exact: true }).waitFor();
  await press(page, 'Backspace');
  await soon(() => labels()[3]).toBe('------');
  await page.getByText('Saved', { exact: true }).waitFor();

  await again.stop();
  await press(page, 's', 'Enter');
  await page.getByText('1 edit is not saved').waitFor();
  await startWorkbench(project);
  await page.reload();
  await soon(() => labels()[3]).toBe('rraarr');
});

test('a choice is kept until it is saved, and no slip of the hand saves another', async () => {
  const { page, at, labels, cases } = await labelling();
  const term = (name) => page.getByRole('link', { name }).click();
  await press(page, 'a', 'Enter');
  await at('term 1');
  await press(page, 'z', 'Backspace', 'Backspace', 's');
  await term('term 3');
  await page.reload();
  await page.getByText('1 unsaved').waitFor();
  await term('term 1');
  await at('term 1');
  await term('term 1');
  await press(page, 'a', 'Enter');
  await at('term 2');

  await press(page, 'Shift+A');
  await page.getByRole('combobox').first().press('ArrowDown');
  await press(page, 'Escape');
  await page.getByRole('button', { name: 'Skip' }).dblclick();
  await at('term 3');
  await page.getByText('Saved', { exact: true }).waitFor();
  expect(labels()).toEqual(['aarrrr', 'aaaarr', '------', '------']);
  expect(cases().map(({ skipped }) => skipped?.by)).toEqual([undefined, undefined, 'tester', undefined]);
  expect(
    cases()[2]
      .candidates.map(({ group }) => group)
      .join(''),
  ).toBe('AASSZZ');
});

test('a new group is not rejected unasked, and turning an imported group over changes its products', async () => {
  const { page, at, labels } = await labelling({
    change(cases) {
      for (const item of cases[0].candidates.slice(0, 4)) item.label = 'accept';
      for (const item of cases[1].candidates)
        Object.assign(item, { label: 'accept', overruled: { by: 'import', at: '2026' } });
      cases[2].candidates[0].label = 'accept';
      cases[3] = { ...cases[3], groups: [], candidates: [] };
    },
  });
  await press(page, 'Enter');
  await page.getByText('Save again to reject Z.').waitFor();
  await press(page, 'Enter');
  await at('term 2');
  await press(page, 'ArrowLeft');
  await at('term 1');
  await press(page, 's', 'Enter');
  await at('term 2');
  await press(page, 'a', 's', 'z', 'Enter');
  await at('Every term is labelled');
  await soon(labels).toEqual(['aaaarr', 'aarraa', 'aaaaaa', '']);
  await page.getByLabel('Find a term').fill('product 2-');
  await soon(() => page.locator('.term-list li').allTextContents()).toEqual(['term 2answered']);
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
