import { expect, test } from 'vitest';
import { labelledProject } from './labelled-project.ts';
import { makeSet } from './project.ts';
import { warmProject } from './warm-command.ts';

async function support() {
  const project = warmProject();
  await project.json('init', '--example', 'support');
  return project;
}

/** Each figure holds to half of its last digit. */
function expectTable(actual, expected) {
  for (const [row, line] of expected.entries()) {
    for (const [column, figure] of line.split(/ +/).entries()) {
      const half = 0.5 * 10 ** -(figure.split('.')[1]?.length ?? 0);
      expect(Math.abs(actual[row][column] - Number(figure)), line).toBeLessThanOrEqual(half + 1e-9);
    }
  }
}

test('the output-limit sweep of the support example', async () => {
  const { json } = await support();
  const { rows, advice, projection } = await json('sweep', 'baseline', '--max-tokens', '4,6,7,8,12');
  expectTable(
    rows.map((r) => [
      r.settings.maxTokens,
      r.outputTokens[0],
      r.comparisons[0],
      r.truncatedRate,
      r.accuracy[0],
    ]),
    [
      '4  4.00 126.0 1.000 0.000',
      '6  5.79 187.7 0.455 0.545',
      '7  6.25 204.0 0.190 0.810',
      '8  6.43 211.1 0.000 1.000',
      '12 6.43 211.1 0.000 1.000',
    ],
  );
  expectTable(
    projection.map((p) => [p.inputTokens, p.outputTokens, p.comparisons, p.outputShare]),
    ['30 8 276 0.1304', '30 32 1488 0.3548', '30 128 12096 0.6825', '30 512 146688 0.8953'],
  );
  expect(advice.maxTokens).toBe(16);
  const tight = await json('sweep', 'baseline', '--max-tokens', '4,6');
  expect(tight.calls).toBe(0);
  expect(tight.advice.sentences[0]).toContain('Even a limit of 6 cuts up to 45.5%');
});

test('the temperature sweep of the support example', async () => {
  const { json } = await support();
  const { rows, advice } = await json(
    'sweep',
    'baseline',
    '--temperature',
    '0,0.2,0.5,0.8,1,1.5,2',
    '--repeats',
    '2',
  );
  expectTable(
    rows.map((r) => [
      r.settings.temperature,
      ...r.accuracy,
      r.changedRate,
      r.outputTokens[0],
      r.comparisons[0],
    ]),
    [
      '0.0 1.000 1.000 0.000 6.43 211.1',
      '0.2 0.990 0.990 0.555 6.47 212.5',
      '0.5 0.950 0.940 0.665 6.53 214.3',
      '0.8 0.880 0.875 0.720 6.50 213.5',
      '1.0 0.790 0.820 0.765 6.47 212.2',
      '1.5 0.625 0.670 0.855 6.47 212.1',
      '2.0 0.560 0.560 0.860 6.46 211.5',
    ],
  );
  expect(advice.temperature).toEqual({
    repeatable: [0],
    variety: [0.2],
    costly: [0.5, 0.8, 1, 1.5, 2],
    unclear: [],
  });
  expect(rows[4].retry.calls).toBeCloseTo(1.195);
});

test('truncation is named as the cause, and 12 inputs asked 200 times are 12 pieces of evidence', async () => {
  const { run } = await support();
  expect((await run('compare', 'limit6', 'limit8')).stdout).toMatch(
    /^NOT SHOWN.*may not carry over: better in 91.*The main cause is truncation.*these 200 are 12/s,
  );
});

test('several lists make a grid, and settings that change nothing are called out', async () => {
  const { json, calls } = await labelledProject(() => [1]);
  const { rows, advice } = await json(
    'sweep',
    'a',
    '--temperature',
    '0,1',
    '--max-tokens',
    '5,50',
    '--repeats',
    '2',
  );
  expect(rows.map(({ settings }) => Object.values(settings).join())).toEqual(['0,5', '0,50', '1,5', '1,50']);
  expect(advice.ignored).toEqual(['maxTokens', 'temperature']);
  expect(calls.every(({ body }) => body.stream)).toBe(true);
});

