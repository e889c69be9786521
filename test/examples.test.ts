import { expect, test } from 'vitest';
import { init } from '../src/features/init/init.ts';
import { answerByKeywords } from '../src/search/keywords.ts';
import { makePolicies } from '../src/search/policies/policies.ts';
import { compileTemplate } from '../src/sources/variant/template.ts';
import { warmProject } from './warm-command.ts';

async function start(example, files) {
  const project = warmProject(files);
  await init({ dir: project.dir, example });
  return project;
}

const isMultipack = ({ name }) => /\d\s*x\s*\d/i.test(name);

test('grocery: one change is adopted, one is a trade-off and one shows nothing', async () => {
  const { json } = await start('grocery');
  await json('check');
  const verdicts = [];
  for (const candidate of ['lookalikes', 'multipack', 'reworded']) {
    verdicts.push((await json('compare', 'baseline', candidate)).verdict);
  }
  expect(verdicts).toEqual(['adopt', 'trade-off', 'not-shown']);
});

test('grocery: the multipack rule loses only to the labels', async () => {
  const { json, read, write } = await start('grocery');
  await json('holdout', 'burn', 'maden suyu');
  const verdict = async () => (await json('compare', 'baseline', 'multipack')).verdict;
  const rejectMultipacks = (within) => {
    const set = JSON.parse(read('golden.json'));
    for (const found of set.cases.filter(within)) {
      for (const product of found.candidates.filter(isMultipack)) product.label = 'reject';
      for (const { facet, decision } of found.groups) if (facet === 'multipack') decision.label = 'reject';
    }
    write('golden.json', set);
    write('policies.json', makePolicies(set));
  };
  expect(await verdict()).toBe('trade-off');
  rejectMultipacks(({ query }) => query === 'noodle');
  expect(await verdict()).toBe('adopt');
  rejectMultipacks(() => true);
  expect(await verdict()).toBe('adopt');
});

test('grocery: "maden suyu" fails on multipacks and a premium line, never on flavours', async () => {
  const { read } = await start('grocery');
  const { query, serial, groups, candidates } = JSON.parse(read('golden.json')).cases.find(
    (found) => found.query === 'maden suyu',
  );
  const input = {
    query,
    policy: null,
    candidates: candidates.map(({ name }, index) => ({ n: index + 1, name })),
  };
  const prompt = compileTemplate({ file: 'baseline.md', text: read('prompts/baseline.md') })(input);
  for (let repeat = 0; repeat < 7; repeat++) {
    const reply = answerByKeywords({ input, prompt, temperature: 0.2, seed: 1000 * repeat + serial });
    const { accept } = JSON.parse(reply.text);
    const wrong = candidates
      .filter(({ label }, index) => label && (label === 'accept') !== accept.includes(index + 1))
      .map(({ group }) => groups.find(({ letter }) => letter === group).facet);
    expect(wrong.sort()).toEqual([...Array(7).fill('multipack'), 'premium']);
  }
});

test('support: a limit of 8 passes more than a limit of 6, but its 200 cases are only 12 inputs', async () => {
  const { json } = await start('support');
  expect(await json('compare', 'limit6', 'limit8')).toMatchObject({
    reason: 'may-not-carry-over',
    clusters: 12,
    baseline: { casesPassed: 109 },
    candidate: { casesPassed: 200 },
  });
});

test('support: sampling gives the known accuracy, which needs prompts of 30 tokens', async () => {
  const { json, read, write } = await start('support');
  write('mihenk.yaml', read('mihenk.yaml').replace('temperature: 0', 'temperature: 1'));
  // 158 of 200 pass in the first repeat and 164 in the second.
  expect(await json('run', 'baseline', '--repeats', '2')).toMatchObject({
    casesPassed: 161,
    changedRate: 0.765,
  });
});

test('the starter prompts work on an imported table', async () => {
  const { json } = await start(undefined, {
    'labels.csv':
      'query,id,name,label\nkettle,1,Steel kettle,yes\nkettle,2,Replacement kettle lid,no\nkettle,3,Mug,no\n',
  });
  await json('import', 'labels.csv');
  expect(await json('run', 'baseline')).toMatchObject({ falseAccepts: 1, misses: 0 });
  expect(await json('run', 'candidate')).toMatchObject({ falseAccepts: 0, misses: 0 });
});
