import { expect, test } from 'vitest';
import { modelServer } from './model-server.ts';
import { makeProject, makeSet } from './project.ts';

const PROBE = `process.on('exit', () => {
  const young = require('node:v8').getHeapSpaceStatistics().find((space) => space.space_name === 'new_space');
  const found = { files: Object.keys(require.cache), youngMegabytes: young.space_size / 2 ** 20 };
  require('node:fs').writeFileSync('footprint.json', JSON.stringify(found));
});`;

async function footprintOf(command, variant, set = makeSet(1)) {
  const project = makeProject({
    'mihenk.yaml': { variants: { a: { prompt: 'a.md', ...variant } } },
    'golden.json': set,
    'a.md': '{{ query }} {% for c in candidates %}{{ c.n }}. {{ c.name }} {% endfor %}',
    'probe.cjs': PROBE,
  });
  const { code, stderr } = await project.start(command.split(' '), { NODE_OPTIONS: '-r ./probe.cjs' }).done;
  expect(code, stderr).toBe(0);
  const { files, youngMegabytes } = JSON.parse(project.read('footprint.json'));
  const loaded = (name) => files.some((file) => file.replaceAll('\\', '/').includes(`node_modules/${name}/`));
  return { libraries: ['undici', '@ai-sdk', '@pydantic'].filter(loaded), youngMegabytes };
}

test('network libraries and prices load only when a command needs them', async () => {
  const { baseUrl } = await modelServer(() => [1]);
  const remote = { model: 'compatible:small', baseUrl };
  expect((await footprintOf('--version', remote)).libraries).toEqual([]);
  expect((await footprintOf('run a', { model: 'builtin:keywords' })).libraries).toEqual([]);
  expect((await footprintOf('run a', remote)).libraries).toEqual(['undici', '@ai-sdk']);
});

test("reading and rendering a set does not inflate V8's young generation", async () => {
  const set = makeSet(400, { candidates: 54 });
  const { youngMegabytes } = await footprintOf('run a --repeats 1', { model: 'builtin:keywords' }, set);
  expect(youngMegabytes).toBeLessThan(28);
});
