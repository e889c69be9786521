import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createOwnSystem } from '../src/models/own/index.ts';
import { splitCommand } from '../src/models/own/split-command.ts';
import { listen } from './model-server.ts';
import { makeProject, makeSet } from './project.ts';
import { ask, failureOf, KEY } from './provider-model.ts';

const inDocs = (language) =>
  new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(readFileSync('docs/guide/own-system.md', 'utf8'))[1];

async function system(settings, files = {}) {
  const model = await createOwnSystem(settings, {
    dir: makeProject(files).dir,
    env: { ...process.env, SHOP_TOKEN: KEY },
  });
  onTestFinished(() => model.close?.());
  const query = (query, options) =>
    ask(model, { prompt: '', input: { query, candidates: [], policy: null } }, options);
  return Object.assign(query, { model });
}

/** A command whose `handle(question, reply)` is this source text. */
const command = (handle) =>
  system(
    { command: [process.execPath, 'system.cjs'] },
    {
      'system.cjs': `const reply = (result) => console.log(JSON.stringify(result));
        require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => (${handle})(JSON.parse(line)));`,
    },
  );

test.each([
  ['python', { command: 'python3 match.py' }, 'match.py'],
  ['ts', { module: 'match.ts' }, 'match.ts'],
])("the manual's %s example is measured", async (language, variant, file) => {
  const set = makeSet(3);
  for (const { query, candidates } of set.cases)
    for (const at of [0, 2]) candidates[at].name = `Çay ${query}`;
  const project = makeProject({
    'mihenk.yaml': { variants: { mine: variant } },
    'golden.json': set,
    [file]: inDocs(language),
  });
  // Of the two named after the query, one should be accepted; one more that should be is not named so.
  expect(await project.json('run', 'mine', '--repeats', '2')).toMatchObject({
    falseAccepts: 3,
    misses: 3,
    calls: 6,
  });
});

/** Each kind of system, returning the result that its query spells out. */
const ECHOES = {
  module: () =>
    system(
      { module: 'echo.ts' },
      { 'echo.ts': 'export default ({ query }: { query: string }) => JSON.parse(query);' },
    ),
  command: () => command('({ query }) => reply(JSON.parse(query))'),
  url: async () =>
    system({ url: await listen(async (request, response) => response.end((await json(request)).query)) }),
};

test.each(Object.keys(ECHOES))('a %s follows the contract', async (kind) => {
  const echo = await ECHOES[kind]();
  const returning = (result) => echo(JSON.stringify(result));
  expect(
    await returning({ accept: ['007', 8], usage: { prompt_tokens: 9, completion_tokens: 2 }, cost: 0.5 }),
  ).toMatchObject({
    status: 'complete',
    accept: ['007', '8'],
    usage: { input: 9, cached: 0, reasoning: 0, output: 2 },
    cost: 0.5,
  });
  expect(await returning({ accept: [] })).toMatchObject({ status: 'complete', accept: [] });
  expect(await returning({ text: `ğ\u2028 ${KEY}` })).toMatchObject({
    status: 'complete',
    text: 'ğ\u2028 [hidden]',
  });
  expect(await returning({ accept: ['a'], finishReason: 'length' })).toMatchObject({ status: 'truncated' });
  for (const broken of [
    { accepted: ['a'] },
    ['a'],
    { accept: 'a' },
    { accept: [null] },
    { text: 'a', finishReason: 'odd' },
  ]) {
    expect(await returning(broken)).toMatchObject({ status: 'invalid' });
  }
  expect(await failureOf(returning({ error: `bad ${KEY}` }))).toMatchObject({
    failure: 'final',
    message: expect.stringMatching(/bad \[hidden]$/),
  });
  expect(await failureOf(returning({ error: 'down', retry: true }))).toMatchObject({ failure: 'passing' });
  expect(await failureOf(returning({ error: { message: 'busy', retryAfter: 2 } }))).toMatchObject({
    failure: 'throttled',
    retryAfterMs: 2000,
  });
});

describe('a module', () => {
  const module = (source) => system({ module: 'mine.js' }, { 'mine.js': `export default ${source}` });

  test('gets the settings, and cannot change the case', async () => {
    const { model } = await module('(q) => { q.candidates.push(1); return { text: JSON.stringify(q) }; }');
    const input = { query: 'çay', candidates: [], policy: null };
    const { text } = await ask(model, { input, temperature: 0 });
    expect(JSON.parse(text)).toEqual({ ...input, candidates: [1], settings: { temperature: 0 } });
    expect(input.candidates).toEqual([]);
  });

  test('that throws fails the call, and one that hangs is left behind', async () => {
    const mine = await module(`({ query }) => {
      if (query === 'hang') return new Promise(() => {});
      throw Object.assign(new Error('no index'), { retry: query === 'again' });
    }`);
    expect(await failureOf(mine('once'))).toMatchObject({
      failure: 'final',
      message: 'mine.js failed: no index',
    });
    expect(await failureOf(mine('again'))).toMatchObject({ failure: 'passing' });
    expect(await failureOf(mine('hang', { signal: AbortSignal.timeout(20) }))).toMatchObject({
      name: 'TimeoutError',
    });
  });
});

