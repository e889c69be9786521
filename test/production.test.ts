import { join } from 'node:path';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { expect, test } from 'vitest';
import { run } from '../dist/index.js';
import { assertNoHoldoutLeak, createMatcher, policyFor, UnusableReplyError } from '../dist/production.js';
import { labelledProject } from './labelled-project.ts';
import { makeSet } from './project.ts';

const policies = (term) => ({ 'policies.json': { format: 1, policies: { [term]: 'Accept "plain".' } } });

test('the matcher sends the very request that was measured', async () => {
  const set = makeSet(1);
  const { dir, calls } = await labelledProject(() => [3, 1], {
    set,
    a: { policies: 'policies.json', temperature: 0.3 },
    files: policies('term 0'),
  });
  await run({ dir, variant: 'a', repeats: 1 });
  const products = set.cases[0].candidates.map(({ id, name, price }) => ({ id, name, price }));
  const matcher = await createMatcher({ dir, variant: 'a' });
  expect(await matcher.match('term 0', products)).toEqual([products[0], products[2]]);
  expect(await matcher.match('nothing found', [])).toEqual([]);
  await matcher.close();
  expect(calls).toHaveLength(2);
  expect(calls[1].body).toEqual(calls[0].body);
  expect(calls[1].prompt).toContain('Accept "plain".');
});

test('a cut reply is an error, never an empty basket', async () => {
  const { dir } = await labelledProject(() => ({ text: '{"accept":[]}', finish: 'length' }));
  const matcher = await createMatcher({ dir, variant: 'a' });
  await expect(matcher.match('süt', [{ id: 1, name: 'Süt' }])).rejects.toBeInstanceOf(UnusableReplyError);
  await matcher.close();
});

test('policyFor finds a term however it is typed, and the guard catches a holdout policy', async () => {
  const set = makeSet(2, { standing: (serial) => ['train', 'holdout'][serial] });
  const { dir, write } = await labelledProject(() => [], { set, files: policies('term 0') });
  const file = join(dir, 'policies.json');
  expect([' TERM  0', 'term 1', 'constructor'].map((term) => policyFor(term, file))).toEqual([
    'Accept "plain".',
    null,
    null,
  ]);
  await assertNoHoldoutLeak({ dir });
  write('policies.json', policies('Term 1')['policies.json']);
  await expect(assertNoHoldoutLeak({ dir })).rejects.toThrow(/policies\.json:4/);
});

test('the library takes any AI SDK language model', async () => {
  const { dir, baseUrl, calls } = await labelledProject(() => [1, 2]);
  const model = createOpenAICompatible({ name: 'mine', baseURL: baseUrl, supportsStructuredOutputs: true })(
    'other',
  );
  const summary = await run({ dir, variant: 'a', repeats: 1, models: { a: model } });
  expect(summary).toMatchObject({ source: 'mine:other', casesPassed: 8 });
  expect(calls[0].body.model).toBe('other');
});

test('an imported column of true and false is a boolean, as in production', async () => {
  const { dir, json, calls } = await labelledProject(() => [1], {
    set: makeSet(0),
    files: {
      'rows.csv': 'query,id,label,organic,code\nq,1,yes,FALSE,007\n',
      'a.md': '{% for c in candidates %}{% if c.organic %}organic {% endif %}{{ c.code }}{% endfor %}',
    },
  });
  await json('import', 'rows.csv');
  await run({ dir, variant: 'a', repeats: 1 });
  const matcher = await createMatcher({ dir, variant: 'a' });
  await matcher.match('q', [{ id: 1, organic: false, code: '007' }]);
  await matcher.close();
  expect(calls.map(({ prompt }) => prompt)).toEqual(['007', '007']);
  await expect(run({ dir, variant: 'b', dryRun: true })).rejects.toThrow('estimateRun');
});
