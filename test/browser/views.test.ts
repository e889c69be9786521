import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { labelledProject, largeSet, upTo } from '../labelled-project.ts';
import { makeProject } from '../project.ts';
import { accessibilityProblems, press, soon, useBrowser } from './page.ts';
import { startWorkbench } from './workbench.ts';

const open = useBrowser();

async function example(name) {
  const project = makeProject();
  await project.json('init', '--example', name);
  return project;
}

test('settling an audit finding changes the verdict, from the stored replies', async () => {
  const project = await example('grocery');
  await project.json('compare', 'baseline', 'multipack');
  const ledger = project.read('ledger.jsonl');
  const page = await open((await startWorkbench(project)).url);
  await page.getByText('The labels may be to blame').waitFor();
  await page.getByRole('link', { name: 'Open the audit' }).click();
  const badge = () => page.locator('.badge').first().innerText();
  await soon(badge).toBe('TRADE-OFF');
  expect(await accessibilityProblems(page)).toEqual([]);

  const group = () =>
    JSON.parse(project.read('golden.json')).cases.find(({ query }) => query === 'noodle').groups[3];
  const reject = page
    .locator('.finding-card', { hasText: '"noodle" accepts multipack' })
    .getByRole('button', { name: 'Reject them' });
  await reject.click();
  await soon(badge).toBe('ADOPT');
  expect(group().decision).toMatchObject({ label: 'reject', by: 'tester' });
  await page.locator('.findings[aria-busy=false]').waitFor();
  await page.getByRole('button', { name: 'Undo' }).click();
  await soon(badge).toBe('TRADE-OFF');
  expect(group().decision).toMatchObject({ label: 'accept', blanket: true });

  await reject.click();
  await soon(badge).toBe('ADOPT');
  await page.getByRole('link', { name: 'Verdict', exact: true }).click();
  await page.getByText('It was recorded as TRADE-OFF').waitFor();
  await page.getByRole('link', { name: 'History' }).click();
  await page.getByText('was trade-off').waitFor();
  expect(await page.locator('.chart svg').count()).toBe(2);
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.getByRole('link', { name: 'Holdout' }).click();
  await page.getByText('Cases held out').waitFor();
  expect(await accessibilityProblems(page)).toEqual([]);
  expect(project.read('ledger.jsonl')).toBe(ledger);
});

test('a buried facet is asked in place', async () => {
  const project = await example('grocery');
  const page = await open(`${(await startWorkbench(project)).url}#/audit`);
  const ask = page.locator('.finding-card', { hasText: 'multipack was never asked' }).locator('.ask').first();
  const query = await ask.getByRole('link').innerText();
  const labels = () => {
    const { candidates } = JSON.parse(project.read('golden.json')).cases.find(
      (found) => found.query === query,
    );
    const accepted = candidates.filter(({ label }) => label === 'accept');
    const packs = accepted.filter(({ name }) => /\d+\s*x\s*\d+/i.test(name)).length;
    return { packs, others: accepted.length - packs };
  };
  const before = labels();
  expect(before.packs).toBeGreaterThan(0);
  await ask.getByRole('button', { name: /reject/i }).click();
  await soon(labels).toEqual({ packs: 0, others: before.others });
  await soon(() => ask.getByRole('link').innerText()).not.toBe(query);
});

test('shows the price first, then runs a comparison that can be stopped and resumed', async () => {
  let release = () => {};
  const held = new Promise((resolve) => (release = resolve));
  let answered = 0;
  const project = await labelledProject(
    async ({ side }) => {
      if (++answered > 10) await held;
      return upTo(side === 'a' ? 24 : 20);
    },
    { set: largeSet(), a: { price: { input: 1, output: 1 } } },
  );
  const page = await open(`${(await startWorkbench(project)).url}#/variants`);
  await soon(() => page.locator('del mark').allInnerTexts()).toEqual(['a']);
  expect(await page.locator('ins mark').allInnerTexts()).toEqual(['b']);

  const start = () => page.getByRole('button', { name: 'Start the comparison' }).click();
  await page.getByLabel('Repeats').fill('8');
  await press(page, 'Enter');
  await page.getByText('960 new calls for 60 cases × 8 repeats').waitFor();
  expect(await page.locator('.price').innerText()).toMatch(/^About \$0\.\d+$/);
  expect(project.calls).toHaveLength(0);
  expect(await accessibilityProblems(page)).toEqual([]);

  await start();
  await page.getByText(/^10 of \d+ calls/).waitFor();
  await page.reload();
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('button', { name: 'Give up on them' }).click();
  await page.getByText('Stopped after 10 calls').waitFor();
  release();

  await page.getByLabel('Repeats').fill('8');
  await press(page, 'Enter');
  await page.getByText('950 new calls').waitFor();
  await start();
  await page.getByRole('link', { name: 'See the verdict' }).click();
  await page.getByRole('heading', { name: /^Adopt b/ }).waitFor();
  expect(await page.locator('.interval.good').innerText()).toMatch(/240\s*→\s*to\s*0/);
  expect(project.ledger('verdict')).toMatchObject([{ verdict: 'adopt' }]);
});

