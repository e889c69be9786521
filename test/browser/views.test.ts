import { join } from 'node:path';
import { expect, test } from 'vitest';
import { labelledProject, largeSet, upTo } from '../labelled-project.ts';
import { listen } from '../model-server.ts';
import { commit, makeSet } from '../project.ts';
import { warmProject } from '../warm-command.ts';
import { WIRE_FORMATS } from '../wire-formats.ts';
import { accessibilityProblems, press, soon, useBrowser } from './page.ts';
import { startWorkbench } from './workbench.ts';

const open = useBrowser();

async function example(name) {
  const project = warmProject();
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
  await soon(badge).toBe('PENDING');
  expect(group().decision).toMatchObject({ label: 'reject', by: 'tester' });

  await page.getByRole('button', { name: 'Undo' }).click();
  await soon(badge).toBe('TRADE-OFF');
  expect(group().decision).toMatchObject({ label: 'accept', blanket: true });

  await reject.click();
  await soon(badge).toBe('PENDING');
  await page.getByRole('link', { name: 'Verdict', exact: true }).click();
  await page.getByText('It was recorded as TRADE-OFF').waitFor();
  expect(await page.locator('h1').innerText()).toMatch(/^Keep baseline for now.*pending its last checks/);
  await page.getByRole('link', { name: 'History' }).click();
  await page.getByText('was trade-off').waitFor();
  expect(await page.locator('.chart svg').count()).toBe(2);
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.getByRole('link', { name: 'Holdout' }).click();
  await page.getByText('Cases held out').waitFor();
  expect(await accessibilityProblems(page)).toEqual([]);
  expect(project.read('ledger.jsonl')).toBe(ledger);
});

test('a buried facet is asked in place, for the listed products alone, and a dismissal can be undone', async () => {
  const set = makeSet(3, { candidates: 6, good: 3 });
  for (const { candidates } of set.cases) {
    for (const at of [1, 2, 3, 4]) candidates[at].name += ` ${at + 2}x1 L`;
    candidates[2].overruled = { by: 'someone', at: '2026' };
    candidates[3].label = undefined;
  }
  const project = warmProject({ 'golden.json': set, 'mihenk.yaml': { facets: { multipack: '\\d+x\\d+' } } });
  const page = await open(`${(await startWorkbench(project)).url}#/audit`, {
    allowed: /ERR_FAILED|beforeunload/,
  });
  const labels = () =>
    JSON.parse(project.read('golden.json')).cases.map(({ candidates }) =>
      candidates.map(({ label }) => label?.[0] ?? '-').join(''),
    );
  for (const name of ['accept under term 0', 'reject under term 1', 'Leave']) {
    await page.getByRole('button', { name }).click();
    await page.getByText('Saved').waitFor();
    await page.locator('.findings[aria-busy=false]').waitFor({ state: 'attached' });
  }
  expect(labels()).toEqual(['aaa-rr', 'arr-rr', 'aaa-rr']);
  await press(page, 'Control+z');
  await page.getByRole('button', { name: 'accept under term 2' }).waitFor();
  await page.getByRole('button', { name: 'Undo' }).click();
  await soon(() => labels()[1]).toBe('aaa-rr');
  await page.locator('.findings[aria-busy=false]').waitFor();
  await page.route('**/api/settle', (route) => route.abort());
  await page.getByRole('button', { name: 'Leave' }).click();
  await page.getByText('may not be saved').waitFor();
  await page.unroute('**/api/settle');
  await page.reload();
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByText('1 finding left as it is').click();
  await page.getByRole('button', { name: 'Bring it back' }).click();
  await page.getByRole('button', { name: 'accept under term 2' }).waitFor();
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
  await page.getByRole('button', { name: 'Show the price' }).click();
  await page.getByText(/At the very most, [\d,]+ new calls/).waitFor();
  await page.getByLabel('Repeats').fill('8');
  await press(page, 'Enter');
  await page.getByText('960 new calls for 60 cases × 8 repeats').waitFor();
  expect(await page.locator('.price').innerText()).toMatch(/^About \$0\.\d+$/);
  expect(project.calls).toHaveLength(0);
  expect(await accessibilityProblems(page)).toEqual([]);

  await start();
  await page.getByText(/^10 of \d+ calls/).waitFor();
  const settings = project.read('mihenk.yaml');
  project.write('mihenk.yaml', 'variants: [');
  await page.reload();
  await page.getByText('This cannot be shown').waitFor();
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('button', { name: 'Give up on them' }).click();
  await page.getByText('Stopped after 10 calls').waitFor();
  release();
  project.write('mihenk.yaml', settings);

  await page.getByRole('link', { name: 'History' }).click();
  await page.getByRole('link', { name: 'Variants', exact: true }).click();
  await page.getByRole('button', { name: 'Show the price' }).click();
  await page.getByText('950 new calls').waitFor();
  await page.getByRole('button', { name: 'Resume' }).click();
  await page.getByRole('link', { name: 'See the verdict' }).click();
  await page.getByRole('heading', { name: /^Adopt b/ }).waitFor();
  expect(await page.locator('.interval.good').innerText()).toMatch(/240\s*→\s*to\s*0/);
  expect(project.ledger('verdict')).toMatchObject([{ verdict: 'adopt' }]);
});

