import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ablate, compare, confirmHoldout, history, report, run, sweep } from '../../src/index.ts';
import { TASKS } from '../../src/tasks/index.ts';
import { modelServer } from '../model-server.ts';
import { makeProject } from '../project.ts';
import { guessTask } from '../toy-task.ts';
import { useBrowser } from './page.ts';

TASKS.push(guessTask);
const open = useBrowser();

/** 20 train and 10 holdout cases. A guess is 4 off, or 1 off with the rule; "mute" gives no number. */
async function guessingProject(miss = 4) {
  const { baseUrl } = await modelServer(({ prompt, serial }) =>
    prompt.includes('mute') ? 'no idea' : String(serial + (prompt.includes('Count twice') ? 1 : miss)),
  );
  const cases = Array.from({ length: 30 }, (_, serial) => ({
    kind: 'guess',
    serial,
    query: `term ${serial}`,
    standing: serial < 20 ? 'train' : 'holdout',
    truth: serial,
  }));
  const variant = (name) => ({ model: 'compatible:m', baseUrl, pinned: true, prompt: `${name}.md` });
  return makeProject({
    'golden.json': { format: 1, nextSerial: 30, cases },
    'mihenk.yaml': {
      variants: { rough: variant('rough'), careful: variant('careful'), mute: variant('mute') },
    },
    'rough.md': 'Guess {{ query }}',
    'careful.md': '- Count twice.\n\nGuess {{ query }}',
    'mute.md': 'Stay mute on {{ query }}',
  });
}

test('a task from outside the source gets a verdict, and a report in every format', async () => {
  const { dir, read } = await guessingProject();
  expect(await compare({ dir, baseline: 'rough', candidate: 'careful', repeats: 2 })).toMatchObject({
    verdict: 'adopt',
    baseline: { points: 20 * 6 },
    candidate: { points: 20 * 9 },
    changes: { points: { difference: 60, range: [60, 60], better: true, margin: 2 } },
  });

  for (const name of ['report.md', 'report.xml', 'report.html'])
    await report({ dir, file: `${dir}/${name}` });
  const decision = 'Adopt careful: it has higher points, in too many cases to be luck.';
  expect(read('report.md')).toContain(decision);
  expect(read('report.md')).toContain('| points | 120 (60.0%) | 180 (90.0%) | \\+60 (+60 to +60) |');
  expect(read('report.xml')).toContain('points 6 → 9');
  const page = await open(pathToFileURL(`${dir}/report.html`).href);
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(decision);
  await page.getByRole('link', { name: /^term 3\b/ }).click();
  await page.getByText('Replies of careful').waitFor();
  for (const text of [read('report.md'), read('report.xml'), await page.locator('#root').innerText()]) {
    expect(text).not.toMatch(/false accept|misses|product|basket|NaN/i);
  }
});

test('it goes through the same loop in every other job', async () => {
  const { dir } = await guessingProject();
  const pair = { dir, baseline: 'rough', candidate: 'careful' };
  expect((await compare(pair)).verdict).toBe('adopt');
  expect((await confirmHoldout(pair)).result).toBe('confirmed');
  expect((await history({ dir })).verdicts[0].today.candidate).toEqual({ points: 180 });
  expect((await ablate({ dir, variant: 'careful', repeats: 2 })).parts).toMatchObject([{ effect: 'earns' }]);
  const { rows } = await sweep({ dir, variant: 'rough', temperature: [0, 1], repeats: 1 });
  expect(rows.map(({ points }) => points)).toEqual([120, 120]);
});

test('its unusable replies win no points, and are named as the cause', async () => {
  const { dir } = await guessingProject();
  expect(await run({ dir, variant: 'mute', repeats: 1 })).toMatchObject({
    points: 0,
    unusable: { invalid: 20 },
  });
  expect(await compare({ dir, baseline: 'rough', candidate: 'mute' })).toMatchObject({
    verdict: 'reject',
    cause: 'invalid',
    changes: { points: { difference: -120, worse: true } },
  });
});

test('a gain of tenths is a gain', async () => {
  const { dir } = await guessingProject(1.3);
  const { verdict, changes } = await compare({ dir, baseline: 'rough', candidate: 'careful' });
  expect([verdict, changes.points.p]).toEqual(['adopt', 0.5 ** 20]);
  expect(changes.points.difference).toBeCloseTo(6, 9);
});
