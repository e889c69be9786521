import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openProject } from '../src/project/project.ts';
import { difference } from '../src/server/variants-view.ts';
import { batchServer } from './batch-server.ts';
import { labelledProject } from './labelled-project.ts';
import { listen } from './model-server.ts';
import { makeProject, makeSet } from './project.ts';
import { never, query, refusal, until } from './running-project.ts';
import { runWarm } from './warm-command.ts';

const KEY = 'sk-test-7f3a9c1e5b2d4086';

/** Runs commands, and gives all that they printed and all that they left in the project. */
async function traces({ dir }, commands, env = {}) {
  const found = [];
  for (const command of commands) {
    for (const words of [command, `${command} --json`]) {
      const { stdout, stderr } = await runWarm(dir, words.split(' '), env);
      found.push(stdout, stderr);
    }
  }
  const files = readdirSync(dir, { recursive: true, withFileTypes: true });
  for (const file of files.filter((each) => each.isFile() && each.name !== 'mihenk.yaml')) {
    found.push(readFileSync(join(file.parentPath, file.name), 'latin1'));
  }
  // These are compressed, so a search of the file would miss them.
  for (const table of ['requests', 'records', 'unfinished']) {
    for (const [body] of query(dir, `SELECT body FROM ${table}`)) found.push(String(inflateRawSync(body)));
  }
  return found.join('\n');
}

function expectHidden(text) {
  expect(text).toContain('[hidden]');
  expect(text).not.toContain(KEY.slice(8));
}

const echoes = ({ serial }) =>
  [
    { text: `Your key is ${KEY}` },
    { text: '[1,2]', finish: KEY },
    { text: null, message: { refusal: KEY } },
    refusal(400, `maximum context length for ${KEY}`),
  ][serial] ?? { text: '[1,2]', model: `tuned-${KEY}` };
const COMPARE = 'compare a b --repeats 1';
const env = { SERVER_KEY: KEY };
const a = { keyVariable: 'SERVER_KEY' };

test('a key that a server echoes in replies, model names and stop reasons is kept nowhere', async () => {
  const project = await labelledProject((call) => ({ ...echoes(call), model: `tuned-${KEY}` }), { a });
  expectHidden(await traces(project, [COMPARE, 'explain a', 'store export out.db'], env));
  expect(project.calls[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(project.ledger('verdict').length).toBe(1);
});

test('nor is it in the log that a killed command leaves', async () => {
  const project = await labelledProject(({ serial }) => (serial < 4 ? `Key: ${KEY}` : never()), {
    a,
    settings: { concurrency: 1 },
  });
  const { child, done } = project.start(['run', 'a'], env);
  await until(() => project.calls.some(({ serial }) => serial === 4));
  child.kill('SIGKILL');
  await done;
  expectHidden(readFileSync(join(project.dir, '.mihenk/replies.db-wal'), 'latin1'));
});

test.each([401, 400, 429, 500])(
  'a key that a server echoes with status %i is not printed',
  async (status) => {
    const project = await labelledProject(() => refusal(status, `Bad ${KEY}`), {
      a,
      settings: { retries: 0 },
    });
    expectHidden(await traces(project, ['run a'], env));
  },
);

test.each([
  ['query', (url) => `${url}?api_key=${KEY}`],
  ['password', (url) => url.replace('//', `//me:${KEY}@`)],
])('a key in the %s of a baseUrl or url is kept nowhere', async (_, withKey) => {
  const url = await listen((_request, response) => response.end(JSON.stringify({ text: KEY })));
  const project = await labelledProject(() => `Hello ${KEY}`);
  const variants = { a: { prompt: 'a.md', model: 'compatible:test', baseUrl: withKey(project.baseUrl) } };
  project.write('mihenk.yaml', { variants: { ...variants, b: { url: withKey(url) } } });
  expectHidden(await traces(project, ['check', COMPARE]));
  expect(project.ledger('verdict').length).toBe(2);
});

test('a key on a command line is kept nowhere, whether the command answers or dies', async () => {
  const project = makeProject({
    'golden.json': makeSet(4),
    'mihenk.yaml': {
      retries: 0,
      variants: {
        a: { command: [process.execPath, 'own.mjs', '--api-key', KEY] },
        b: { command: [process.execPath, 'own.mjs', `--token=${KEY}`, 'other'] },
        dying: { command: [process.execPath, 'own.mjs', '--api-key', KEY, 'die'] },
      },
    },
    'own.mjs': `import { createInterface } from 'node:readline';
      if (process.argv.includes('die')) throw new Error(process.argv.join(' '));
      for await (const line of createInterface(process.stdin))
        console.log(JSON.stringify({ id: JSON.parse(line).id, accept: process.argv.join(' ') }));`,
  });
  expectHidden(await traces(project, ['check', COMPARE, 'run dying']));
  expect(project.read('ledger.jsonl')).toContain('--api-key [hidden]');
});

test('a key that a batch echoes is kept nowhere', async () => {
  const server = await batchServer('openai', ({ serial }) =>
    serial > 1 ? `Key: ${KEY}` : refusal(500, KEY),
  );
  server.instant = true;
  const project = await labelledProject(() => [], {
    a: { model: 'openai:gpt-4o-mini', baseUrl: server.baseUrl },
  });
  expectHidden(await traces(project, ['run a --batch'], { OPENAI_API_KEY: KEY }));
});

test("a key among a variant's options is not in the workbench's difference", () => {
  const a = {
    model: 'compatible:m',
    baseUrl: 'http://127.0.0.1:1',
    prompt: 'a.md',
    options: { api_key: 'short', extra: { clientSecret: KEY }, min_p: 0 },
  };
  const { dir } = makeProject({ 'a.md': '{{ query }}', 'mihenk.yaml': { variants: { a } } });
  expect(
    difference(openProject({ dir }), { baseline: 'a', candidate: 'a' }).settings.find(
      ({ name }) => name === 'options',
    ).baseline,
  ).toBe('{"api_key":"[hidden]","extra":{"clientSecret":"[hidden]"},"min_p":0}');
});
