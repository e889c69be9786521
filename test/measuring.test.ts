import { expect, test } from 'vitest';
import { labelledProject, upTo } from './labelled-project.ts';
import { makeSet } from './project.ts';
import { warmProject } from './warm-command.ts';

test('40 products fixed in one of 82 cases are one better case', async () => {
  const { json } = await labelledProject(({ side, serial }) => upTo(side === 'a' && serial === 0 ? 50 : 10), {
    set: makeSet(82, { candidates: 50, good: 10 }),
  });
  const result = await json('compare', 'a', 'b');
  expect(result).toMatchObject({ verdict: 'not-shown', reason: 'may-not-carry-over' });
  expect(result.changes.falseAccepts).toMatchObject({ difference: -40, betterCases: ['term 0'] });
});

test('a candidate that times out on the hardest cases gets no verdict, and resumes', async () => {
  let hangs = true;
  const { run, json, ledger } = await labelledProject(
    ({ side, serial }) => (hangs && side === 'b' && serial >= 10 ? new Promise(() => {}) : [1, 2]),
    { set: makeSet(20), b: { timeout: 2 }, settings: { retries: 0, concurrency: 20 } },
  );
  const first = await run('compare', 'a', 'b', '--repeats', '1', '--json');
  expect([first.code, JSON.parse(first.stdout)]).toEqual([
    3,
    { error: { message: expect.stringContaining('10 calls failed') } },
  ]);
  expect(first.stderr).toContain('10 calls failed');
  expect(ledger('verdict')).toEqual([]);
  hangs = false;
  expect((await json('compare', 'a', 'b', '--repeats', '1')).calls).toBe(10);
});

test('an empty reply cut off while reasoning is truncated and billed', async () => {
  const usage = {
    prompt_tokens: 100,
    completion_tokens: 256,
    completion_tokens_details: { reasoning_tokens: 256 },
  };
  const { json } = await labelledProject(() => ({ text: '', finish: 'length', usage }), {
    a: { price: { input: 1, output: 10 } },
  });
  const result = await json('run', 'a', '--repeats', '1');
  expect(result).toMatchObject({ falseAccepts: 16, misses: 16, kappa: -1, wrongPicks: 8, overpaidCases: 8 });
  expect(result.unusable).toEqual({ truncated: 8, invalid: 0, refused: 0, overflow: 0 });
  expect(result.tokens).toEqual({ input: 800, cached: 0, reasoning: 2048, output: 2048 });
  expect(result.cost).toBeCloseTo((800 + 20480) / 1e6, 12);
});

test('a cut reply that still parses is truncated', async () => {
  const { json } = await labelledProject(() => ({ text: '{"accept":[1,2]}', finish: 'length' }));
  expect(await json('run', 'a')).toMatchObject({ casesPassed: 0, unusable: { truncated: 24 } });
});

test('each repeat is a call of its own, and more repeats add only what is missing', async () => {
  const seen = new Map();
  const { json, calls } = await labelledProject(({ serial }) => {
    seen.set(serial, (seen.get(serial) ?? 0) + 1);
    return seen.get(serial) % 2 ? [1, 2] : [1, 2, 3];
  });
  expect((await json('run', 'a')).calls).toBe(24);
  const five = await json('run', 'a', '--repeats', '5');
  expect(five).toMatchObject({ calls: 16, flipRate: 0.25, falseAccepts: (8 * 2) / 5 });
  expect(five.changedRate).toBeCloseTo(6 / 10);
  expect(calls).toHaveLength(40);
});

test('a new label or parser gives new scores and no calls', async () => {
  const { json, write } = await labelledProject(() => 'p0-1', {
    set: makeSet(1),
    a: { parser: 'parse.ts' },
    files: { 'parse.ts': 'export default (text: string): string[] => [text];' },
  });
  expect(await json('run', 'a')).toMatchObject({ misses: 1, calls: 3 });
  write('golden.json', makeSet(1, { good: 3 }));
  expect(await json('run', 'a')).toMatchObject({ misses: 2, calls: 0 });
  write('parse.ts', "export default (text: string) => [text, 'p0-2', 'p0-3'];");
  expect(await json('run', 'a')).toMatchObject({ misses: 0, calls: 0 });
});

test('a number given twice counts once, and an unknown one makes the reply invalid', async () => {
  const { json, run } = await labelledProject(({ side }) => (side === 'a' ? '[11, 11]' : '[11, 99]'), {
    set: makeSet(1, { candidates: 52, good: 10 }),
  });
  expect(await json('run', 'a')).toMatchObject({ falseAccepts: 1, misses: 10, unusable: { invalid: 0 } });
  expect(await json('run', 'b')).toMatchObject({ falseAccepts: 42, unusable: { invalid: 3 } });
  expect((await run('run', 'b')).stdout).toContain('names 99');
});

test('a case with no candidates or no labels is skipped, and 5 of 5 is not certainty', async () => {
  const set = makeSet(7);
  set.cases[5].candidates = [];
  for (const candidate of set.cases[6].candidates) delete candidate.label;
  const { json } = await labelledProject(() => [1, 2], { set });
  const result = await json('run', 'a', '--repeats', '1');
  expect(result).toMatchObject({ cases: 5, casesPassed: 5, calls: 5, skipped: ['term 5', 'term 6'] });
  expect(result.casesPassedInterval[0]).toBeCloseTo(0.5655, 4);
});

