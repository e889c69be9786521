import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject } from './project.ts';

// A project as version 0.1.0 wrote it. Its files never change, and no server answers at its address.
const FOLDER = new URL('./format-1/', import.meta.url);

test('a project at format 1 opens whole, and its stored replies still serve', async () => {
  const files = readdirSync(FOLDER).map((name) => [
    name === 'replies.db' ? '.mihenk/replies.db' : name,
    readFileSync(new URL(name, FOLDER)),
  ]);
  const { json } = makeProject(Object.fromEntries(files));
  expect((await json('check')).cases).toEqual({ train: 6, seen: 1, holdout: 2 });
  const [past] = (await json('history')).verdicts;
  expect(past).toMatchObject({
    stored: true,
    labelsChanged: false,
    today: { verdict: 'reject', candidate: { falseAccepts: 7 } },
  });
  expect((await json('report', 'latest.md')).type).toBe('sweep');
  expect(await json('compare', 'strict', 'loose', '--repeats', '2')).toMatchObject({
    verdict: 'reject',
    calls: 0,
  });
  expect(await json('holdout', 'gap', 'strict')).toMatchObject({ replayed: true, looksLeft: 4, calls: 0 });
});