describe('a command', () => {
  const texts = async (mine, queries) =>
    (await Promise.all(queries.map((query) => mine(query)))).map(({ text }) => text);

  test('that returns ids gets questions at once, and may answer in any order', async () => {
    const mine = await command(`(q) => {
      const held = (globalThis.held ??= []);
      held.push(q);
      if (q.id === 1 || held.length === 3) for (const { id, query } of held.splice(0).reverse()) reply({ id, text: query });
    }`);
    expect(await texts(mine, ['a', 'b', '$(touch x)', 'd\ne'])).toEqual(['a', 'b', '$(touch x)', 'd\ne']);
  });

  test('that returns no ids never has its answers mixed up, whatever it logs', async () => {
    const mine = await command(`({ query }) => {
      console.log('thinking'); reply({ level: 'info', msg: 'hello' });
      setTimeout(() => reply({ text: query }), Number(query));
    }`);
    expect(await texts(mine, ['60', '1', '30'])).toEqual(['60', '1', '30']);
  });

  test('is started again after a crash or a hang, and is gone after closing', async () => {
    const mine = await command(`({ query }) => {
      setInterval(() => {}, 1000);
      if (query === 'crash') { console.error('out of cheese'); process.exit(7); }
      if (query !== 'hang') reply({ text: String(process.pid) });
    }`);
    const pids = [(await mine('a')).text, (await mine('b')).text];
    expect(await failureOf(mine('crash'))).toMatchObject({
      failure: 'passing',
      message: expect.stringMatching(/code 7.*\nout of cheese/),
    });
    pids.push((await mine('c')).text);
    await failureOf(mine('hang', { signal: AbortSignal.timeout(50) }));
    pids.push((await mine('d')).text);
    expect(pids.map((pid) => pids.indexOf(pid))).toEqual([0, 0, 2, 3]);
    await mine.model.close();
    for (const pid of pids) expect(() => process.kill(Number(pid), 0)).toThrow('ESRCH');
  });

  test('that cannot work gives an input error', async () => {
    expect((await failureOf((await system({ command: 'no-such-program x' }))('a'))).message).toContain(
      'no program called',
    );
    expect((await failureOf((await command(`() => console.log("{'accept': []}")`))('a'))).message).toContain(
      'json.dumps',
    );
    const broken = await command('not JavaScript');
    const errors = await Promise.all([1, 2, 3, 4, 5].map(() => failureOf(broken('a'))));
    expect(errors.map(({ name }) => name)).toEqual([
      'CallError',
      'CallError',
      'InputError',
      'InputError',
      'InputError',
    ]);
    expect(errors[4].message).toContain('SyntaxError');
  });

  test('may not write an endless line', async () => {
    const mine = await command('() => process.stdout.write("x".repeat(9e6))');
    expect(await failureOf(mine('a'))).toMatchObject({
      failure: 'final',
      message: expect.stringContaining('8 MB'),
    });
  });

  test('is split into words without a shell', () => {
    expect(splitCommand(`py "my dir\\a.py" --x='a b' $HOME ""`)).toEqual([
      'py',
      'my dir\\a.py',
      '--x=a b',
      '$HOME',
      '',
    ]);
    expect(() => splitCommand('a | b')).toThrow('not run by a shell');
    expect(() => splitCommand('a "b')).toThrow('unclosed quote');
  });
});

test('a command is sent nothing more from its queue after a stop', async () => {
  const query = await command('() => reply({ accept: [] })');
  const stopping = new AbortController();
  const asked = ['a', 'b'].map((text) => query(text, { stop: stopping.signal }));
  stopping.abort();
  expect((await Promise.allSettled(asked)).map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
});

test('an address gets its headers, and its statuses are read', async () => {
  const url = await listen(async (request, response) => {
    const { query } = await json(request);
    response.writeHead(Number(query), query === '429' ? { 'retry-after': '3' } : {});
    response.end(JSON.stringify({ text: request.headers.authorization }));
  });
  const mine = await system({ url, headers: { Authorization: 'Bearer $SHOP_TOKEN' } });
  expect(await mine('200')).toMatchObject({ text: 'Bearer [hidden]' });
  expect(await failureOf(mine('429'))).toMatchObject({ failure: 'throttled', retryAfterMs: 3000 });
  expect(await failureOf(mine('503'))).toMatchObject({ failure: 'passing' });
  expect(await failureOf(mine('422'))).toMatchObject({ failure: 'final' });
  expect(await failureOf(mine('401'))).toMatchObject({
    name: 'InputError',
    message: expect.not.stringContaining(KEY),
  });
});
