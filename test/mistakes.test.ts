import { expect, test } from 'vitest';
import { openProject } from '../src/project/project.ts';
import { difference } from '../src/server/variants-view.ts';
import { labelledProject } from './labelled-project.ts';
import { makeSet } from './project.ts';
import { warmProject } from './warm-command.ts';

test('a prompt that is empty is refused, and one that leaves the candidates out is warned of', async () => {
  const { run, write } = await labelledProject(() => [], {
    files: { 'b.md': 'Pick candidates for {{ query }}' },
  });
  expect((await run('check')).stdout).toContain('b.md: "b" never lists the candidates');
  expect((await run('run', 'b', '--dry-run')).stderr).toContain('never lists the candidates');
  write('b.md', '\n');
  expect(await run('run', 'b')).toMatchObject({ code: 2, stderr: 'mihenk: b.md: the prompt is empty.\n' });
});

test('texts with 0 or 1 as their class are not taken for candidates, and get prompts of their kind', async () => {
  const { run, json, read } = warmProject({
    'spam.csv': 'id,text,label\n1,free money now,1\n2,see you at noon,0\n',
  });
  expect((await run('import', 'spam.csv')).stderr).toContain('--kind answer');
  await json('import', 'spam.csv', '--kind', 'answer');
  await json('init');
  expect(read('prompts/baseline.md')).toContain('Input: {{ query }}');
  expect(await json('check')).toMatchObject({ assertions: { accept: 2, reject: 0 }, warnings: [] });
});

test('a label typed into the set outlives the next answer for its group', async () => {
  const set = makeSet(1, { good: 3 });
  set.cases[0].groups = [
    { letter: 'A', name: 'all', decision: { label: 'accept', by: 'test', at: '2027-01-01' } },
  ];
  for (const candidate of set.cases[0].candidates) candidate.group = 'A';
  const { json, read } = warmProject({ 'golden.json': set });
  await json('label', 'term 0', '--answer', 'A');
  expect(
    JSON.parse(read('golden.json'))
      .cases[0].candidates.map(({ label }) => label[0])
      .join(''),
  ).toBe('aaar');
});

test("an error from a timer in the user's module is no verdict", async () => {
  const { run } = warmProject({
    'golden.json': makeSet(1),
    'own.js': "export default () => new Promise(() => setTimeout(() => { throw new Error('late'); }));",
    'mihenk.yaml': { variants: { own: { module: 'own.js' } } },
  });
  expect(await run('run', 'own')).toMatchObject({ code: 3, stderr: expect.stringMatching(/own\.js.*late/) });
});

test('variants that send the same requests are one voice in the audit', async () => {
  const { json, run } = await labelledProject(() => [1, 2, 3], { b: { prompt: 'a.md' } });
  await json('run', 'a');
  expect((await run('audit')).stdout).toContain('1 variant, 3 repeats');
});

test("a comparison's dry run gives the worst case too", async () => {
  const { json } = await labelledProject(() => [1, 2]);
  expect(await json('compare', 'a', 'b', '--dry-run')).toMatchObject({
    calls: 8 * 2 * 20,
    most: { calls: 8 * 2 * 80 },
  });
  await json('run', 'a', '--repeats', '2');
  expect(await json('compare', 'a', 'b', '--repeats', '2', '--dry-run')).toMatchObject({
    calls: 16,
    most: { calls: 32 },
  });
});

const labelsOf = ({ read }) => JSON.parse(read('golden.json')).cases[0].candidates.map(({ label }) => label);

test('a product that returns to a group since rejected is asked about again', async () => {
  const search = (ids) =>
    `export default () => ${JSON.stringify(ids.map((id) => ({ id, name: `Plain milk ${id}` })))};`;
  const project = warmProject({
    'terms.txt': 'milk',
    'search.js': search([1, 2, 3]),
    'mihenk.yaml': { source: { module: 'search.js' } },
  });
  const { json, write } = project;
  await json('freeze', 'terms.txt');
  await json('group');
  await json('label', 'milk', '--answer', 'all');
  write('search.js', search([1, 2]));
  await json('freeze', '--refresh');
  await json('label', 'milk', '--answer', 'none');
  write('search.js', search([1, 2, 3]));
  await json('freeze', '--refresh');
  expect(labelsOf(project)).toEqual(['reject', 'reject', undefined]);
});

test('regrouping leaves a facet that is out for answers open to them', async () => {
  const { json } = warmProject();
  await json('init', '--example', 'grocery');
  await json('label', '--ask', 'multipack', '--export', 'questions.csv');
  await json('group', '--redo');
  await json('policies');
  const before = (await json('check')).assertions.reject;
  await json('label', '--ask', 'multipack', '--answer', 'none');
  await json('policies');
  expect((await json('check')).assertions.reject).toBe(before + 24);
});

test('policies never oppose imported labels, nor outlive a move to the holdout', async () => {
  const set = makeSet(2, { good: 4 });
  set.cases[0].groups = [
    { letter: 'A', name: 'small', decision: { label: 'reject', by: 'test', at: '2027-01-01' } },
  ];
  for (const one of set.cases[0].candidates)
    Object.assign(one, { group: 'A', overruled: { by: 'import', at: '2027-01-01' } });
  const { json, read, write } = warmProject({
    'golden.json': set,
    'move.csv': 'query,id,split\nterm 1,p1-1,holdout\n',
  });
  await json('policies');
  expect(read('policies.json')).not.toContain('small');
  write('policies.json', { format: 1, policies: { 'term 1': 'Accept "x".' } });
  await json('import', 'move.csv');
  expect(read('policies.json')).not.toContain('term 1');
});

test("the workbench's difference of two variants holds no key from a command line", async () => {
  const variants = { a: { command: 'node x.js --api-key plainSECRET12345678' }, b: { command: 'node y.js' } };
  const { dir } = warmProject({ 'mihenk.yaml': { variants } });
  const shown = JSON.stringify(difference(openProject({ dir }), { baseline: 'a', candidate: 'b' }));
  expect(shown).toContain('x.js --api-key [hidden]');
});
