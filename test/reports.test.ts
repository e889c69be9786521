import { expect, test } from 'vitest';
import { labelledProject, upTo } from './labelled-project.ts';
import { makeSet } from './project.ts';

test('hostile names stay text in Markdown and JUnit, and no holdout case appears', async () => {
  const set = makeSet(9, { standing: (serial) => (serial === 8 ? 'holdout' : 'train') });
  for (const found of set.cases)
    found.candidates[2].name = '<img src=x onerror=alert(1)> a|b @team \x1b[31m [x](http://y)';
  set.cases[0].query = 'term 0 <&"]]>\x07';
  const { json, read, run } = await labelledProject(({ side }) => upTo(side === 'a' ? 2 : 3), { set });
  expect((await run('report', 'r.md')).stderr).toContain('nothing to report');
  const { id } = await json('compare', 'a', 'b', '--repeats', '2');

  expect(await json('report', 'r.md')).toEqual({ file: 'r.md', type: 'verdict', id });
  expect(read('r.md')).toMatch(/^### REJECT: b against a/);
  expect(read('r.md')).toContain(
    '| term 1 | 0 → 1 | 0 → 0 | \\<img src=x onerror=alert(1)\\> a\\|b @\u2060team \\\\u001b\\[31m \\[x\\](http\\://y) |',
  );
  await json('report', 'r.xml');
  expect(read('r.xml')).toContain('<testsuites name="mihenk" tests="9" failures="9">');
  expect(read('r.xml')).toContain('name="term 0 &#60;&#38;&#34;]]&#62;\\u0007"');
  expect(read('r.md') + read('r.xml')).not.toContain('term 8');
  expect((await run('report', 'a.md')).stderr).toContain('this is a prompt');

  await json('sweep', 'a', '--max-tokens', '50');
  expect((await json('report', 'r.md')).type).toBe('sweep');
  expect((await json('report', 'r.md', '--id', id)).type).toBe('verdict');
});
