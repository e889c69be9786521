import { spawn, spawnSync } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { getQuestion } from '../src/search/label/list-questions.ts';
import { saveEdit, undoEdit } from '../src/search/label/save-edit.ts';
import { listen, modelServer } from './model-server.ts';
import { BIN } from './project.ts';
import { warmProject } from './warm-command.ts';

const TERMS = (
  'almond apricot banana barley carrot cashew cherry coconut fig garlic ginger grape hazelnut lemon lentil mango ' +
  'melon olive onion orange peach peanut pear pepper plum potato pumpkin rice sesame tomato walnut wheat'
).split(' ');

/** Four plain products, three soaps and two multipacks: the groups A, B and, with the facet, C. */
const productsOf = (term) =>
  [
    ...['Ova', 'Dag', 'Koy', 'Gol'].map((brand) => `${brand} Fresh ${term} 500 g`),
    ...['Ova', 'Dag', 'Koy'].map((brand) => `${brand} ${term} Soap 90 g`),
    ...['Ova', 'Dag'].map((brand) => `${brand} Fresh ${term} 6x50 g`),
  ].map((name, index) => ({ id: `${term}-${index + 1}`, name, price: 10 + index }));

const FACETS = { multipack: '\\d+x\\d+' };

function shop(size, settings = {}) {
  const cases = TERMS.slice(0, size).map((query, serial) => {
    return { kind: 'select', serial, query, standing: 'train', candidates: productsOf(query) };
  });
  return warmProject({ 'golden.json': { format: 1, nextSerial: size, cases }, 'mihenk.yaml': settings });
}

const casesOf = (project) => JSON.parse(project.read('golden.json')).cases;
const labelsOf = (project) =>
  casesOf(project).map(({ candidates }) =>
    candidates.map(({ label }) => ({ accept: '+', reject: '-' })[label] ?? '.').join(''),
  );

function piped(project, args, lines) {
  const { child, done } = project.start(args);
  child.stdin.end(lines.map((line) => `${line}\n`).join(''));
  return done;
}

const hasTerminal = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '');

/** Runs `mihenk label` in a pseudo-terminal. `type` sends keys and gives what is shown up to the next prompt. */
function terminal(project) {
  const env = { ...process.env, NODE: process.execPath, BIN, SHELL: '/bin/sh', TERM: 'xterm' };
  const child = spawn('script', ['-qec', 'exec "$NODE" "$BIN" label --by Ada', '/dev/null'], {
    cwd: project.dir,
    env,
  });
  onTestFinished(() => child.kill());
  let shown = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    shown += text;
  });
  const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, shown })));
  const prompt = () => vi.waitUntil(() => shown.includes('> ') && shown, { timeout: 60_000, interval: 10 });
  const send = (keys) => {
    shown = '';
    child.stdin.write(keys);
  };
  const type = (line) => {
    send(`${line}\r`);
    return prompt();
  };
  return { prompt, send, type, done };
}

test.skipIf(!hasTerminal)('from a list of terms to a confirmed change', async () => {
  const search = await listen((request, response) => {
    response.end(JSON.stringify(productsOf(new URL(request.url, 'http://x').searchParams.get('q'))));
  });
  const prompt = (rule) =>
    `${rule}\n{{ query }} {{ policy }}\n{% for c in candidates %}{{ c.n }}. {{ c.name }}\n{% endfor %}`;
  const project = warmProject({
    'terms.txt': TERMS.join('\n'),
    'baseline.md': prompt('Pick the products.'),
    'soap.md': prompt('Pick the products.\n- Reject "soap".'),
    'mihenk.yaml': {
      facets: FACETS,
      variants: {
        baseline: { model: 'builtin:keywords', prompt: 'baseline.md', policies: 'policies.json' },
        soap: { extends: 'baseline', prompt: 'soap.md' },
      },
    },
  });
  await project.json('freeze', 'terms.txt', '--url', `${search}/?q={{query}}`, '--concurrency', '1');
  expect((await project.json('group')).cases[0].groups).toMatchObject([
    { letter: 'A', name: 'fresh almond', count: 4 },
    { letter: 'B', name: 'almond soap', count: 3 },
    { letter: 'C', facet: 'multipack', count: 2 },
  ]);

  const first = terminal(project);
  expect(await first.prompt()).toMatch(
    /1 of 32[\s\S]*least typical[\s\S]*just "almond", which groups belong\?/,
  );
  expect(await first.type('Z')).toContain('"Z" is not a group');
  expect(await first.type('open b')).toContain('Koy almond Soap');
  expect(await first.type('all')).toContain('apricot · 2 of 32');
  expect(await first.type('undo')).toContain('almond · 1 of 32');
  await first.type('a c # no soap');
  first.send('\x03');
  expect(await first.done).toMatchObject({ code: 0, shown: expect.stringContaining('31 open') });

  const second = terminal(project);
  expect(await second.prompt()).toContain('apricot · 1 of 31');
  for (const _ of TERMS.slice(1)) await second.type('A C');
  second.send('\r');
  expect((await second.done).shown).toContain('Next: ');
  expect(new Set(labelsOf(project))).toEqual(new Set(['++++---++']));
  expect(casesOf(project)[0].groups[1].decision).toMatchObject({ by: 'Ada', reason: 'no soap' });

  expect(await project.json('split', '--holdout', '10')).toMatchObject({ train: 22, holdout: 10 });
  expect(await project.json('policies')).toMatchObject({ policies: 22, withheld: 10 });
  expect((await project.run('check')).code).toBe(0);
  expect(await project.json('compare', 'baseline', 'soap')).toMatchObject({ verdict: 'adopt' });
  expect((await project.run('holdout', 'confirm', 'baseline', 'soap')).stdout).toMatch(/^confirmed/i);

  const held = casesOf(project).find(({ standing }) => standing === 'holdout').query;
  project.write('soap.md', prompt(`Pick the products.\n- Mind the ${held.toUpperCase()}.`));
  expect(await project.run('run', 'soap')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('soap.md:2:'),
  });
});

