import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../../../test/project.ts';
import { parseSettings } from '../../project/parse-settings.ts';
import { init } from './init.ts';

test('starts a project in a folder that it makes', async () => {
  const { dir, read } = makeProject();
  expect(await init({ dir: join(dir, 'a/b') })).toMatchObject({
    created: ['prompts/baseline.md', 'prompts/candidate.md', 'mihenk.yaml', '.gitignore', '.gitattributes'],
    hasSet: false,
  });
  expect(read('a/b/.gitignore')).toBe('.mihenk/\n.env\n');
  expect(read('a/b/.gitattributes')).toBe('ledger.jsonl merge=union\n');
  expect(read('a/b/mihenk.yaml')).toMatch(/^# yaml-language-server: \$schema=node_modules\/mihenk\/dist\//);
});

test('the settings that it leaves commented out are valid too', async () => {
  const { dir, read } = makeProject();
  await init({ dir });
  const all = read('mihenk.yaml').replace(/^( *)# (?= *\w+:(\s|$))/gm, '$1');
  const { variants, verdict } = parseSettings(all, 'mihenk.yaml');
  expect(Object.keys(variants)).toEqual(['baseline', 'candidate', 'local', 'production']);
  expect(verdict.exchangeRate).toBe(3);
});

test("keeps the user's files, and adds to git's only what they lack", async () => {
  const { dir, read } = makeProject({
    'golden.json': 'my set',
    'prompts/baseline.md': 'my prompt',
    '.gitignore': '.env\r\ndist',
  });
  expect(await init({ dir })).toMatchObject({
    kept: ['prompts/baseline.md'],
    extended: ['.gitignore'],
    hasSet: true,
  });
  expect(await init({ dir })).toMatchObject({ created: [], extended: [] });
  expect(['golden.json', 'prompts/baseline.md', '.gitignore'].map(read)).toEqual([
    'my set',
    'my prompt',
    '.env\r\ndist\r\n.mihenk/\r\n',
  ]);
});

test('copies an example, and again changes nothing', async () => {
  const { dir } = makeProject();
  await init({ dir, example: 'support' });
  expect(readdirSync(dir).sort()).toEqual([
    '.gitattributes',
    '.gitignore',
    'golden.json',
    'mihenk.yaml',
    'prompts',
    'replies.csv',
  ]);
  expect((await init({ dir, example: 'support' })).created).toEqual([]);
});

test('does not mix an example into another project', async () => {
  const { dir } = makeProject({ 'golden.json': 'my set' });
  await expect(init({ dir, example: 'grocery' })).rejects.toThrow(/would replace "golden.json"/);
  expect(readdirSync(dir)).toEqual(['golden.json']);
});

test('names an unknown example and a folder that is a file', async () => {
  const { dir } = makeProject({ notes: 'text' });
  await expect(init({ dir, example: '../src' })).rejects.toThrow(
    'There are "grocery", "support" and "tickets"',
  );
  await expect(init({ dir: join(dir, 'notes') })).rejects.toThrow(/notes: a project cannot be started here/);
});