test('a lone variant is compared with its last commit', async () => {
  const project = warmProject({
    'golden.json': largeSet(),
    'p.md': 'Choose.\n{{ query }}\n',
    'policies.json': { format: 1, policies: {} },
    'mihenk.yaml': {
      variants: { only: { prompt: 'p.md', model: 'builtin:keywords', policies: 'policies.json' } },
    },
  });
  commit(project);
  project.write('policies.json', { format: 1, policies: { 'term 1': 'Accept all.' } });
  project.write('p.md', 'Choose.\nReject "packs".\n{{ query }}\n');
  const page = await open(`${(await startWorkbench(project)).url}#/variants`);
  await soon(() => page.locator('ins, del').allTextContents()).toEqual(
    expect.arrayContaining(['+Reject "packs".', expect.stringContaining('Accept all.')]),
  );
  await page.getByRole('button', { name: 'Show the price' }).click();
  await page.getByText('Free', { exact: true }).waitFor();
});

test('a cell of the confusion matrix leads to its cases, and the audit gives one another class', async () => {
  const project = await example('tickets');
  await project.json('compare', 'baseline', 'described');
  const page = await open((await startWorkbench(project)).url);
  await page.getByRole('button', { name: 'billing, taken for account: 4' }).click();
  await soon(() => page.locator('.case-name .small').allInnerTexts()).toEqual(
    Array(4).fill('billing, taken for account by both'),
  );
  expect(await accessibilityProblems(page)).toEqual([]);
  const before = project.read('golden.json');
  await page.getByRole('link', { name: 'Audit', exact: true }).click();
  await page.getByRole('button', { name: 'Label it account' }).first().click();
  await soon(() => project.read('golden.json')).not.toBe(before);
  await page.getByRole('button', { name: 'Undo' }).click();
  await soon(() => project.read('golden.json')).toBe(before);
});

test('a sweep of a priced, streaming server shows its money and time', async () => {
  const { stream } = WIRE_FORMATS.compatible;
  const address = await listen((request, response) => {
    request.resume();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      Object.values(
        stream({
          text: '[1,2]',
          stop: 'complete',
          usage: { input: 1000, cached: 0, reasoning: 0, output: 5 },
        }),
      )
        .flat()
        .join(''),
    );
  });
  const project = await labelledProject(() => [], {
    a: { baseUrl: `${address}/v1`, price: { input: 10, output: 0 } },
  });
  await project.json('sweep', 'a', '--temperature', '0,1', '--repeats', '1');
  await project.json('sweep', 'a', '--max-tokens', '8,16', '--repeats', '1');
  const page = await open(`${(await startWorkbench(project)).url}#/sweeps`);
  await soon(() => page.locator('main').innerText()).toMatch(/(?=.*first token)(?=.*\$10\.00)/is);
  expect(await page.locator('option').allInnerTexts()).toEqual([
    expect.stringContaining('output limit 8, 16'),
    expect.stringContaining('temperature 0, 1'),
  ]);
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

test('every view of an empty folder leads on to a first verdict, and names a broken file', async () => {
  const project = warmProject({
    'in.csv': 'query,id,name,label\ntea,1,Black tea,Exact\ntea,2,Tea pot,Off\nrice,3,Rice,Exact',
  });
  const page = await open((await startWorkbench(project)).url);
  const click = (role, name) => page.getByRole(role, { name, exact: true }).click();
  for (const view of ['Verdict', 'Label', 'Audit', 'Variants', 'Sweeps', 'History', 'Holdout']) {
    await click('link', view);
    await page.getByRole('heading', { name: 'Start with your cases' }).waitFor();
  }
  await click('link', 'Import a table');
  await page.getByLabel('Table').setInputFiles(join(project.dir, 'in.csv'));
  await click('button', 'Import');
  await page
    .getByRole('alert')
    .getByText(/^in.csv:\d.*with "Words that accept"/)
    .waitFor();
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.getByLabel('Words that accept').fill('Exact');
  await click('button', 'Import');
  await page.getByText('Imported 3 rows from in.csv').waitFor();
  await click('button', 'Write two to start from');
  await click('button', 'Show the price');
  await click('button', 'Start the comparison');
  await page.getByRole('link', { name: 'See the verdict' }).waitFor();

  project.write('golden.json', '{\n"format": 1,,');
  await page.getByRole('link', { name: 'Label' }).click();
  await page.getByRole('alert').getByText('golden.json:2: this is not valid JSON').waitFor();
  project.write('golden.json', largeSet());
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByRole('heading', { name: 'Every term is labelled' }).waitFor();
});
