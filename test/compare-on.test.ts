import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare, importTable } from '../src/index.ts';
import { lines } from './answer-project.ts';
import { modelServer } from './model-server.ts';
import { makeProject } from './project.ts';

const TEAMS = ['billing', 'cards', 'loans'];
const table = (size, head = 'input,expected') =>
  `${head}\n${lines(size, (n) => `term ${n},${TEAMS[n % 3]}`)}`;
const sentIn = ({ body }) => body.messages.map(({ content }) => content).join('\n');

/** The model is always right if it is told to be careful or is the large one, and otherwise on a third of the cases. */
async function folder(more = {}, before = (_call) => {}) {
  const server = await modelServer(async (call) => {
    await before(call);
    return /careful/.test(sentIn(call)) || call.body.model === 'large' ? TEAMS[call.serial % 3] : 'billing';
  });
  const project = makeProject({
    'cases.csv': table(45),
    'old.md': 'Name the team.',
    'new.md': 'Be careful, and name the team for: {{ input }}',
    ...more,
  });
  const asked = {
    dir: project.dir,
    cases: 'cases.csv',
    baseline: 'old.md',
    candidate: 'new.md',
    model: 'small',
    baseUrl: server.baseUrl,
  };
  const flags = [
    'compare',
    'old.md',
    'new.md',
    '--on',
    'cases.csv',
    '--model',
    'small',
    '--base-url',
    server.baseUrl,
  ];
  return { ...project, ...server, asked, flags };
}

test('two prompts need no project, write only the reply store, and lead to a command that runs', async () => {
  const { json, run, flags, calls, dir } = await folder();
  const result = await json(...flags);
  expect(result).toMatchObject({ verdict: 'adopt', met: true, baseline: { variant: 'old.md', misses: 30 } });
  expect(readdirSync(dir).sort()).toEqual(['.mihenk', 'cases.csv', 'new.md', 'old.md']);
  expect(result.baseline).not.toHaveProperty('overpaidAmount');

  // The prompt that does not show the input is the system message.
  const messages = calls.filter(({ serial }) => serial === 7).map(({ body }) => body.messages);
  expect(messages).toContainEqual([
    { role: 'system', content: 'Name the team.' },
    { role: 'user', content: 'term 7' },
  ]);
  expect(messages).toContainEqual([{ role: 'user', content: 'Be careful, and name the team for: term 7' }]);

  const bought = calls.length;
  expect((await run(...result.next.split(' ').slice(1))).stdout).toMatch(/^ADOPT.*Wrote verdict.html/s);
  expect([calls.length, existsSync(`${dir}/verdict.html`)]).toEqual([bought, true]);
});

test('a killed comparison goes on, and buys no stored reply again', async () => {
  let child = null;
  const project = await folder({}, () => {
    if (project.calls.length !== 40) return;
    child.kill('SIGKILL');
    return new Promise(() => {});
  });
  const started = project.start([...project.flags, '--concurrency', '1']);
  child = started.child;
  await started.done;
  expect(await compare(project.asked)).toMatchObject({ verdict: 'adopt', calls: 90 - 39 });
  expect(new Set(project.calls.map(sentIn)).size).toBe(project.calls.length - 1);
});

test('two models share a prompt, and a column with another name can be pointed at', async () => {
  const { asked, calls } = await folder({ 'cases.csv': table(45, 'words,routed to') });
  const models = { ...asked, baseline: 'small', candidate: 'large', model: undefined, prompt: 'old.md' };
  await expect(compare({ ...models, columns: { input: 'words' } })).rejects.toThrow('--column');
  expect(calls).toEqual([]);
  const result = await compare({ ...models, columns: { input: 'words', expected: 'routed to' } });
  expect(result).toMatchObject({
    verdict: 'adopt',
    candidate: { variant: 'large', source: 'compatible:large' },
  });
  expect(result.next).toContain('--prompt old.md --base-url');
});

test("inside a project, the table's holdout cases are never asked, and the rest can no longer be held out", async () => {
  const { asked, calls, dir, read, write } = await folder({
    'set.csv': `input,expected,split\n${lines(40, (n) => `term ${n},${TEAMS[n % 3]},${n < 30 ? '' : 'holdout'}`)}`,
    'mihenk.yaml': {},
  });
  await importTable({ dir, file: 'set.csv' });
  const warnings = [];
  const result = await compare({ ...asked, onWarning: (text) => warnings.push(text) });
  expect([result.compared, warnings]).toEqual([
    35,
    ['10 cases are held out, and left out of this comparison.'],
  ]);
  expect(result.warnings).toEqual(warnings);
  expect(calls.filter(({ serial }) => serial >= 30 && serial < 40)).toEqual([]);
  expect(JSON.parse(read('ledger.jsonl'))).toMatchObject({ type: 'ran', queries: { length: 35 } });

  write('new.md', 'For "term 35" say loans. {{ input }}');
  await expect(compare(asked)).rejects.toThrow(/holdout/);
});

test.for([
  [{ model: undefined }, '"old.md" is a prompt, so it needs a model'],
  [{ baseUrl: undefined }, 'model:'],
  [{ for: 'cost' }, 'The price of old.md is unknown'],
  [{ candidate: 'nwe.md' }, 'nwe.md: no such file'],
  [{ cases: undefined }, 'Name a table of inputs and right answers with --on'],
  [{ cases: 'inputs.csv' }, 'no row has a right answer'],
  [{ baseline: 'old', model: 'openai:gpt-5-mini', baseUrl: undefined }, '"old" is neither a file'],
])('%j is refused before any call', async ([wrong, cause]) => {
  const { asked, calls } = await folder({ 'inputs.csv': 'input\nterm 1\nterm 2' });
  await expect(compare({ ...asked, ...wrong })).rejects.toThrow(cause);
  expect(calls).toEqual([]);
});

test('a table in another encoding is read with the flag that its error names', async () => {
  const { run, json, flags } = await folder({
    'cases.csv': Buffer.from(table(45).replace('term 1,', 'café term 1,'), 'latin1'),
  });
  expect((await run(...flags)).stderr).toContain('--encoding');
  expect(await json(...flags, '--encoding', 'windows-1252')).toMatchObject({
    met: true,
    next: expect.stringContaining('--encoding windows-1252'),
  });
});

test('a report cannot replace a prompt, and with --json an error is JSON', async () => {
  const { run, flags, read, calls } = await folder();
  const { code, stdout } = await run(...flags, '--report', 'new.md', '--json');
  expect([code, JSON.parse(stdout), calls]).toEqual([
    2,
    {
      error: { message: 'new.md: this is a prompt. Write the report elsewhere.', place: { file: 'new.md' } },
    },
    [],
  ]);
  expect(read('new.md')).toMatch(/^Be careful/);
  expect(JSON.parse((await run('compare', '--jsno', '--json')).stdout).error.message).toContain('--jsno');
});