test('piped answers are saved one by one, and stop at a bad line', async () => {
  const project = shop(4);
  await project.json('group');
  const { code, stderr } = await piped(project, ['label'], ['reject 2', 'A', 'skip', 'none', 'oops', 'A']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('standard input:5:')]);
  expect(labelsOf(project)).toEqual(['+-++---++', '.........', '---------', '.........']);
  const { stdout } = await piped(project, ['label', '--json'], ['A', 'B']);
  expect(JSON.parse(stdout).answered.map((one) => one.case)).toEqual(['barley', 'apricot']);
});

test('an edit made elsewhere meanwhile is never overwritten', async () => {
  const project = shop(1);
  await project.json('group');
  const at = { dir: project.dir, case: 'ALMOND' };
  const { digest } = await getQuestion(at);
  const sitting = project.start(['label']);
  await vi.waitUntil(() => sitting.output.stdout.includes('belong?'), { timeout: 60_000 });

  const { undo } = await saveEdit({ ...at, digest, edit: { type: 'answer', accept: ['B'] } });
  expect(await saveEdit({ ...at, digest, edit: { type: 'answer', accept: 'all' } })).toMatchObject({
    saved: false,
  });
  sitting.child.stdin.end('all\n');
  expect((await sitting.done).stderr).toContain('changed elsewhere');
  expect(labelsOf(project)).toEqual(['----+++--']);

  const undone = await undoEdit({ dir: project.dir, ...undo });
  expect([undone.question.digest, labelsOf(project)]).toEqual([digest, ['.........']]);
  expect(await undoEdit({ dir: project.dir, ...undo })).toMatchObject({ saved: false });
});

test('--ask puts a buried facet as a group of its own', async () => {
  const project = shop(3);
  await project.json('group');
  await piped(project, ['label'], ['A', 'A', 'A']);
  project.write('mihenk.yaml', { facets: FACETS });
  const before = project.read('golden.json');
  const { stdout } = await piped(project, ['label', '--ask', 'multipack'], ['none', 'undo', 'skip']);
  expect(stdout).toContain('C multipack (2, accepted)');
  expect(project.read('golden.json')).toBe(before);

  await project.json('label', 'almond', '--ask', 'multipack', '--answer', 'C');
  expect((await project.json('label', '--ask', 'multipack', '--answer', 'none')).answered).toHaveLength(2);
  expect(labelsOf(project)).toEqual(['++++---++', '++++-----', '++++-----']);
  expect((await project.run('label', '--ask', 'premium')).stderr).toContain('There is "multipack"');
});

test('--second is blind, changes no label and reports the disputes', async () => {
  const project = shop(2);
  await project.json('group');
  await piped(project, ['label', '--by', 'Ada'], ['A # secret', 'A']);
  const args = ['label', 'almond', 'apricot', '--second', '--by', 'Can', '--json'];
  const { stdout, stderr } = await piped(project, args, ['none', 'undo', 'reject 1', 'A', 'all']);
  expect(stderr).not.toMatch(/accepted|secret|Ada/);
  expect(labelsOf(project)).toEqual(['++++---++', '++++---++']);
  const [{ products, agreed, kappa, disputes }] = JSON.parse(stdout).agreements;
  // The table is [[11, 1], [3, 3]]: (18×14 − 192) / (324 − 192).
  expect([products, agreed, kappa]).toEqual([18, 14, 60 / 132]);
  expect(disputes).toMatchObject([
    { case: 'apricot', group: 'B' },
    { case: 'almond', products: [{ id: 'almond-1' }] },
  ]);
});

