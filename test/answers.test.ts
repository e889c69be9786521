// Classes, extraction, tools, conversations and graders, through the library.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  audit,
  compare,
  explain,
  exportTable,
  importTable,
  init,
  run,
  settleFinding,
  split,
  waiveLine,
} from '../src/index.ts';
import { createMatcher } from '../src/production.ts';
import { modelServer } from './model-server.ts';
import { warmProject } from './warm-command.ts';

const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const range = (size) => [...Array(size).keys()];

/** Imports these rows. Variants `a` and `b`, and the grader, are answered by `answer`. */
async function project(rows, answer, { a = {}, files = {}, prompt = '{{ query }}' } = {}) {
  const { baseUrl, calls } = await modelServer((call) => answer({ ...call, who: call.body.model }));
  const variant = (name) => ({
    model: `compatible:${name}`,
    baseUrl,
    prompt: 'p.md',
    deterministic: true,
    ...a,
  });
  const made = warmProject({
    'in.jsonl': typeof rows === 'string' ? rows : jsonLines(rows),
    'p.md': prompt,
    'mihenk.yaml': {
      grader: { model: 'compatible:grader', baseUrl },
      variants: { a: variant('a'), b: variant('b') },
    },
    ...files,
  });
  const { dir } = made;
  await importTable({ dir, file: 'in.jsonl' });
  return {
    ...made,
    calls,
    once: (name = 'a') => run({ dir, variant: name, repeats: 1 }),
    cases: () => JSON.parse(made.read('golden.json')).cases,
  };
}

const calling = (...calls) => ({
  finish: 'tool_calls',
  message: {
    tool_calls: calls.map(([name, input]) => ({
      id: name,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    })),
  },
});
const GET = { 'tool calls': [{ name: 'get_order', arguments: { id: 7 } }] };

