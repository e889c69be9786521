import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { mergeSets } from '../src/features/merge/sets.ts';
import { compare, review, run } from '../src/index.ts';
import { seededRandom } from '../src/stats/random.ts';
import { judge } from '../src/verdict/judge.ts';
import { lotsOf } from '../src/verdict/unlabelled.ts';
import { answerProject, lines } from './answer-project.ts';
import { recorded } from './recorded-project.ts';

async function answerAll(sides, isGood) {
  const asked = [];
  for (let { questions } = await review(sides); questions.length > 0; ) {
    asked.push(...questions);
    ({ questions } = await review({
      ...sides,
      answers: questions.map((each) => ({ ...each, label: isGood(each) ? 'accept' : 'reject' })),
    }));
  }
  return asked;
}

const outputs = (size, output) => `input,output\n${lines(size, (n) => `term ${n},${output(n)}`)}`;
/** Eight products a term, of which the first four belong. */
const products = (head, cell, terms = 60) =>
  `query,id,${head}\n${lines(8 * terms, (n) => `term ${n >> 3},p${n % 8},${cell(n >> 3, n % 8)}`)}`;
const picks = (accepts) => products('decision', (term, at) => Number(accepts(term, at)));

test('items: only differences are asked, a sample settles it, no rate is shown, and the labels serve again', async () => {
  const {
    ab,
    dir,
    run: command,
    read,
  } = await recorded(
    products('name', (_, at) => `product ${at}`),
    {
      a: picks((_, at) => at < 3 || at === 7),
      b: picks((_, at) => at < 4),
      c: picks((term, at) => at < 4 && term !== 5),
    },
  );
  expect(await compare({ ...ab, require: 'not-worse' })).toMatchObject({ met: false });
  expect(await compare(ab)).toMatchObject({
    reason: 'unlabelled-differences',
    unlabelledDifferences: 120,
    review: { answered: 0, outcome: 'open' },
  });
  const asked = await answerAll(ab, ({ id }) => id < 'p4');
  expect(new Set(asked.map(({ id }) => id))).toEqual(new Set(['p3', 'p7']));
  expect(asked).toHaveLength(18);
  expect(await compare(ab)).toMatchObject({
    verdict: 'adopt',
    sampled: 9,
    differencesOnly: true,
    review: { answered: 18, outcome: 'confirmed' },
    changes: { misses: { difference: -9, assertions: 36 }, falseAccepts: { difference: -9, assertions: 36 } },
    baseline: { kappa: null, casesPassed: null },
  });
  expect(
    (await command('compare', 'a', 'b')).stdout.replace('95%', '').replace(/under \d+%/, ''),
  ).not.toMatch(/%|passed/);
  await expect(run({ dir, variant: 'a' })).rejects.toThrow('cannot measure one by itself');
  expect(read('golden.json').match(/"label"/g)).toHaveLength(18);
  expect((await compare({ ...ab, candidate: 'c' })).unlabelledDifferences).toBe(122 - 18);
  expect((await command('history')).stdout).not.toMatch(/\d → \d/);
});

