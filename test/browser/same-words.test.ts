import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { modelServer } from '../model-server.ts';
import { makeSet } from '../project.ts';
import { warmProject } from '../warm-command.ts';
import { soon, useBrowser } from './page.ts';
import { startWorkbench } from './workbench.ts';

const open = useBrowser();

/** Letters and digits alone, since each format escapes and spaces the rest in its own way. */
const bare = (text) => text.replace(/&#\d+;|[^\p{L}\p{N}]/gu, '');

test('every sentence that the command prints is on the page, and in each report', async () => {
  // One side copies an example, the other is mostly cut off, and one case has no label.
  const { baseUrl } = await modelServer(({ prompt, serial }) =>
    prompt.startsWith('Short') && serial > 3 ? { text: '{"acc', finish: 'length' } : [1, 3],
  );
  const set = makeSet(13);
  for (const item of set.cases[12].candidates) delete item.label;
  const list = '{{ query }} {% for c in candidates %}{{ c.name }}{% endfor %}';
  const variant = (name) => ({ model: 'compatible:m', baseUrl, prompt: `${name}.md` });
  const project = warmProject({
    'golden.json': set,
    'mihenk.yaml': { variants: { long: variant('long'), short: variant('short') } },
    'long.md': `Long ${list}`,
    'short.md': 'Short {{ query }}',
  });

  const { stdout } = await project.run('compare', 'long', 'short', '--repeats', '2');
  const sentences = stdout
    .replace(/^REJECT +/, '')
    .split('\n')
    .filter((line) => /\.$/.test(line) && !line.includes('new calls'));
  for (const warning of [
    /the same answer/,
    /mostly measure that/,
    /Skipped for lack/,
    /Raise maxTokens/,
    /never lists the candidates/,
  ]) {
    expect(sentences.join('\n')).toMatch(warning);
  }
  const missingIn = (text) => sentences.filter((sentence) => !bare(text).includes(bare(sentence)));

  for (const name of ['report.md', 'report.xml', 'report.html']) await project.json('report', name);
  expect(missingIn(project.read('report.md'))).toEqual([]);
  expect(missingIn(project.read('report.xml'))).toEqual([]);
  for (const url of [pathToFileURL(`${project.dir}/report.html`).href, (await startWorkbench(project)).url]) {
    const page = await open(url);
    await soon(async () => missingIn(await page.locator('#root').innerText())).toEqual([]);
  }
});
