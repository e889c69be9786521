import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../src/stats/random.ts';
import { answerProject, lines, yesNo } from './answer-project.ts';
import { labelledProject, largeSet, upTo } from './labelled-project.ts';
import { modelServer } from './model-server.ts';
import { commit, makeSet } from './project.ts';
import { warmProject } from './warm-command.ts';

const GATE = ['--require', 'no-harm'];

describe('what cannot buy an adopt', () => {
  test('a collapsed class', async () => {
    const classOf = (n) => (n < 20 ? 'fraud' : n < 110 ? 'card' : 'loan');
    const { json, run } = await answerProject(
      `query,expected\n${lines(200, (n) => `term ${n},${classOf(n)}`)}`,
      (side, n) => ((side === 'a' ? n >= 140 : n < 20) ? 'card' : classOf(n)),
    );
    const result = await json('compare', 'a', 'b');
    expect(result).toMatchObject({ verdict: 'trade-off', reason: 'slice-worse' });
    expect(result.slices[0]).toMatchObject({ name: 'fraud', cases: 20, difference: 20, worse: true });
    expect(await run('compare', 'a', 'b', ...GATE)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('"fraud"'),
    });
    expect((await json('compare', 'a', 'b', '--waive', 'Fraud')).verdict).toBe('adopt');
    expect((await run('compare', 'a', 'b', '--waive', 'frawd')).stderr).toContain('no slice "frawd"');
  });

  test('unlabelled products that it newly accepts', async () => {
    const set = makeSet(80, { candidates: 26, good: 3 });
    for (const { candidates } of set.cases) for (const item of candidates.slice(6)) delete item.label;
    const { run, json } = await labelledProject(
      ({ side }) => (side === 'a' ? [1] : [1, 2, 3, ...upTo(26).slice(6)]),
      { set },
    );
    expect(await json('compare', 'a', 'b')).toMatchObject({
      verdict: 'not-shown',
      reason: 'unlabelled-differences',
    });
    expect(await run('compare', 'a', 'b', ...GATE)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('1,600 differences need a label'),
    });
    expect(await json('compare', 'a', 'b', '--require', 'not-worse')).toMatchObject({
      verdict: 'not-shown',
      gate: 'could-not-tell',
      met: true,
    });
  });

  const SPELLINGS = ['charger', 'Charger!', 'chargers', ' CHARGER.', 'chargerr', 'charger?'];
  test.each([
    ['one input under six ids', 'case id,query,contains', (n) => `id${n},term ${n < 6 ? 0 : n},yes`],
    ['one input with six row numbers', 'query,row,contains', (n) => `term ${n < 6 ? 0 : n},r${n},yes`],
    ['six spellings', 'query,contains', (n) => `term ${n < 6 ? `0 iphone ${SPELLINGS[n]}` : n},yes`],
    [
      'one cluster',
      'query,cluster,contains',
      (n) => `term ${n < 6 ? `0 ${n}` : n},${n < 6 ? 'call' : ''},yes`,
    ],
  ])('%s', async (_, head, row) => {
    const { json } = await answerProject(`${head}\n${lines(40, row)}`, (side, n) =>
      side === 'a' && n === 0 ? 'no' : 'yes',
    );
    const result = await json('compare', 'a', 'b', '--repeats', '4');
    expect(result).toMatchObject({
      verdict: 'not-shown',
      clusters: 35,
      changes: { misses: { difference: -6, p: 0.5 } },
    });
    expect((await json('history')).verdicts[0].changed).toBe(false);
  });

  test('a prompt that names its own test cases', async () => {
    const project = await answerProject(yesNo(40), () => 'yes');
    const { baseUrl } = await modelServer(({ prompt, serial }) =>
      serial < 8 && !prompt.includes('For') ? 'no' : 'yes',
    );
    const variant = (name) => ({ model: 'compatible:m', baseUrl, prompt: `${name}.md` });
    project.write('mihenk.yaml', { variants: { a: variant('a'), b: variant('b'), c: variant('c') } });
    project.write('b.md', `b {{ query }}\n${lines(8, (n) => `For "term ${n}", say yes.`)}`);
    project.write('c.md', 'c {{ query }}\nFor short ones, say yes.');
    expect((await project.run('compare', 'a', 'b')).stdout).toMatch(/^NOT SHOWN.*no claim about new cases/s);
    expect((await project.json('compare', 'a', 'c')).verdict).toBe('adopt');
  });

  test('old replies with the policies in', async () => {
    let drifted = false;
    const set = largeSet();
    const policies = {
      format: 1,
      policies: Object.fromEntries(set.cases.map(({ query }) => [query, 'POLICY'])),
    };
    const { json } = await labelledProject(
      ({ side, serial, prompt }) =>
        drifted && side === 'b' && prompt.endsWith('POLICY')
          ? []
          : upTo(side === 'a' && serial < 15 ? 21 : 20),
      { set, a: { policies: 'policies.json' }, files: { 'policies.json': policies } },
    );
    for (const name of ['a', 'b']) await json('run', name, '--repeats', '7');
    drifted = true;
    expect((await json('compare', 'a', 'b')).reason).toBe('harm-as-shipped');
  });
});