test('classes: a yes becomes the class of the case, and a sheet is blind and never overwritten unread', async () => {
  const right = (n) => ['card', 'loan', 'fee'][n % 3];
  const project = await recorded(`input\n${lines(60, (n) => `term ${n}`)}`, {
    a: outputs(60, (n) => right(n < 12 ? n + 1 : n)),
    b: outputs(60, right),
  });
  await project.json('review', 'a', 'b', '--sheet', 'batch.csv');
  const { data, meta } = Papa.parse(project.read('batch.csv'), { header: true, skipEmptyLines: true });
  expect([meta.fields, data.length]).toEqual([['id', 'query', 'output', 'label'], 24]);
  const isRight = ({ query, output }) => output === right(Number(query.slice(5)));
  expect(new Set(data.filter((_, at) => at % 2 === 0).map(isRight)).size).toBe(2);

  const fill = (label) =>
    project.write(
      'batch.csv',
      Papa.unparse(
        data.map((row, at) => ({ ...row, label: label(row, at) })),
        { delimiter: ';' },
      ),
    );
  project.write(
    'sorted.csv',
    Papa.unparse(data.map((row, at) => ({ ...row, id: data.at(at - 1).id, label: 'yes' }))),
  );
  expect((await project.run('review', 'a', 'b', '--answers', 'sorted.csv')).stderr).toContain(
    'belongs to another row',
  );
  project.write('beside.csv', Papa.unparse(data.map((row) => ({ ...row, mine: 'yes' }))));
  expect((await project.run('review', 'a', 'b', '--sheet', 'beside.csv')).stderr).toContain(
    'a column of your own',
  );
  fill((_, at) => (at === 3 ? 'yse' : 'no'));
  expect((await project.run('review', 'a', 'b', '--answers', 'batch.csv')).stderr).toMatch(
    /batch.csv:5: "yse" is no answer/,
  );
  expect(project.read('golden.json')).not.toContain('grades');
  fill((row, at) => (at === 0 ? right(Number(row.query.slice(5))) : isRight(row) ? 'Yes' : '0'));
  expect((await project.run('review', 'a', 'b', '--sheet', 'batch.csv')).stderr).toContain('not saved');
  expect(
    await project.json('review', 'a', 'b', '--answers', 'batch.csv', '--sheet', 'batch.csv'),
  ).toMatchObject({ saved: 24, questions: [] });
  expect(JSON.parse(project.read('golden.json')).cases[1].checks).toMatchObject([
    { type: 'equals', value: 'loan' },
  ]);
  const result = await compare(project.ab);
  expect(result).toMatchObject({
    verdict: 'adopt',
    changes: { misses: { difference: -12, assertions: 60 } },
  });
  expect(result.candidate.macroF1).toBeUndefined();
});

test('a sheet may name the right classes, but not in a word that also means yes or no', async () => {
  const { ab, write } = await recorded(`input\n${lines(12, (n) => `term ${n}`)}`, {
    a: outputs(12, () => 'good'),
    b: outputs(12, (n) => (n < 8 ? 'mixed' : 'good')),
  });
  const { questions } = await review({ ...ab, sheet: 'out.csv' });
  const read = (labelOf) => {
    write('in.csv', Papa.unparse(questions.map(({ id, query }) => ({ id, query, label: labelOf(query) }))));
    return review({ ...ab, answers: 'in.csv' });
  };
  await expect(read(() => 'good')).rejects.toThrow('could be a class');
  await read((query) => (query === 'term 0' ? 'ironic' : 'Mixed'));
  expect((await compare(ab)).changes.misses.difference).toBe(-7);
});

test('free text with only inputs is graded on a terminal, blind, and never from the holdout', async () => {
  const project = await answerProject(
    `input,split\n${lines(16, (n) => `term ${n},${n < 8 ? 'train' : 'holdout'}`)}`,
    (name, n) => `A reply that is ${name === 'a' ? 'rude' : 'kind'}, to number ${n}.`,
  );
  const { child, output, done } = project.start(['review', 'a', 'b']);
  let answered = 0;
  child.stdout.on('data', () => {
    const seen = [...output.stdout.matchAll(/is (rude|kind),[\s\S]*?left\)/g)];
    // The first answer is a slip, and is taken back.
    for (; answered < seen.length; answered++)
      child.stdin.write(
        answered === 1 ? 'undo\n' : (seen[answered][1] === 'kind') !== (answered === 0) ? 'y\n' : 'n\n',
      );
  });
  const { stdout } = await done;
  expect(stdout).toContain('The review is done, after 16 answers');
  expect(stdout.split('The review is done')[0]).not.toMatch(/term (8|9|1\d)|baseline|candidate/);
  expect(await project.json('compare', 'a', 'b')).toMatchObject({
    verdict: 'adopt',
    calls: 0,
    changes: { misses: { difference: -8 } },
  });
  expect(project.calls).toHaveLength(16);
});

/** The check passes 40 of b's replies that it fails of a's. People see that gain, or find a's replies good too. */
const checked = () =>
  recorded(`input,contains\n${lines(200, (n) => `term ${n},Paris`)}`, {
    a: outputs(200, (n) => (n < 40 ? `the capital ${n}` : `Paris ${n}`)),
    b: outputs(200, (n) => (n < 100 ? `It is Paris ${n}` : `Paris ${n}`)),
  });