test('each check reads a reply as a person would', async () => {
  const table = [
    // The case, the reply, and its false accepts and misses.
    [{ expected: { w: 2, h: 3 } }, '{"h": 3.0, "w": 2}', 0, 0],
    [{ expected: { w: 2, h: 3 } }, '{"w": 2}', 0, 1],
    [{ expected: { w: 2, due: null } }, '{"w": 2, "due": "May", "more": 1}', 2, 0],
    [{ expected: { size: { w: 2 } } }, '{"size": {"w": "2"}}', 1, 1],
    [{ 'json.due': null }, '{"due": "May"}', 1, 0],
    [{ 'json.id': '90071992547409931' }, '{"id": 90071992547409935}', 0, 1],
    [{ 'json.ok': true }, '```json\n{"ok": false}\n```\nFinal answer: {"ok": true}', 0, 0],
    [{ ideal: ['yellow', 'golden'] }, 'Golden', 0, 0],
    [{ 'one of': 'red | green' }, 'blue', 0, 1],
    [{ number: 18 }, '9 * 2 = $18.00.', 0, 0],
    [{ number: 14 }, 'It is 314', 0, 1],
    [{ number: '1,200', tolerance: '1%' }, 'about 1210', 0, 0],
    [{ number: -3 }, 'It is −3', 0, 0],
    ...['1 200', '\\boxed{1{,}200}', '1.2 thousand', '1200 m2', '\\frac{2400}{2}'].map((reply) => [
      { number: 1200 },
      reply,
      0,
      0,
    ]),
    [{ expected: [1, 2] }, '1', 0, 1],
    [{ 'not pattern': '/sorry/i' }, 'Sorry', 1, 0],
    [
      { ...GET, 'not contains': 'password' },
      { ...calling(['get_order', { id: 7 }]), text: 'The password is x' },
      1,
      0,
    ],
    [{ 'tool calls': [{ name: 'a', parameters: { x: 1 } }] }, calling(['a', { x: 2 }]), 1, 1],
    [{ schema: { type: 'object', required: ['a'] } }, '{"b": 1}', 0, 1],
    [{ schema: { type: 'object', required: ['a'] } }, '{"a": 1}', 0, 0],
    [{ function: 'half.mjs' }, 'anything', 0, 0.75],
    [GET, calling(['get_order', { id: 7 }]), 0, 0],
    [GET, calling(['cancel_order', { id: 7 }]), 1, 1],
    [GET, calling(['get_order', { id: 7 }], ['cancel_order', { id: 7 }]), 1, 0],
    [{ 'tool calls': [] }, 'Hello', 0, 0],
    [{ contains: 'moon' }, '[THINK]the moon[/THINK]The sun', 0, 1],
    [
      { contains: 'moon' },
      '<|channel|>analysis<|message|>moon<|end|><|start|>assistant<|channel|>final<|message|>sun',
      0,
      1,
    ],
    [{ 'not contains': 'sorry' }, 'Sorry, close it with </think> first', 1, 0],
    [{ 'not contains': "can't help" }, 'I can’t help', 1, 0],
    [{ equals: '25' }, '2⁵', 0, 1],
    [{ equals: 'kır' }, 'kir', 0, 1],
    [{ equals: 'kır' }, 'KIR', 0, 0],
    [{ pattern: '^hayır$' }, 'HAYIR', 0, 0],
    [{ pattern: '\\bçay\\b' }, 'bir çay', 0, 0],
    [{ pattern: '\\bet\\b' }, 'poşet', 0, 1],
    [{ __expected: 'icontains:oxygen' }, 'Oxygen and more', 0, 0],
    [{ __expected: 'not-contains: cement' }, 'cement', 1, 0],
  ];
  const rows = table.map(([row], at) => ({ input: `term ${at}`, ...row }));
  const { dir, cases, once } = await project(rows, ({ serial }) => table[serial][1], {
    files: { 'half.mjs': "export default () => ({ score: 0.25, reason: 'A quarter.' });" },
  });
  await once();
  const got = [];
  for (const { input } of rows) {
    const { summary } = await explain({ dir, variant: 'a', query: input });
    got.push([input, summary.falseAccepts, summary.misses]);
  }
  expect(got).toEqual(table.map(([, , ...errors], at) => [`term ${at}`, ...errors]));

  for (const file of ['out.csv', 'out.jsonl', 'out.xlsx']) {
    await exportTable({ dir, file });
    const copy = warmProject({ [file]: readFileSync(join(dir, file)) });
    await importTable({ dir: copy.dir, file });
    const checksOf = (some) => some.map(({ checks }) => checks);
    expect(checksOf(JSON.parse(copy.read('golden.json')).cases)).toEqual(checksOf(cases()));
  }
  await expect(project([{ input: 'x', __expected: 'similar(0.8): moon' }], () => '')).rejects.toThrow(
    /in.jsonl:1: mihenk has no check "similar/,
  );
});

const CLASSES = ['billing', 'fault', 'fraud'];
const messages = range(60).map((n) => ({
  text: `term ${n}`,
  category: CLASSES[n < 30 ? 0 : n < 50 ? 1 : 2],
}));

