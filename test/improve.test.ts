import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rulesIn } from '../src/features/improve/proposer.ts';
import { withVariant } from '../src/features/improve/save.ts';
import { check, confirmHoldout, importTable, improve, init, run } from '../src/index.ts';
import { withRules } from '../src/sources/variant/rules.ts';
import { compileTemplate } from '../src/sources/variant/template.ts';
import { seededRandom } from '../src/stats/random.ts';
import { lines } from './answer-project.ts';
import { modelServer } from './model-server.ts';
import { warmProject } from './warm-command.ts';

const classOf = (n) => ['card', 'loan', 'fee'][n % 3];
const serialsIn = (text) => [...text.matchAll(/term (\d+)/g)].map(([, n]) => Number(n));
const textOf = ({ body }) => body.messages.map(({ content }) => content).join('\n');

/** 120 train cases and 30 held out. `isRight` gets all that was sent, and the case's number. */
async function classifying(isRight, write = () => '', more = {}) {
  const { baseUrl, calls } = await modelServer((call) =>
    call.body.model === 'writer'
      ? write(call)
      : classOf(call.serial + Number(!isRight(textOf(call), call.serial))),
  );
  const project = warmProject({
    'cases.csv': `input,expected,split\n${lines(150, (n) => `it is term ${n},${classOf(n)},${n < 120 ? 'train' : 'holdout'}`)}`,
    'a.md': 'Give the class.\n\n- Always be very brief.\n\n{{ query }}',
    'mihenk.yaml': `# mine\nvariants:\n  a: { model: "compatible:m", baseUrl: "${baseUrl}", prompt: a.md } # live\n\nretries: 1\n`,
    ...more,
  });
  await importTable({ dir: project.dir, file: 'cases.csv' });
  const files = () =>
    Object.fromEntries(
      readdirSync(project.dir)
        .filter((name) => !/ledger|^\./.test(name))
        .map((name) => [name, project.read(name)]),
    );
  return { ...project, calls, files, a: { dir: project.dir, variant: 'a' } };
}

test("a proposer's rule is adopted on cases that it never saw, and no request holds a holdout case", async () => {
  const project = await classifying(
    (sent, n) => n % 2 === 0 || sent.includes('odd numbers'),
    () =>
      `- Guess {{ secret }}.\n- "it is term 1" and "it is term 3" and "it is term 5" are odd numbers.\n- it is term 125 has odd numbers.\n- Mind the odd numbers.\n- ${'long '.repeat(99)}`,
  );
  const result = await project.json('improve', 'a', '--proposer', 'compatible:writer');
  expect(result).toMatchObject({
    verdict: 'adopt',
    variant: 'a-improved',
    prompt: 'a-improved.md',
    calls: project.calls.length,
    edits: [{ rules: ['Mind the odd numbers.'] }],
  });
  expect(project.read('a-improved.md')).toBe(
    'Give the class.\n\n- Always be very brief.\n- Mind the odd numbers.\n\n{{ query }}',
  );
  expect(project.read('mihenk.yaml')).toMatch(
    /^# mine\n.*\n.* # live\n\n {2}a-improved:\n {4}extends: a\n {4}prompt: a-improved.md\n\nretries: 1\n$/,
  );

  const seen = new Set(
    project.calls.filter(({ body }) => body.model === 'writer').flatMap((call) => serialsIn(textOf(call))),
  );
  const { betterCases } = result.comparison.changes.misses;
  expect(seen.size).toBeGreaterThan(5);
  expect(betterCases.length).toBeGreaterThan(20);
  expect(serialsIn(betterCases.join()).filter((n) => seen.has(n))).toEqual([]);
  expect(project.calls.flatMap((call) => serialsIn(textOf(call))).filter((n) => n >= 120)).toEqual([]);

  const before = project.files();
  expect(await improve({ ...project.a, proposer: 'compatible:writer' })).toMatchObject({
    variant: 'a-improved',
    calls: 0,
    comparison: { plan: { trial: 1 } },
  });
  expect(project.files()).toEqual(before);
});

