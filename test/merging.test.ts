import { expect, test } from 'vitest';
import { importTable, init, merge, run, saveEdit, writePolicies } from '../src/index.ts';
import { commit, git } from './project.ts';
import { warmProject } from './warm-command.ts';

const HEAD = 'query,id,name,group,label\n';
const TEA = `${HEAD}tea,1,Black tea,black,\ntea,2,Green tea,green,\ntea,3,Tea pot,pots,\n`;

/** A project in which `git merge` has stopped, after each branch did its own work. */
async function conflicted(ours, theirs) {
  const project = warmProject({ 'in.csv': `${TEA}milk,1,Whole milk,plain,accept`, '.gitignore': 'in.csv\n' });
  const { dir } = project;
  const add = (rows) => {
    project.write('in.csv', rows);
    return importTable({ dir, file: 'in.csv' });
  };
  const edit = (change) => saveEdit({ dir, case: 'tea', edit: change });
  const decide = (letter, label) => edit({ type: 'decide', letters: [letter], label });
  await init({ dir });
  await importTable({ dir, file: 'in.csv' });
  commit(project);
  for (const [branch, work] of Object.entries({ theirs, ours })) {
    git(project, 'checkout', '-qb', branch, 'main');
    await work({ dir, add, edit, decide });
    commit(project);
  }
  expect(() => git(project, 'merge', 'theirs')).toThrow();
  const cases = () => JSON.parse(project.read('golden.json')).cases;
  return { ...project, cases, labels: () => cases()[0].candidates.map(({ label }) => label) };
}

test('two branches that add cases and label other groups merge, and their stored replies stay valid', async () => {
  const work =
    (query, letter, label) =>
    async ({ dir, add, decide }) => {
      await add(`${HEAD}${query},1,Plain ${query},plain,accept`);
      await decide(letter, label);
      await writePolicies({ dir });
      await run({ dir, variant: 'baseline' });
    };
  const project = await conflicted(work('rice', 'A', 'accept'), work('salt', 'B', 'reject'));
  expect((await project.run('check')).stderr).toMatch(
    /golden.json:\d+: git has left a merge conflict here. Run: mihenk merge/,
  );
  expect((await project.json('merge')).files).toEqual(['golden.json', 'policies.json']);
  expect(project.cases().map(({ query, serial }) => [query, serial])).toEqual([
    ['tea', 0],
    ['milk', 1],
    ['rice', 2],
    ['salt', 3],
  ]);
  expect(project.labels()).toEqual(['accept', 'reject', undefined]);
  expect(JSON.parse(project.read('policies.json')).policies).toMatchObject({
    tea: 'Accept "black". Reject "green".',
    salt: 'Accept "plain".',
  });
  // The built-in model is sent each case's seed, so a new one would miss the store.
  expect(await run({ dir: project.dir, variant: 'baseline' })).toMatchObject({ cases: 4, calls: 0 });
  git(project, 'commit', '-qm', 'Merge');
  expect(git(project, 'status', '--porcelain')).toBe('');
});

test('opposite answers are listed and wait for --prefer, and a single label outlasts its group', async () => {
  const { dir, labels, read } = await conflicted(
    async ({ decide, edit }) => {
      await decide('A', 'accept');
      await edit({ type: 'overrule', id: '2', label: 'accept' });
    },
    async ({ decide }) => {
      await decide('A', 'reject');
      await decide('B', 'reject');
    },
  );
  await expect(merge({ dir })).rejects.toThrow(
    /disagree on 1 label.*\n {2}tea, group A black: ours accept, theirs reject\n/,
  );
  expect(read('golden.json')).toContain('<<<<<<<');
  await merge({ dir, prefer: 'theirs' });
  expect(labels()).toEqual(['reject', 'accept', undefined]);
});

test('groups that took one letter are kept apart, and a case that one branch trains on is not held out', async () => {
  const head = 'query,id,name,group,label,split\n';
  const { dir, cases } = await conflicted(
    ({ add }) => add(`${head}tea,4,Iced tea,iced,accept,holdout`),
    ({ add }) => add(`${head}tea,5,Tea towel,towels,reject,train`),
  );
  await merge({ dir });
  const [{ groups, candidates, standing }] = cases();
  const nameOf = ({ group }) => groups.find(({ letter }) => letter === group).name;
  expect([standing, candidates.map(nameOf)]).toEqual(['train', ['black', 'green', 'pots', 'iced', 'towels']]);
});

test('new cases are matched as an import matches them, and none stays held out beside a like one in the open', async () => {
  const products = (query, split) => `${query},1,Plain,accept,${split}\n`;
  const { dir, cases } = await conflicted(
    async ({ add }) => {
      await add(
        `query,id,name,label,split\n${['Olive Oil', 'tomatoes', 'rice'].map((query) => products(query, 'holdout')).join('')}`,
      );
      await add('input,lang,expected\nhi,en,hello');
    },
    async ({ add }) => {
      await add(`query,id,name,label,split\n${products('olive oil', '')}${products('tomato', '')}`);
      await add('input,lang,expected\nhi,tr,merhaba');
    },
  );
  expect((await merge({ dir })).leftHoldout).toEqual(['Olive Oil', 'tomatoes']);
  expect(
    cases()
      .map(({ id, query, standing }) => `${id ?? query} ${standing}`)
      .slice(2),
  ).toEqual(['Olive Oil train', 'tomatoes train', 'rice holdout', 'hi train', 'tomato train', 'hi #2 train']);
});