test('a lone variant is compared with its last commit', async () => {
  const project = makeProject({
    'golden.json': largeSet(),
    'p.md': 'Choose.\n{{ query }}\n',
    'mihenk.yaml': { variants: { only: { prompt: 'p.md', model: 'builtin:keywords' } } },
  });
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=t', '-c', 'user.email=t@example.test', '-c', 'commit.gpgsign=false', ...args],
      { cwd: project.dir, stdio: 'ignore' },
    );
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) git(...args);
  project.write('p.md', 'Choose.\nReject "packs".\n{{ query }}\n');
  const page = await open(`${(await startWorkbench(project)).url}#/variants`);
  await soon(() => page.locator('ins, del').allTextContents()).toEqual(['+Reject "packs".']);
  await page.getByRole('button', { name: 'Show the price' }).click();
  await page.getByText('Free', { exact: true }).waitFor();
});

test('draws sweeps, loading the plotting code only then, and shows an answer case', async () => {
  const project = await example('support');
  await project.json('sweep', 'baseline', '--max-tokens', '4,6,8', '--repeats', '1');
  await project.json('compare', 'limit6', 'limit8', '--repeats', '1');
  const page = await open((await startWorkbench(project)).url);
  await page.getByRole('radio', { name: /^Better/ }).check();
  await page.locator('a.case-row').first().click();
  expect(await page.locator('.replies').first().innerText()).toContain('truncated');
  expect(await page.locator('.items').innerText()).toMatch(/must contain.*0\/1\s*miss\s*1\/1/s);
  await press(page, 'Escape');

  const scriptBytes = () =>
    page.evaluate(
      "performance.getEntriesByType('resource').reduce((sum, { name, decodedBodySize }) => sum + (name.endsWith('.js') ? decodedBodySize : 0), 0)",
    );
  const atStart = await scriptBytes();
  await page.getByRole('link', { name: 'Sweeps' }).click();
  const accuracy = page.getByRole('img', { name: 'Accuracy by output limit' });
  await soon(() => accuracy.locator('title').allTextContents()).toEqual(['4: 0.0%', '6: 54.5%', '8: 100.0%']);
  expect((await scriptBytes()) - atStart).toBeGreaterThan(200_000);
  expect(await accessibilityProblems(page)).toEqual([]);
});

test('every view says what to do in an empty folder, and names a broken file', async () => {
  const project = makeProject();
  const page = await open((await startWorkbench(project)).url);
  const titles = {
    Verdict: 'No verdict yet',
    Label: 'No products to label',
    Audit: 'No labels to audit',
    Variants: 'No variants yet',
    Sweeps: 'No sweep yet',
    History: 'No history yet',
    Holdout: 'There is no holdout',
  };
  for (const [view, title] of Object.entries(titles)) {
    await page.getByRole('link', { name: view, exact: true }).click();
    await page.getByRole('heading', { name: title }).waitFor();
  }
  expect(await accessibilityProblems(page)).toEqual([]);

  project.write('golden.json', '{\n"format": 1,,');
  await page.getByRole('link', { name: 'Label' }).click();
  await page.getByRole('alert').getByText('golden.json:2: this is not valid JSON').waitFor();
  project.write('golden.json', largeSet());
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByRole('heading', { name: 'Every term is labelled' }).waitFor();
});
