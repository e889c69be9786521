import { expect, test } from 'vitest';
import { labelledProject, largeSet, upTo } from './labelled-project.ts';
import { listen } from './model-server.ts';
import { commit, makeSet } from './project.ts';
import { warmProject } from './warm-command.ts';

const set = largeSet();
const GATE = ['--require', 'no-harm'];

test('a candidate stored before the provider got worse is not adopted', async () => {
  let worse = false;
  const { json } = await labelledProject(({ serial }) => upTo(worse && serial < 15 ? 21 : 20), { set });
  await json('run', 'b', '--repeats', '7');
  worse = true;
  expect((await json('compare', 'a', 'b')).reason).toBe('baseline-changed');
});

test("harm that an old baseline's own errors hide is found before adopt, a fix or the gate", async () => {
  let mended = false;
  const answer = ({ side, serial }) => {
    if (serial >= 30) return upTo(side === 'a' && serial < 40 ? 21 : 20);
    return upTo(side === 'a' && mended ? 20 : 10);
  };
  const { json, run } = await labelledProject(answer, { set });
  await json('run', 'a', '--repeats', '7');
  mended = true;
  expect((await json('compare', 'a', 'b')).reason).toBe('baseline-changed');
  expect((await json('compare', 'a', 'b', '--target', 'term 31')).reason).toBe('baseline-changed');
  expect(await run('compare', 'a', 'b', ...GATE)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('did not hold'),
  });
});

test('the gate sees a change in what a parser imports', async () => {
  const project = await labelledProject(() => 'x', {
    a: { parser: 'parse.js' },
    files: {
      'parse.js':
        "import { from } from './from.ts';\nexport default (_, { candidates }) => candidates.slice(from, from + 2).map((c) => c.id);",
      'from.ts': 'export const from = 0;',
    },
  });
  commit(project);
  project.write('from.ts', 'export const from = 1;');
  expect((await project.run('compare', 'a@HEAD', 'a', ...GATE)).code).toBe(1);
});

test('a change in how policies are worded is compared with them in', async () => {
  const policies = { format: 1, policies: Object.fromEntries(upTo(8).map((n) => [`term ${n - 1}`, 'P'])) };
  const { json } = await labelledProject(({ prompt }) => (prompt.includes('Ignore') ? [3] : [1, 2]), {
    a: { policies: 'policies.json' },
    files: {
      'policies.json': policies,
      'a.md': '{{ query }}',
      'b.md': '{{ query }}{% if policy %}Ignore{% endif %}',
    },
  });
  expect(await json('compare', 'a', 'b', '--repeats', '2')).toMatchObject({
    verdict: 'reject',
    measured: 'with-policies',
  });
});

const FIRST_N = `import { readFileSync } from 'node:fs';
export default ({ query, candidates }) => {
  if (process.env.BREAK === query) return { error: 'down' };
  return { accept: candidates.slice(0, Number(readFileSync('n.txt', 'utf8'))).map((c) => c.id) };
};`;
const ownProject = (own, size = makeSet(8)) =>
  warmProject({
    'golden.json': size,
    'own.js': FIRST_N,
    'n.txt': '2',
    'mihenk.yaml': { retries: 0, variants: { own } },
  });

test("a revision's module reads that revision's files", async () => {
  const project = ownProject({ module: 'own.js', dependsOn: 'n.txt' });
  commit(project);
  project.write('n.txt', '4');
  const { baseline, candidate } = await project.json('compare', 'own@HEAD', 'own', '--repeats', '2');
  expect([baseline.falseAccepts, candidate.falseAccepts]).toEqual([0, 16]);
});

test("today's server does not answer for a revision", async () => {
  const url = await listen((_, response) => response.end('{"accept":[]}'));
  const project = ownProject({ url, version: 1 });
  commit(project);
  expect((await project.json('compare', 'own@HEAD', 'own')).reason).toBe('identical');
  project.write('mihenk.yaml', { variants: { own: { url, version: 2 } } });
  expect((await project.run('compare', 'own@HEAD', 'own', '--repeats', '2')).stderr).toContain(
    "today's system answers",
  );
});

test('an unfinished command is not resumed once tracked code has changed', async () => {
  const project = ownProject({ module: 'own.js' });
  commit(project);
  const interrupted = () => project.start(['run', 'own'], { BREAK: 'term 7' }).done;
  expect((await interrupted()).code).toBe(3);
  expect((await project.json('run', 'own')).calls).toBe(3);
  await interrupted();
  project.write('n.txt', '3');
  expect(await project.json('run', 'own')).toMatchObject({ calls: 24, falseAccepts: 8 });
});

test('a look at code that can change unseen is never replayed, and a second one spends the holdout', async () => {
  const project = ownProject(
    { module: 'own.js' },
    makeSet(8, { standing: (n) => (n < 4 ? 'train' : 'holdout') }),
  );
  expect((await project.json('holdout', 'gap', 'own')).holdout.casesPassed).toBe(4);
  project.write('n.txt', '3');
  expect((await project.run('holdout', 'gap', 'own')).stderr).toContain('code that may have changed');
  expect(await project.json('holdout', 'gap', 'own', '--spend')).toMatchObject({
    holdout: { casesPassed: 0 },
    looksLeft: 0,
  });
});

test("a gateway's route is part of a reply's key, and its key is not", async () => {
  const { start } = await labelledProject(() => [1], {
    a: { headers: { 'x-portkey-provider': '$ROUTE', 'x-api-key': '$SECRET' } },
  });
  const calls = async (ROUTE, SECRET) =>
    JSON.parse((await start(['run', 'a', '--json'], { ROUTE, SECRET }).done).stdout).calls;
  expect([
    await calls('one', 'first-key'),
    await calls('one', 'second-key'),
    await calls('two', 'first-key'),
  ]).toEqual([24, 0, 24]);
});