test('a chunk-size sweep finds the size at which prompts fit', async () => {
  const tooLong = { status: 400, body: { error: { message: 'too long', code: 'context_length_exceeded' } } };
  const { json } = await labelledProject(({ prompt }) =>
    prompt.includes('3. ') ? tooLong : prompt.includes('-1\n') ? [1, 2] : [],
  );
  const { rows, advice } = await json('sweep', 'a', '--chunk-size', '2,4', '--repeats', '1');
  expect(rows).toMatchObject([{ accuracy: [1] }, { accuracy: [0], unusable: { overflow: 8 } }]);
  expect(advice.sentences[0]).toMatch(/^2 is the largest chunk size/);
});

test('in a grid, the limit is advised for the chunk size that is advised', async () => {
  const project = await labelledProject(({ prompt, body }) => {
    const tokens = prompt.includes('3. ') ? 40 : 10;
    const text = prompt.includes('-1\n') ? '[1,2]' : '[]';
    return {
      text,
      finish: tokens > body.max_tokens ? 'length' : 'stop',
      usage: { prompt_tokens: 40, completion_tokens: Math.min(tokens, body.max_tokens) },
    };
  });
  const { advice } = await project.json(
    'sweep',
    'a',
    '--chunk-size',
    '2,4',
    '--max-tokens',
    '20,100',
    '--repeats',
    '1',
  );
  expect(advice).toMatchObject({
    maxTokens: 128,
    sentences: [expect.any(String), expect.stringMatching(/^4 is the largest/)],
  });
  expect(project.ledger('sweep')[0].swept).toEqual({ maxTokens: [20, 100], chunkSize: [2, 4] });
});

test('a sweep that the model would ignore is refused before any call', async () => {
  const { run, calls } = await labelledProject(() => [1], { a: { model: 'openai:gpt-5-mini' } });
  const { code, stderr } = await run('sweep', 'a', '--temperature', '0,1');
  expect(code).toBe(2);
  expect(stderr).toMatch(/cannot run as written.*temperature/);
  expect(calls).toEqual([]);
});

test('every kind of check is scored, and a grade is stored like any reply', async () => {
  const check = (type, label, value, path) => ({ type, label, value, path });
  const checks = [
    check('field', 'accept', 'Open', 'ticket.status'),
    check('field', 'accept', '3', 'ticket.days'),
    check('contains', 'reject', 'REFUND'),
    check('pattern', 'accept', 'days":\\d'),
    check('equals', 'accept', 'hello'),
    check('function', 'accept', 'checks.ts#short'),
    check('rubric', 'reject', 'It promises money.'),
  ];
  const set = {
    ...makeSet(0),
    nextSerial: 1,
    cases: [{ kind: 'answer', serial: 0, query: 'q', standing: 'train', fields: { most: 99 }, checks }],
  };
  const answer = '```json\n{"ticket":{"status":"open","days":3},"note":"refund"}\n```';
  const project = await labelledProject(
    ({ side }) => ({ a: answer, b: 'not JSON', '{': '{"meets":true}' })[side],
    {
      set,
      files: { 'checks.ts': 'export const short = (text, { fields }) => text.length < fields.most;' },
    },
  );
  expect((await project.run('run', 'a')).stderr).toContain('has rubric checks');
  const grader = { model: 'compatible:judge', baseUrl: project.baseUrl };
  project.write('mihenk.yaml', { ...JSON.parse(project.read('mihenk.yaml')), grader });
  expect(await project.json('run', 'a')).toMatchObject({ falseAccepts: 2, misses: 1, calls: 4 });
  expect(await project.json('run', 'a')).toMatchObject({ falseAccepts: 2, misses: 1, calls: 0 });
  expect(await project.json('run', 'b')).toMatchObject({
    falseAccepts: 2,
    misses: 5,
    unusable: { invalid: 3 },
  });
});