const fill = (sheet, answers) => sheet.replace(/,,,(?=v_|blind_)/g, () => `,${answers.shift()},,`);

test('a sheet goes out and comes back, and a stale row does not replace a newer answer', async () => {
  const project = shop(3);
  await project.json('group');
  expect(await project.json('label', '--export', 'q.csv')).toMatchObject({ cases: 3, rows: 6 });
  project.write('q.csv', fill(project.read('q.csv'), ['Yes', 'hayır', 'yes', 'no', 'TRUE', '']));
  expect((await project.run('label', '--export', 'q.csv')).stderr).toContain('may hold answers');
  await project.json('label', 'apricot', '--answer', 'none');

  const stale = [{ line: 4, case: 'apricot', group: 'A' }];
  expect(await project.json('label', '--import', 'q.csv', '--by', 'Can')).toMatchObject({ blank: 1, stale });
  expect(labelsOf(project)).toEqual(['++++---++', '---------', '++++...++']);
  expect(await project.json('label', '--import', 'q.csv')).toMatchObject({ answered: [], stale });
  await project.json('label', '--import', 'q.csv', '--overwrite');
  expect(labelsOf(project)[1]).toBe('++++---++');

  await project.json('label', 'almond', '--second', '--export', 'blind.csv');
  project.write('blind.csv', fill(project.read('blind.csv'), ['yes', 'yes']));
  expect((await project.run('label', '--import', 'blind.csv')).stderr).toContain('Read it with --second');
  const { agreements } = await project.json('label', '--second', '--import', 'blind.csv', '--by', 'Eda');
  expect(agreements).toMatchObject([{ by: 'Eda', products: 9, agreed: 6 }]);

  await project.json('label', '--export', 'q.xlsx', '--all');
  expect(await project.json('label', '--import', 'q.xlsx')).toMatchObject({ answered: [], stale: [] });
});

test('split spares cases that were run or named, and withdraws the policies of the rest', async () => {
  const project = shop(4, { variants: { v: { model: 'builtin:keywords', prompt: 'p.md' } } });
  project.write('p.md', 'Mind the bananas. {{ query }}');
  project.write('ledger.jsonl', '{"format":1,"at":"2027-01-01","type":"ran","queries":["ALMOND"]}\n');
  await project.json('group');
  await piped(project, ['label'], ['A', 'A', 'A', 'A']);
  await project.json('policies');
  expect(await project.json('split', '--holdout', '75%')).toMatchObject({
    holdout: 2,
    wanted: 3,
    keptInTrain: { run: ['almond'], named: ['banana'] },
  });
  expect(Object.keys(JSON.parse(project.read('policies.json')).policies)).toEqual(['almond', 'banana']);
  expect(await project.json('split', '--seed', '9')).toMatchObject({ placed: { train: 0, holdout: 0 } });
});

test('policies never replace another kind of file', async () => {
  const project = shop(1, {
    variants: { v: { model: 'builtin:keywords', prompt: 'p.md', policies: 'golden.json' } },
  });
  expect(await project.run('policies')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Move it away'),
  });
  expect(casesOf(project)).toHaveLength(1);
});

test('a model may do the grouping; an unusable reply groups nothing, and no call is paid twice', async () => {
  const { baseUrl, calls } = await modelServer(({ prompt }) => {
    const groups = [
      { name: 'fruit', products: [1, 2, 3, 4, 8, 9] },
      { name: 'soap', products: [5, 6, 7, ...(prompt.includes('apricot') ? [99] : [])] },
    ];
    return `\`\`\`json\n${JSON.stringify({ groups })}\n\`\`\``;
  });
  const project = shop(2, { facets: FACETS });
  const args = ['group', '--model', 'compatible:sorter', '--base-url', baseUrl];
  expect(await project.json(...args, '--dry-run')).toMatchObject({ dryRun: true, calls: 2 });
  const { cases, unusable } = await project.json(...args);
  expect(cases[0].groups.map(({ name, count }) => `${name} ${count}`)).toEqual([
    'fruit 4',
    'soap 3',
    'multipack: fruit 2',
  ]);
  expect(unusable).toEqual(['apricot']);
  await project.json(...args);
  expect(calls).toHaveLength(2);

  const redone = await project.json('group', 'almond', '--redo');
  expect(redone.cases[0].groups.map(({ letter }) => letter)).toEqual(['D', 'E', 'F']);
});