test('a recording is adopted from one file, and copies of it add nothing', async () => {
  const set = makeSet(30, { candidates: 8, good: 4 });
  const rated = (accepted) =>
    `query,id,label\n${set.cases.flatMap(({ query, candidates }) => candidates.map(({ id }, at) => `${query},${id},${at < accepted ? 1 : 0}`)).join('\n')}`;
  const { json } = warmProject({
    'golden.json': set,
    'old.csv': rated(2),
    'new.csv': rated(4),
    'mihenk.yaml': {
      variants: {
        old: { decisions: 'old.csv' },
        one: { decisions: 'new.csv' },
        four: { decisions: Array(4).fill('new.csv') },
      },
    },
  });
  const [one, four] = [await json('compare', 'old', 'one'), await json('compare', 'old', 'four')];
  expect([one.verdict, four.changes, four.candidate.repeats]).toEqual(['adopt', one.changes, 1]);
  expect(four.warnings.join()).toContain('3 copies');
});

test('behind a cache, noise is not taken for a steady loss', async () => {
  const { json } = await answerProject(yesNo(80), (side, n) =>
    (side === 'a' ? [1, 2] : [3, 4, 5, 6, 7]).includes(n) ? 'no' : 'yes',
  );
  const { verdict, copies, changes } = await json('compare', 'a', 'b', '--repeats', '5');
  expect([verdict, copies, changes.misses.difference, changes.misses.range[0] < 0]).toEqual([
    'not-shown',
    ['baseline', 'candidate'],
    3,
    true,
  ]);
});