test('examples need no other model, are sent as turns, and are guarded like a prompt', async () => {
  const project = await classifying((sent, n) => n % 2 === 0 || serialsIn(sent).length > 1);
  expect(await improve({ ...project.a, maxCalls: 200 })).toMatchObject({
    verdict: 'adopt',
    examples: 'a-improved-examples.jsonl',
    edits: [{ kind: 'add-examples' }],
  });
  expect(project.calls.length).toBeLessThanOrEqual(200);

  project.write(
    'a-improved-examples.jsonl',
    '{"input":"lost {{ it }}","reply":"card"}\n{"input":"too dear","reply":"fee"}',
  );
  await run({ dir: project.dir, variant: 'a-improved', repeats: 1 });
  const opening = 'Give the class.\n\n- Always be very brief.\n\n';
  expect(project.calls.at(-1).body.messages.map(({ role, content }) => `${role[0]} ${content}`)).toEqual([
    `u ${opening}lost {{ it }}`,
    'a card',
    'u too dear',
    'a fee',
    expect.stringContaining(`u ${opening}it is term`),
  ]);
  project.write('a-improved-examples.jsonl', '{"input":"it is term 130","reply":"loan"}');
  await expect(check(project)).rejects.toThrow('names the holdout term');
});

test('a harmful rule is dropped, and a stopped run goes on without paying twice', async () => {
  const stopping = new AbortController();
  const project = await classifying((sent, n) => {
    if (project.calls.length === 90) stopping.abort();
    return n % 2 === 0 || !sent.includes('very brief');
  });
  const before = project.files();
  await expect(improve({ ...project.a, signal: stopping.signal })).rejects.toMatchObject({
    name: 'IncompleteError',
  });
  expect(project.files()).toEqual(before);
  expect(await improve(project.a)).toMatchObject({ verdict: 'adopt', edits: [{ kind: 'drop-rule' }] });
  expect(new Set(project.calls.map(textOf)).size).toBe(project.calls.length);
});

test('an edit that helps only where it was raced changes nothing, and raises the bar for the next', async () => {
  const raced = new Set();
  const project = await classifying(
    (sent, n) => {
      if (!sent.includes('Try')) return n % 2 === 0;
      return n % 2 === 0 || raced.has(n);
    },
    undefined,
    {
      'writer.mjs':
        "export default ({ fields }) => ({ text: '- Try ' + fields.errors.length + ' ' + Math.random() });",
    },
  );
  await improve(project.a);
  for (const { serial } of project.calls) raced.add(serial);
  const before = project.files();
  for (const trial of [1, 2])
    expect(await improve({ ...project.a, proposer: 'writer.mjs' })).toMatchObject({
      verdict: 'not-shown',
      variant: null,
      comparison: { plan: { trial, candidates: trial ** 2 } },
    });
  expect(project.files()).toEqual(before);
});

test('where replies are coin tosses, it says so within its calls', async () => {
  const random = seededRandom(3);
  const project = await classifying(() => random() < 0.6);
  expect((await project.json('improve', 'a', '--dry-run')).calls).toBeGreaterThan(200);
  expect(project.calls).toEqual([]);
  const { stdout } = await project.run('improve', 'a', '--max-calls', '150');
  expect(stdout).toMatch(/^NOT SHOWN.*Nothing was changed/);
  expect(project.calls.length).toBeLessThanOrEqual(150);
  await expect(improve({ ...project.a, maxCalls: 10 })).rejects.toThrow('Allow at least 64');
});

test('a search that the call limit cuts short does not say that no edit helps', async () => {
  const project = await classifying((_, n) => n % 2 === 0);
  expect(await improve({ ...project.a, maxCalls: 64 })).toMatchObject({ reason: 'out-of-calls' });
  const { stdout } = await project.run('improve', 'a', '--max-calls', '64');
  expect(stdout).toMatch(/call limit ended the search.*Next: mihenk improve a --max-calls N/s);
  expect(await improve(project.a)).toMatchObject({ reason: 'no-edit-helps' });
});