test('a check of the scorer confirms a true gain, and one that is only begun withdraws it', async () => {
  const { ab, run: command } = await checked();
  expect((await command('compare', 'a', 'b')).stdout).toMatch(/^ADOPT[\s\S]*Its scorer has not been checked/);
  const [first] = (await review(ab)).questions;
  await review({ ...ab, answers: [{ ...first, label: 'accept' }] });
  expect(await compare({ ...ab, require: 'adopt' })).toMatchObject({
    reason: 'review-open',
    met: false,
    review: { answered: 1 },
  });
  await review({ ...ab, answers: [{ ...first, label: null }] });
  expect(await answerAll(ab, ({ output }) => output.includes('Paris'))).toHaveLength(60);
  expect(await compare(ab)).toMatchObject({
    verdict: 'adopt',
    review: { outcome: 'confirmed', scorer: { difference: 0.2, scored: 0.2 } },
  });
});

test('a gain that people do not see is withdrawn, with the replies that the check got wrong', async () => {
  const { ab, run: command, read } = await checked();
  const base = JSON.parse(read('golden.json'));
  await answerAll(ab, () => true);
  const {
    reason,
    review: { scorer },
  } = await compare(ab);
  expect([reason, scorer.difference, scorer.wronglyPassed.replies]).toEqual(['scorer-contradicted', 0, 0]);
  expect(scorer.wronglyFailed.replies).toBe(scorer.wronglyFailed.of);
  expect((await command('compare', 'a', 'b')).stdout).toMatch(/failed, though graded good.*\n.*the capital/);

  const ours = JSON.parse(read('golden.json'));
  const at = ours.cases.findIndex(({ grades }) => grades);
  const theirs = structuredClone(base);
  theirs.cases[at].grades = [{ ...ours.cases[at].grades[0], output: 'another reply' }];
  expect((await mergeSets({ base, ours, theirs }, 'ours')).set.cases[at].grades).toHaveLength(3);
});

test('a candidate that is mended on the cases that were read is not judged on just those', async () => {
  const text = (isGood) => outputs(200, (n) => `${isGood(n) ? 'a good' : 'a bad'} reply to number ${n}`);
  const { ab, write } = await recorded(`input\n${lines(200, (n) => `term ${n}`)}`, {
    a: text((n) => n % 2),
    b: text(() => true),
    c: '',
  });
  const isGood = ({ output }) => output.includes('good');
  const read = new Set((await answerAll(ab, isGood)).map(({ query }) => Number(query.slice(5))));
  const { sampled, plan } = await compare(ab);
  expect(sampled).toBeLessThan(50);
  const seen = new Set(
    lotsOf(
      plan,
      Array.from({ length: 200 }, (_, n) => ({ id: `term ${n}` })),
    )
      .flat()
      .slice(0, sampled)
      .map(({ id }) => Number(id.slice(5))),
  );
  write(
    'c.csv',
    text((n) => read.has(n) || (seen.has(n) && n % 2)),
  );
  expect((await compare({ ...ab, candidate: 'c' })).reason).toBe('unlabelled-differences');
});

test('stopping early adopts an unchanged variant at most one time in twenty', () => {
  const plan = {
    question: 'gain',
    repeats: 1,
    fixed: true,
    margin: 0.01,
    deterministic: false,
    candidates: 1,
  };
  const errors = (baseline, candidate) => ({
    maxima: { misses: 1 },
    baseline: [{ misses: baseline }],
    candidate: [{ misses: candidate }],
  });
  const adoptions = (gain, trials) =>
    Array.from({ length: trials }, (_, seed) => {
      const random = seededRandom(seed);
      const pairs = Array.from({ length: 100 }, (_, id) => ({
        id: String(id),
        varies: {},
        ...errors(0, 0),
        unlabelled: { count: 2, worst: errors(0, 1), best: errors(1, 0) },
      }));
      for (const lot of lotsOf(plan, pairs)) {
        for (const pair of lot)
          Object.assign(pair, errors(Number(random() < 0.5), Number(random() < 0.5 - gain)), {
            unlabelled: undefined,
          });
        const { verdict, needsLabels } = judge(plan, { main: [...pairs] });
        if (!needsLabels) return verdict;
      }
      return 'never settled';
    }).filter((verdict) => verdict === 'adopt').length / trials;
  expect(adoptions(0, 400)).toBeLessThanOrEqual(0.05);
  expect(adoptions(0.3, 40)).toBeGreaterThan(0.9);
});