describe('the gate', () => {
  test('passes an unchanged noisy variant, at a margin that it states', async () => {
    const random = seededRandom(1);
    const { run, json } = await answerProject(yesNo(80), (_, n) => (n < 12 && random() < 0.5 ? 'no' : 'yes'));
    const { noHarm, changes } = await json('compare', 'a', 'b', ...GATE, '--concurrency', '1');
    expect([noHarm, changes.misses.margin > 0.8, changes.misses.margin <= 4]).toEqual([true, true, true]);
    const points = Math.ceil((changes.misses.margin / 80) * 1000) / 10;
    expect((await run('compare', 'a', 'b', ...GATE)).stdout).toContain(`no loss over ${points} points.`);
  });

  test('fails a change that only the policies cover up', async () => {
    const set = largeSet();
    const policies = {
      format: 1,
      policies: Object.fromEntries(set.cases.map(({ query }) => [query, 'POLICY'])),
    };
    const { run } = await labelledProject(
      ({ side, prompt }) => upTo(side === 'b' && !prompt.endsWith('POLICY') ? 30 : 20),
      {
        set,
        a: { policies: 'policies.json' },
        files: { 'policies.json': policies },
      },
    );
    expect(await run('compare', 'a', 'b', ...GATE)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('not without them'),
    });
  });

  test('fails when three small cases lose their only right product', async () => {
    const set = largeSet();
    for (const { candidates } of set.cases.slice(0, 3))
      for (const item of candidates.slice(1)) item.label = 'reject';
    const { run } = await labelledProject(
      ({ side, serial }) => upTo(serial >= 3 ? 20 : side === 'a' ? 1 : 0),
      { set },
    );
    expect(await run('compare', 'a', 'b', ...GATE)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('3 whole cases'),
    });
  });

  test('asks a stored baseline again before it blames, and only the repeats that are old', async () => {
    let worse = false;
    const { json } = await answerProject(yesNo(80), (_, n) => (worse && n < 20 ? 'no' : 'yes'));
    await json('run', 'a', '--repeats', '2');
    worse = true;
    expect(await json('compare', 'a', 'b', ...GATE)).toMatchObject({
      noHarm: true,
      rechecked: true,
      calls: 80 * (3 + 5 + 2),
    });
    expect((await json('compare', 'a', 'c')).verdict).toBe('not-shown');
  });

  test('not-worse fails only where harm is shown', async () => {
    const { run } = await answerProject(yesNo(40), (side, n) =>
      n < { a: 0, b: 2, c: 9 }[side] ? 'no' : 'yes',
    );
    const code = async (...args) => (await run('compare', 'a', ...args)).code;
    expect([
      await code('b', ...GATE),
      await code('b', '--require', 'not-worse'),
      await code('c', '--require', 'not-worse'),
    ]).toEqual([1, 0, 1]);
  });

  test("gives a revision's parser that revision's files and packages", async () => {
    const project = await labelledProject(() => 'x', {
      a: { parser: 'parse.js' },
      files: {
        '.gitignore': 'node_modules',
        'from.txt': '0',
        'size/package.json': { name: 'size', main: 'index.js' },
        'size/index.js': 'exports.size = 2;',
        'parse.js': `import { readFileSync } from 'node:fs';
          import { size } from 'size';
          export default (_, { candidates }) => candidates.slice(Number(readFileSync('from.txt', 'utf8')), size).map((c) => c.id);`,
      },
    });
    mkdirSync(`${project.dir}/node_modules`);
    symlinkSync(`${project.dir}/size`, `${project.dir}/node_modules/size`, 'junction');
    commit(project);
    project.write('from.txt', '1');
    project.write('size/index.js', 'exports.size = 3;');
    const { baseline, candidate } = await project.json('compare', 'a@HEAD', 'a', '--repeats', '2');
    expect([baseline, candidate]).toMatchObject([
      { misses: 0, falseAccepts: 0 },
      { misses: 8, falseAccepts: 8 },
    ]);
  });
});

test('a trade-off names the rates at which each side wins, and a rate decides it', async () => {
  const { json, run } = await labelledProject(({ side }) => upTo(side === 'a' ? 22 : 17), {
    set: largeSet(),
  });
  expect((await json('compare', 'a', 'b')).exchangeRates).toEqual({
    baseline: [0, 1.4],
    candidate: [1.6, null],
  });
  const { stdout } = await run('compare', 'a', 'b');
  expect(stdout).toMatch(
    /^TRADE-OFF {2}b is better if one false accept costs 1.6 misses or more, and a if it costs 1.4 misses or less/,
  );
  expect(stdout).toMatch(/a is better +█+·+ {2}1.4 or less.*only stricter/s);
  const at = async (rate) => (await json('compare', 'a', 'b', '--exchange-rate', rate)).verdict;
  expect([await at('2'), await at('1')]).toEqual(['adopt', 'reject']);
});

test('several candidates get one ranking, with a frontier of quality and cost', async () => {
  const price = (input) => ({ price: { input, output: 0 } });
  const { json, run, read } = await answerProject(
    yesNo(80),
    (side, n) => (n < { a: 30, b: 4, c: 2 }[side] ? 'no' : 'yes'),
    {
      a: price(5),
      b: price(1),
      c: price(9),
    },
  );
  expect(await json('compare', 'a', 'b', 'c')).toMatchObject({
    ranking: ['c', 'b', 'a'],
    frontier: ['misses', 'cost'],
    standings: [
      { nearBest: true, onFrontier: true },
      { nearBest: true, onFrontier: true },
      { nearBest: false, onFrontier: false },
    ],
  });
  expect((await run('compare', 'a', 'b', 'c')).stdout).toMatch(/^ADOPT {2}Ship c/);
  await json('report', 'r.md');
  expect(read('r.md')).toContain('| 2 | b | ADOPT | 4 (5.0%) |');
});