test('a decisions file that lacks labelled pairs is refused, unless missing means reject', async () => {
  const { run, json } = warmProject({
    'golden.json': makeSet(2),
    'old.csv': 'query,id,label\nterm 0,p0-1,yes\nTERM 1,p1-3,yes\n',
    'mihenk.yaml': {
      variants: { old: { decisions: 'old.csv' }, lenient: { extends: 'old', missing: 'reject' } },
    },
  });
  const { code, stderr } = await run('run', 'old');
  expect(code).toBe(2);
  expect(stderr).toMatch(/6 labelled pairs: "term 0 \/ p0-2"/);
  expect(await json('run', 'lenient')).toMatchObject({ repeats: 1, falseAccepts: 1, misses: 3, calls: 0 });
});

test('a production prompt keeps its system message, schema and reply format, and only what was set is sent', async () => {
  const schema = { type: 'object', properties: { keep: { type: 'array', items: { type: 'string' } } } };
  const { json, calls } = await labelledProject(
    ({ serial }) => JSON.stringify({ keep: [`p${serial}-1`, `p${serial}-4`] }),
    {
      a: { system: 'system.md', schema: 'schema.json', parser: 'parse.js', seed: 7 },
      files: {
        'system.md': 'You choose for {{ query }}.',
        'schema.json': schema,
        'parse.js': 'export default (text) => JSON.parse(text).keep;',
      },
    },
  );
  expect(await json('run', 'a', '--repeats', '2')).toMatchObject({ falseAccepts: 8, misses: 8 });
  const bodies = calls.filter(({ serial }) => serial === 3).map(({ body }) => body);
  expect(bodies.map(({ seed }) => seed).sort()).toEqual([10, 1010]);
  expect(bodies[0].messages[0]).toEqual({ role: 'system', content: 'You choose for term 3.' });
  expect(bodies[0].response_format.json_schema.schema).toEqual(schema);
  expect(Object.keys(bodies[0]).sort()).toEqual(['messages', 'model', 'response_format', 'seed']);
});

test('a parser can read a tool call', async () => {
  const call = {
    id: '1',
    type: 'function',
    function: { name: 'pick', arguments: '{"ids":["p0-1","p0-2"]}' },
  };
  const { json } = await labelledProject(
    () => ({ text: null, finish: 'tool_calls', message: { tool_calls: [call] } }),
    {
      set: makeSet(1),
      a: { tools: [{ name: 'pick', parameters: { type: 'object' } }], parser: 'parse.js' },
      files: { 'parse.js': 'export default (_, { toolCall }) => toolCall.input.ids;' },
    },
  );
  expect((await json('run', 'a')).casesPassed).toBe(1);
});

test('names reach the model as they are, one a line, and a template never sees a label', async () => {
  const set = makeSet(1);
  const names = ['Çay {#1} {{x}}', 'M&M\'s 10\'lu "Mini"', 'Ayran\n2. Süt', '{% raw %}'];
  for (const [index, name] of names.entries()) set.cases[0].candidates[index].name = name;
  const { json, run, calls, write } = await labelledProject(() => [1], { set });
  await json('run', 'a');
  expect(calls[0].prompt).toBe(`a: term 0\n1. ${names[0]}\n2. ${names[1]}\n3. Ayran 2. Süt\n4. {% raw %}\n`);
  write('a.md', 'a\n{% for c in candidates %}{{ c.label }}{% endfor %}');
  expect((await run('run', 'a')).stderr).toContain('a.md:2: undefined variable: c.label');
});

test('chunks are joined, and one unusable chunk spoils the reply', async () => {
  const { json, calls } = await labelledProject(
    ({ prompt }) => (prompt.includes('1-5') ? 'no idea' : prompt.includes('-1\n') ? [1, 2] : []),
    { set: makeSet(2, { candidates: 5 }), a: { chunkSize: 2 } },
  );
  const result = await json('run', 'a', '--repeats', '1');
  expect(calls).toHaveLength(6);
  expect(result).toMatchObject({ casesPassed: 1, falseAccepts: 3, misses: 2, unusable: { invalid: 1 } });
});

test('shuffling exposes a model that favours a position, and spares one that does not', async () => {
  const byName = (prompt) => [...prompt.matchAll(/(\d)\. product \d-[12]/g)].map((match) => Number(match[1]));
  const { json } = await labelledProject(({ side, prompt }) => (side === 'a' ? [1, 2] : byName(prompt)), {
    a: { shuffle: true },
  });
  expect((await json('run', 'a', '--repeats', '5')).flipRate).toBeGreaterThan(0.7);
  expect(await json('run', 'b', '--repeats', '5')).toMatchObject({ flipRate: 0, casesPassed: 8 });
});

test('a dry run counts the missing calls and sends none', async () => {
  const { json, calls } = await labelledProject(() => [1, 2], { a: { price: { input: 1, output: 2 } } });
  await json('run', 'a', '--repeats', '1');
  const dry = await json('compare', 'a', 'b', '--repeats', '3', '--dry-run');
  expect(dry).toMatchObject({ dryRun: true, calls: 40 });
  expect(dry.cost).toBeCloseTo((dry.tokens.input + 2 * dry.tokens.output) / 1e6, 12);
  expect(calls).toHaveLength(8);
});