test('stored grades that could not be read use up none of the call limit', async () => {
  let canGrade = false;
  const { baseUrl } = await modelServer((call) => {
    if (call.body.model === 'grader')
      return canGrade ? JSON.stringify({ reason: '', meets: call.prompt.includes('splendid') }) : 'Unsure.';
    return call.serial % 2 === 0 || serialsIn(textOf(call)).length > 1 ? 'splendid' : 'poor';
  });
  const model = (name) => ({ model: `compatible:${name}`, baseUrl });
  const [fresh, troubled] = [1, 2].map(() =>
    warmProject({
      'cases.csv': `input,rubric\n${lines(100, (n) => `it is term ${n},is helpful`)}`,
      'a.md': 'Help. {{ query }}',
      'mihenk.yaml': { grader: model('grader'), variants: { a: { ...model('m'), prompt: 'a.md' } } },
    }),
  );
  for (const { dir } of [fresh, troubled]) await importTable({ dir, file: 'cases.csv' });
  await expect(run({ dir: troubled.dir, variant: 'a', repeats: 1 })).rejects.toThrow('no readable grade');
  canGrade = true;

  const choicesIn = async ({ dir }) => {
    const { verdict, tried, comparison } = await improve({ dir, variant: 'a', maxCalls: 200 });
    return { raced: tried.map(({ name, cases }) => [name, cases]), judged: comparison?.compared, verdict };
  };
  const expected = await choicesIn(fresh);
  expect(expected.verdict).toBe('adopt');
  expect(await choicesIn(troubled)).toMatchObject({ raced: expected.raced, judged: expected.judged });
});

test('offline, on the grocery example, it finds a rule that the holdout does not contradict', async () => {
  const { dir } = warmProject();
  await init({ dir, example: 'grocery' });
  const { verdict, variant, edits } = await improve({ dir, variant: 'baseline' });
  expect([verdict, edits[0].kind]).toEqual(['adopt', 'add-rule']);
  expect(JSON.stringify(await confirmHoldout({ dir, baseline: 'baseline', candidate: variant }))).toMatch(
    /"(confirmed|inconclusive)"/,
  );
});

test('a rule is sent once and as text, wherever the template has its case', () => {
  const parts = [
    'Say which.\n',
    '- Keep it very short.\n',
    '{% if policy %}\n- Mind the policy well.\n{% endif %}\n',
    '{% for c in candidates %}\n- {{ c.name }} is one.\n{% endfor %}',
    'Text:\n{{ query }}\n',
    '{% comment %}\n{{ query }}\n{% endcomment %}',
  ];
  const rule = fc
    .array(fc.constantFrom('{', '}', '%', 'x', ' raw ', '\n'), { maxLength: 8 })
    .map((marks) => `RULE ${marks.join('')}.`);
  fc.assert(
    fc.property(fc.shuffledSubarray(parts), rule, (some, text) => {
      const sent = compileTemplate(
        { file: 'p', text: withRules(some.join(''), [text]) },
        [],
      )({ query: 'q', candidates: [] });
      expect(sent.match(/^- RULE.*\.$/gm)).toHaveLength(1);
    }),
    { seed: 1 },
  );
});

test('rules go before what sets the input apart, in one list', () => {
  for (const input of ['<message>\n{{ query }}\n</message>', '## Text\n```\n{{ query }}\n```'])
    expect(withRules(withRules(`Route.\n${input}`, ['One']), ['Two'])).toBe(
      `Route.\nRules:\n- One\n- Two\n\n${input}`,
    );
});

test('rules are read from a list in any usual form', () => {
  for (const text of [
    'Here:\n1. One.\n2) Two.',
    '```json\n{"rules":["One.","Two."]}\n```',
    '["One.","Two."]',
    'One.\n\nTwo.',
  ])
    expect(rulesIn(text).flatMap(({ rules }) => rules)).toEqual(['One.', 'Two.']);
});

test.each([
  'variants:\n  a:\n    model: m',
  'variants:\r\n    a:\r\n      model: m # c\r\n    # d\r\nset: x\r\n',
  '{"variants": {"a": {"model": "m"}}}',
  'variants: { a: { model: m }, }',
  'variants:\n  a:\n    model: |\n      m\n',
])('a variant is added to %j', (text) => {
  const before = parse(text);
  expect(parse(withVariant(text, 'a: b', { extends: 'a' }))).toEqual({
    ...before,
    variants: { ...before.variants, 'a: b': { extends: 'a' } },
  });
});