test('a cheaper variant that is as good is suggested, adopted and confirmed', async () => {
  const table = `query,split,contains\n${lines(120, (n) => `term ${n},${n < 80 ? 'train' : 'holdout'},yes`)}`;
  const price = (input) => ({ price: { input, output: 0 } });
  const { json, run, read, write } = await answerProject(
    table,
    (side, n) => (side === 'c' && n < 9 ? 'no' : 'yes'),
    {
      a: price(4),
      b: price(1),
      c: price(1),
    },
  );
  expect((await run('compare', 'a', 'b')).stdout).toContain(
    'b is 75% cheaper. To ask whether it is as good, add --for cost.',
  );
  expect(await json('compare', 'a', 'b', '--for', 'cost')).toMatchObject({
    verdict: 'adopt',
    reason: 'cheaper',
  });
  expect((await json('holdout', 'confirm', 'a', 'b')).result).toBe('confirmed');
  expect((await json('compare', 'a', 'c', '--for', 'cost')).verdict).toBe('reject');
  expect((await run('compare', 'b', 'a', '--for', 'cost')).stdout).toMatch(
    /not shown to be cheaper.*a passes the gate/s,
  );

  const confirmed = async () =>
    (await json('history')).verdicts.some(({ holdout }) => holdout === 'confirmed');
  expect(await confirmed()).toBe(true);
  const set = JSON.parse(read('golden.json'));
  set.cases[119].checks[0].value = 'no';
  write('golden.json', set);
  expect(await confirmed()).toBe(false);
});

test('a large set drops a loser on its first cases, and adopts a winner on one repeat of all', async () => {
  const { json } = await answerProject(yesNo(400), (side, n) =>
    n % 10 < { a: 2, b: 4, c: 1 }[side] ? 'no' : 'yes',
  );
  expect(await json('compare', 'a', 'b')).toMatchObject({
    verdict: 'reject',
    calls: 200,
    stoppedEarly: true,
  });
  expect(await json('compare', 'a', 'c')).toMatchObject({
    verdict: 'adopt',
    candidate: { cases: 400, repeats: 1 },
  });
  expect((await json('history')).verdicts).toMatchObject([
    { cases: 100, labelsChanged: false, changed: false },
    { cases: 400 },
  ]);
});

describe('the record', () => {
  const held = (size) =>
    `query,split,contains\n${lines(size, (n) => `term ${n},${n < 20 ? 'train' : 'holdout'},yes`)}`;

  test('a contradiction outlasts an edit that changes nothing, under any name', async () => {
    const { json, run, write } = await answerProject(held(40), (side, n) =>
      (side === 'a') === n < 20 ? 'no' : 'yes',
    );
    await json('compare', 'a', 'b');
    await run('holdout', 'confirm', 'a', 'b');
    write('b.md', 'b {{ query }}\n\n');
    write('c.md', 'b  {{ query }}');
    for (const name of ['b', 'c']) {
      expect(await run('compare', 'a', name, '--require', 'adopt')).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/^CONTRADICTED/),
      });
    }
    write('a.md', 'a, edited: {{ query }}');
    expect((await run('compare', 'a', 'b', '--require', 'adopt')).code).toBe(1);
  });

  test('commands that look at the holdout at once share its budget', async () => {
    const { start } = await answerProject(held(30), () => new Promise((done) => setTimeout(done, 20, 'yes')));
    const looks = await Promise.all(['a', 'b', 'c'].map((name) => start(['holdout', 'gap', name]).done));
    expect(looks.map(({ code, stdout }) => [code, stdout !== '']).sort()).toEqual([
      [0, true],
      [2, false],
      [2, false],
    ]);
  });

  test('compare and the report say when new labels turned a verdict', async () => {
    const { json, run, write, read } = await labelledProject(({ side }) => upTo(side === 'a' ? 20 : 21), {
      set: largeSet(),
    });
    expect((await json('compare', 'a', 'b')).verdict).toBe('reject');
    const set = largeSet();
    for (const { candidates } of set.cases) candidates[20].label = 'accept';
    write('golden.json', set);
    const said = 'Before the labels were changed, these two variants got REJECT.';
    expect((await run('compare', 'a', 'b')).stdout).toMatch(new RegExp(`^ADOPT.*${said}`, 's'));
    await json('report', 'r.md');
    expect(read('r.md')).toContain(said);
  });

  test('history tells a change of rule from a change of labels', async () => {
    const { json, run, write, read } = await answerProject(yesNo(40), (side, n) =>
      side === 'b' && n < 2 ? 'no' : 'yes',
    );
    await json('compare', 'a', 'b', '--repeats', '3');
    write(
      'ledger.jsonl',
      read('ledger.jsonl')
        .replace('"verdict":"not-shown"', '"verdict":"reject"')
        .replace(/,"rule":\d+/, ''),
    );
    expect((await json('history')).verdicts).toMatchObject([
      {
        verdict: 'reject',
        today: { verdict: 'not-shown' },
        changed: true,
        ruleChanged: true,
        labelsChanged: false,
      },
    ]);
    expect((await run('history')).stdout).toContain('The rule has changed, and the labels have not');
  });

  test('results from before an edit to your own system are never resumed, in git or out of it', async () => {
    const { start, json, write } = warmProject({
      'golden.json': makeSet(8),
      'n.txt': '2',
      'own.mjs': `import { readFileSync } from 'node:fs';
        export default ({ query, candidates }) => process.env.BREAK === query ? { error: 'down' }
          : { accept: candidates.slice(0, Number(readFileSync('n.txt', 'utf8'))).map((c) => c.id) };`,
      'mihenk.yaml': { retries: 0, variants: { own: { module: 'own.mjs' } } },
    });
    expect((await start(['run', 'own'], { BREAK: 'term 7' }).done).code).toBe(3);
    write('n.txt', '3');
    expect(await json('run', 'own')).toMatchObject({ calls: 24, falseAccepts: 8 });
  });
});

