// What the page is told, checked without a browser.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { historyHeadline } from '../src/features/history/notes.ts';
import { holdoutState } from '../src/features/holdout/words.ts';
import {
  burnHoldout,
  compare,
  history,
  holdoutStatus,
  report,
  saveEdit,
  writePolicies,
} from '../src/index.ts';
import { openReader } from '../src/server/reader.ts';
import { labelledProject, largeSet, upTo } from './labelled-project.ts';
import { makeSet } from './project.ts';
import { warmProject } from './warm-command.ts';

const pair = { baseline: 'a', candidate: 'b' };
const viewOf = (dir) => openReader({ dir }).verdict().view;

test('a gate that a constant answer passes carries the warning, and is later named as it was recorded', async () => {
  const { dir, read, write } = await labelledProject(() => upTo(40), { set: largeSet() });
  await compare({ dir, ...pair, require: 'no-harm' });
  const { badge, warnings } = viewOf(dir);
  expect([badge, warnings.join()]).toEqual(['NO HARM', expect.stringMatching(/same answer/)]);
  await report({ dir, file: join(dir, 'report.html') });
  expect(read('report.html')).toContain(JSON.stringify(warnings[0]));

  const reader = openReader({ dir });
  await reader.verdict().inFull();
  write('mihenk.yaml', read('mihenk.yaml').replace('compatible:test', 'compatible:other'));
  expect((await reader.verdict().inFull()).warnings[0]).toMatch(/^a has been edited/);

  await saveEdit({ dir, case: 'term 0', edit: { type: 'overrule', id: 'p0-1', label: 'reject' } });
  expect(viewOf(dir)).toMatchObject({ badge, rescored: expect.stringContaining('The verdict stands') });
  rmSync(join(dir, '.mihenk'), { recursive: true });
  expect(historyHeadline((await history({ dir })).verdicts)).toBe('1 verdict, 1 cannot be scored here');
});

test('harm that shows only with the policies in is found among the cases', async () => {
  const set = largeSet();
  for (const { candidates } of set.cases)
    for (const item of candidates) item.name += item.label === 'accept' ? ' plain' : ' boxed';
  const { dir } = await labelledProject(
    ({ side, prompt }) =>
      upTo(side === 'a' ? (prompt.endsWith('\n') ? 24 : 20) : prompt.endsWith('\n') ? 20 : 15),
    { set, a: { policies: 'policies.json' } },
  );
  await writePolicies({ dir });
  expect((await compare({ dir, ...pair })).reason).toBe('harm-as-shipped');
  const { cases, casesFrom } = viewOf(dir);
  expect([casesFrom, cases.filter(({ shift }) => shift === 'worse').length]).toEqual([
    'with the policies in',
    60,
  ]);
});

test('the holdout says when it waits for labels, and when one case is too few', async () => {
  const set = makeSet(4, { standing: (serial) => (serial < 2 ? 'holdout' : 'train') });
  const { dir, write } = warmProject({ 'golden.json': set });
  await burnHoldout({ dir, query: 'term 0' });
  expect(holdoutState(holdoutStatus({ dir }))).toMatch(/^no look left/);
  for (const item of set.cases[1].candidates) item.label = undefined;
  write('golden.json', set);
  expect(holdoutState(holdoutStatus({ dir }))).toBe('no look until 1 case is labelled');
});