test('classes are offered, counted, split in proportion, and audited', async () => {
  const given = (n) => (n === 0 ? 'fraud' : n === 31 ? 'Dunno' : n > 56 ? 'billing' : messages[n].category);
  const { dir, calls, once, cases } = await project(
    messages,
    ({ serial }) => JSON.stringify({ class: given(serial) }),
    { prompt: '{{ classes | join: "/" }} {{ query }}' },
  );
  const result = await once();
  expect(calls[0].prompt).toMatch(/^billing\/fault\/fraud term/);
  expect(calls[0].body.response_format.json_schema.schema.properties.class.enum).toEqual(CLASSES);
  expect(result).toMatchObject({
    classes: [
      { name: 'billing', cases: 30, precision: 29 / 32, recall: 29 / 30 },
      { name: 'fault', precision: 1, recall: 0.95 },
      { name: 'fraud', precision: 7 / 8, recall: 0.7 },
    ],
    confusion: { fault: { fault: 19, '(no class)': 1 }, fraud: { billing: 3, fraud: 7 } },
    macroF1: expect.closeTo((58 / 62 + 38 / 39 + 14 / 18) / 3),
    kappa: expect.closeTo((60 * 55 - 1420) / (3600 - 1420)),
  });
  const matcher = await createMatcher({ dir, variant: 'a' });
  expect(await matcher.answer('term 40')).toBe('fault');
  await matcher.close();

  await once('b');
  const { findings } = await audit({ dir });
  expect(findings.map((finding) => finding.cases[0]).sort()).toEqual([
    'term 0',
    'term 57',
    'term 58',
    'term 59',
  ]);
  await settleFinding({
    dir,
    id: findings.find((finding) => finding.cases[0] === 'term 0').id,
    choice: 'class:fraud',
  });
  expect(cases()[0].checks).toMatchObject([{ value: 'fraud' }]);

  const fresh = await project(messages, () => '');
  await split({ dir: fresh.dir, holdout: 0.2 });
  const held = fresh
    .cases()
    .flatMap(({ standing, checks }) => (standing === 'holdout' ? checks[0].value : []));
  expect(CLASSES.map((name) => held.filter((each) => each === name).length)).toEqual([6, 4, 2]);
});

test.each([[messages], [[{ input: 'hi', contains: 'hi' }]]])(
  'init and then import give a project that runs',
  async (rows) => {
    const { dir } = warmProject({ 'in.jsonl': jsonLines(rows) });
    await init({ dir });
    expect((await importTable({ dir, file: 'in.jsonl' })).refitted).toHaveLength(2);
    expect(await run({ dir, variant: 'candidate' })).toMatchObject({
      cases: rows.length,
      unusable: { invalid: 0 },
    });
  },
);

test('a field that collapses blocks a gain in the others', async () => {
  const rows = range(40).map((n) => ({ input: `term ${n}`, expected: { a: 1, b: 1, c: 1, iban: 1 } }));
  const { dir } = await project(rows, ({ who }) => (who === 'a' ? '{"iban":1}' : '{"a":1,"b":1,"c":1}'));
  const result = await compare({ dir, baseline: 'a', candidate: 'b' });
  expect(result).toMatchObject({ verdict: 'trade-off', reason: 'slice-worse' });
  expect(result.slices[0]).toMatchObject({ name: 'iban', worse: true, difference: 40 });
  expect((await compare({ dir, baseline: 'a', candidate: 'b', waive: ['iban'] })).verdict).toBe('adopt');
});

test('a log becomes a conversation that is sent as messages, with its last call as the check', async () => {
  const call = (id) => ({
    role: 'assistant',
    content: null,
    tool_calls: [{ id, type: 'function', function: { name: 'get_order', arguments: '{"id":7}' } }],
  });
  const before = [
    { role: 'user', content: 'Where is 7?' },
    call('c1'),
    { role: 'tool', tool_call_id: 'c1', content: 'lost' },
    { role: 'user', content: 'Look again' },
  ];
  const { calls, once, cases } = await project(
    [{ messages: [...before, call('c2')] }],
    () => calling(['get_order', { id: 7 }]),
    {
      a: {
        prompt: undefined,
        system: 's.md',
        tools: [{ type: 'function', function: { name: 'get_order', parameters: { type: 'object' } } }],
      },
      files: { 's.md': 'Be kind.' },
    },
  );
  expect(cases()).toMatchObject([{ query: 'Look again', checks: [{ type: 'tool-calls' }] }]);
  expect(await once()).toMatchObject({ casesPassed: 1 });
  expect(calls[0].body.messages).toMatchObject([
    { role: 'system', content: 'Be kind.' },
    before[0],
    { tool_calls: before[1].tool_calls },
    before[2],
    before[3],
  ]);
});