test('variants take turns in blocks, and a case has its repeats together, unless they are being timed', async () => {
  const order = async (...flags) => {
    const { json, calls } = await labelledProject(() => [1, 2], {
      set: makeSet(32),
      settings: { concurrency: 1 },
    });
    await json('compare', 'a', 'b', '--repeats', '2', ...flags);
    return calls.map(({ side, serial }) => side + serial);
  };
  const blocks = await order();
  expect(blocks.slice(0, 4)).toEqual(['a0', 'a0', 'a1', 'a1']);
  expect(blocks.map(([side]) => side).join('')).toBe('a'.repeat(32) + 'b'.repeat(64) + 'a'.repeat(32));
  expect((await order('--for', 'latency')).slice(0, 8).join(' ')).toBe('a0 a0 b0 b0 b1 b1 a1 a1');
});

test('a gain in one measure that the other gives back is answered by exchange rate', async () => {
  const accepted = ({ side, serial }) => (side === 'a' ? [1] : serial % 4 === 0 ? upTo(7) : [1, 2]);
  const set = makeSet(12, { candidates: 8, good: 2 });
  const { run } = await labelledProject(accepted, { set });
  expect((await run('compare', 'a', 'b', '--repeats', '1')).stdout).toMatch(
    /^NOT SHOWN.*fewer misses, but not fewer errors in all.*It is better if one false accept costs 0\.\d+ misses or less/s,
  );
});

test('slices and clusters come in from a table, and go out again', async () => {
  const { json, read, write } = warmProject({
    'cases.csv': 'query,expected,Slice,slice,cluster\nq1,x,long,tr,call 1\nq2,y,,tr,call 1\nq3,z,,,',
    'more.jsonl': '{"query":"q4","expected":"w","slice":["a","b"]}',
  });
  for (const file of ['cases.csv', 'more.jsonl']) await json('import', file);
  const cases = () =>
    JSON.parse(read('golden.json')).cases.map(({ slices, cluster, fields }) => [slices, cluster, fields]);
  const expected = [[['long', 'tr'], 'call 1'], [['tr'], 'call 1'], [], [['a', 'b']]].map(([a, b]) => [
    a,
    b,
    undefined,
  ]);
  expect(cases()).toEqual(expected);
  await json('export', 'out.csv');
  write('golden.json', { format: 1, nextSerial: 0, cases: [] });
  await json('import', 'out.csv');
  expect(cases()).toEqual(expected);
});