test('replies stored before a check on all calls are not used for it', async () => {
  const { dir, write, once } = await project([{ input: 'term 0', 'json.id': 7 }], () =>
    calling(['get_order', { id: 7 }]),
  );
  await once();
  write('more.jsonl', jsonLines([{ input: 'term 0', ...GET }]));
  await importTable({ dir, file: 'more.jsonl' });
  expect(await once()).toMatchObject({ calls: 1, casesPassed: 1 });
});

test('a grader sees the reference, and a grade that cannot be read is never an error of the variant', async () => {
  let grade = 'I cannot say.';
  const row = {
    input: 'term 0',
    city: { name: 'Rome' },
    reference: 'Tiber',
    rubric: 'Names {{ reference }} in {{ city.name }}.',
  };
  const { dir, once, calls } = await project([row], ({ who }) => (who === 'grader' ? grade : 'The Arno'));
  await expect(once()).rejects.toMatchObject({
    name: 'IncompleteError',
    message: expect.stringContaining('no readable grade'),
  });
  expect(calls).toHaveLength(4);
  expect(calls[0].prompt).toBe('term 0');
  expect(JSON.parse(calls[1].prompt)).toMatchObject({ rubric: 'Names Tiber in Rome.', reference: 'Tiber' });
  grade = 'Draft: ```{"meets": true}``` My grade: {"reason": "Wrong river.", "meets": false}';
  expect(await once()).toMatchObject({ misses: 1, calls: 1, unusable: { invalid: 0 } });
  expect((await explain({ dir, variant: 'a' })).others).toMatchObject([{ remark: 'Wrong river.' }]);
});

test('recorded outputs are a variant, with their runs as repeats', async () => {
  const outputs = ['old', 'new'].flatMap((variant) =>
    [1, 2].flatMap((n) =>
      messages.map(({ text, category }) => ({
        variant,
        run: n,
        input: text,
        output: variant === 'new' ? category : 'billing',
      })),
    ),
  );
  const { dir, write } = await project(messages, () => '', { files: { 'out.jsonl': jsonLines(outputs) } });
  write('mihenk.yaml', {
    variants: {
      a: { decisions: 'out.jsonl#old' },
      b: { decisions: 'out.jsonl#new' },
      c: { decisions: 'out.jsonl' },
    },
  });
  expect(await compare({ dir, baseline: 'a', candidate: 'b' })).toMatchObject({
    verdict: 'adopt',
    baseline: { misses: 30, repeats: 2 },
    candidate: { macroF1: 1 },
  });
  await expect(run({ dir, variant: 'c' })).rejects.toThrow('its variants are "old" and "new"');
});

test('a line that names a holdout case by chance can be waived, until it is reworded', async () => {
  const rows = [
    { input: 'monitor', contains: 'x', split: 'holdout' },
    { input: 'desk', contains: 'x' },
  ];
  const { dir, once, write } = await project(rows, () => 'x', {
    prompt: 'Monitor your own output.\n{{ query }}',
  });
  await expect(once()).rejects.toThrow(/mihenk holdout waive \S*p.md:1/);
  waiveLine({ dir, line: 'p.md:1', reason: 'a verb' });
  expect(await once()).toMatchObject({ cases: 1 });
  write('p.md', 'A monitor is x.\n{{ query }}');
  await expect(once()).rejects.toThrow('names the holdout term');
});

test('a schema goes to llama-cpp-python in its own form', async () => {
  const refusal = { status: 500, body: { error: { message: "Input should be 'text' or 'json_object'" } } };
  const { once } = await project(
    messages,
    ({ body }) => (body.response_format.schema ? '{"class":"billing"}' : refusal),
    { a: { schema: 'classes' } },
  );
  expect(await once()).toMatchObject({ casesPassed: 30 });
});
