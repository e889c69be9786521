import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { compare, compareFunctions, compareMany, estimateCompare, importTable } from '../src/index.ts';
import { modelServer } from './model-server.ts';
import { makeProject } from './project.ts';

const numbered = (size, more = (_n) => ({})) =>
  Array.from({ length: size }, (_, n) => ({ input: `term ${n}`, expected: `answer ${n}`, ...more(n) }));
const numberIn = (input) => Number(/\d+/.exec(input)[0]);
const rightIf = (isRight) => (input) => (isRight(numberIn(input)) ? `answer ${numberIn(input)}` : 'no idea');
const always = () => rightIf(() => true);

describe('compare, on inline cases', () => {
  test('two functions get a verdict, stop early, and leave no file', async () => {
    const { dir } = makeProject();
    const result = await compare({
      dir,
      cases: numbered(40),
      baseline: rightIf((n) => n < 20),
      candidate: always(),
    });
    expect(result).toMatchObject({
      verdict: 'adopt',
      met: true,
      next: null,
      calls: 80,
      baseline: { misses: 20 },
    });
    expect(result.headline).toMatch(/^Adopt candidate/);
    expect(readdirSync(dir)).toEqual([]);
  });

  test('a function against a prompt: only the prompt is stored, so a second comparison asks the function alone', async () => {
    const { baseUrl, calls } = await modelServer(({ serial }) => `answer ${serial}`);
    const { dir } = makeProject({ 'new.md': 'Answer: {{ input }}' });
    const asked = {
      dir,
      cases: numbered(30),
      candidate: { prompt: 'new.md', model: 'compatible:m', baseUrl },
    };
    expect((await estimateCompare({ ...asked, baseline: always(), repeats: 1 })).calls).toBe(60);
    expect((await compare({ ...asked, baseline: rightIf((n) => n < 10), repeats: 1 })).verdict).toBe('adopt');
    expect(await compare({ ...asked, baseline: always(), repeats: 1 })).toMatchObject({
      verdict: 'not-shown',
      baseline: { misses: 0, calls: 30 },
    });
    expect([calls.length, calls[0].prompt]).toEqual([30, expect.stringMatching(/^Answer: term \d+$/)]);
  });

  test('each scorer is a measure of its own, so a loss in one is not hidden by a gain in another', async () => {
    const result = await compare({
      cases: numbered(60),
      baseline: rightIf((n) => n < 10),
      candidate: always(),
      scorers: { short: ({ output }) => output.length < 8 },
    });
    expect(result).toMatchObject({
      verdict: 'trade-off',
      met: false,
      headline: 'Keep baseline: candidate makes fewer misses, but scores lower on short.',
      baseline: { short: 50 },
      changes: { short: { difference: -50, worse: true }, misses: { difference: -50 } },
    });
  });

  test('a scorer gets the values as they were given, on any scale and in either direction', async () => {
    const { dir } = makeProject({
      'checks.ts': 'export const size = ({ output }) => ({ score: output.words.length });',
    });
    const seen = [];
    const result = await compare({
      dir,
      cases: Array.from({ length: 30 }, (_, n) => ({ input: { n }, fields: { team: 'a' } })),
      baseline: () => ({ words: Array(7).fill('so') }),
      candidate: () => ({ words: ['so'] }),
      scorers: {
        size: { module: 'checks.ts#size', lowerIsBetter: true },
        fine: (reply) => seen.push(reply) > 0,
      },
    });
    expect(result).toMatchObject({
      verdict: 'adopt',
      baseline: { size: 210 },
      changes: { size: { assertions: 300 } },
    });
    expect(seen[0]).toMatchObject({
      input: { n: 0 },
      output: { words: expect.any(Array) },
      fields: { team: 'a' },
    });
  });

  test('a scorer that throws is charged to no variant, and cannot hide a loss', async () => {
    const asked = (broken) =>
      compare({
        cases: numbered(100),
        baseline: rightIf((n) => n >= 50),
        candidate: (input) => (numberIn(input) >= 100 - broken ? 'broken' : always()(input)),
        scorers: { parses: ({ output }) => output !== 'broken' || JSON.parse(output) },
        require: 'not-worse',
      });
    expect(await asked(30)).toMatchObject({
      reason: 'missing-results',
      met: false,
      paired: { cases: 70, of: 100 },
      candidate: { misses: 0 },
      warnings: [expect.stringContaining('the scorer "parses" threw')],
    });
    expect((await asked(0)).met).toBe(true);
  });

  test('a large set stops on a part of it, unless that part has lost cases', async () => {
    const cases = numbered(800);
    const loser = { cases, baseline: always(), candidate: rightIf((n) => n % 2 === 0) };
    expect(await compare(loser)).toMatchObject({ verdict: 'reject', calls: 200 });
    expect(await compareFunctions(loser)).toMatchObject({
      verdict: 'reject',
      stoppedEarly: true,
      paired: { of: 100 },
    });
    const scorers = { known: ({ input }) => (numberIn(input) % 10 === 0 ? null : true) };
    expect(await compare({ ...loser, scorers })).toMatchObject({
      verdict: 'reject',
      paired: { cases: 720, of: 800 },
    });
  });

  test("a scorer's faults on a target cannot make it look fixed, and one elsewhere does not undo a fix", async () => {
    const flaky = () => {
      let calls = 0;
      return (input) => (numberIn(input) === 0 && calls++ % 2 === 0 ? 'broken' : always()(input));
    };
    const asked = { cases: numbered(200), targets: ['term 0'], repeats: 1 };
    const throwsOnBroken = { parses: ({ output }) => output !== 'broken' || JSON.parse(output) };
    const hidden = await compare({
      ...asked,
      baseline: rightIf((n) => n > 0),
      candidate: flaky(),
      margin: 0.05,
      scorers: throwsOnBroken,
    });
    expect(hidden.warnings).toEqual([expect.stringContaining('no score for 16 of 230 calls')]);
    const wrongOnTarget = () => {
      const next = flaky();
      return (input) => next(input).replace('broken', 'no idea');
    };
    const same = await compare({
      ...asked,
      baseline: wrongOnTarget(),
      candidate: flaky(),
      margin: 0.05,
      scorers: throwsOnBroken,
    });
    expect(same.met).toBe(false);

    const scorers = { known: ({ input }) => (numberIn(input) === 7 ? null : true) };
    const fixed = await compare({
      ...asked,
      baseline: rightIf((n) => n > 0),
      candidate: always(),
      margin: 0.05,
      scorers,
    });
    expect(fixed.reason).toBe('fixed-on-targets');
  });

  test("several candidates' scores are ranked on one scale, in whatever order they are given", async () => {
    const cases = numbered(40, () => ({ expected: undefined }));
    for (const scores of [
      [0.9, 4, 9],
      [9, 4, 0.9],
    ]) {
      const { standings } = await compareMany({
        cases,
        baseline: () => 0.5,
        candidates: scores.map((score) => () => score),
        scorers: { size: ({ output }) => output },
      });
      expect(standings.map(({ totals }) => totals.size)).toEqual([360, 160, 36, 20]);
    }
  });

  test('each scorer sees what was returned at the time, whatever is done to it later', async () => {
    const reused = { n: 0 };
    const result = await compare({
      cases: numbered(20, () => ({ expected: undefined })),
      baseline: (input) => Object.assign(reused, { n: numberIn(input) }),
      candidate: (input) => ({ n: numberIn(input) }),
      scorers: {
        spoils: ({ output }) => output.n-- > 0,
        even: ({ output }) => output.n % 2 === 0 && output.n > 0,
      },
    });
    expect([result.baseline.even, result.candidate.even]).toEqual([9, 9]);
  });

  test('cases with an empty input, or with names that would clash, are each asked', async () => {
    const inputs = ['a', 'a', 'a #2', ''];
    const asked = [];
    await compare({
      cases: inputs.map((input) => ({ input, expected: 'x' })),
      baseline: (input) => asked.push(input),
      candidate: () => 'x',
      repeats: 1,
    });
    expect(asked).toEqual(inputs);
  });

  test('a holdout case stays unasked inside a structured input', async () => {
    const { dir } = makeProject({ 'set.csv': 'input,expected,split\nterm 1,a,holdout\nterm 2,a,train' });
    await importTable({ dir, file: 'set.csv' });
    const asked = [];
    const cases = [1, 2].map((n) => ({ input: { turns: [{ text: `Term ${n}.` }] }, expected: 'a' }));
    await compare({
      dir,
      cases,
      baseline: ({ turns }) => asked.push(turns[0].text),
      candidate: () => 'a',
      repeats: 1,
    });
    expect(asked).toEqual(['Term 2.']);
  });

  test('a broken output equals no expected value, null included', async () => {
    const cases = numbered(4, () => ({ expected: null }));
    const result = await compareFunctions({
      cases,
      baseline: () => '<html>502 Bad Gateway',
      candidate: () => Number.NaN,
    });
    expect([result.baseline.mean, result.candidate.mean]).toEqual([0, 0]);
  });

  test.for([
    [{ score: ({ output }) => output.length, lowerIsBetter: true }],
    [({ output }) => -output.length],
  ])('a crash is worse than any answer, on a scale with no worst end', async ([words]) => {
    const result = await compare({
      cases: numbered(40, () => ({ expected: undefined })),
      baseline: () => 'ten letter',
      candidate: (input) => (numberIn(input) < 4 ? 'one' : JSON.parse('')),
      scorers: { words },
      repeats: 1,
    });
    expect(result.verdict).toBe('reject');
  });

  test("the baseline's crashes cannot hide a loss on a scale with no worst end", async () => {
    const asked = {
      cases: numbered(60),
      baseline: (input) => {
        if (numberIn(input) % 4 === 0) throw new Error('a bug');
        return 11;
      },
      score: (output) => output,
      lowerIsBetter: true,
    };
    expect(await compareFunctions({ ...asked, candidate: () => 30, require: 'no-harm' })).toMatchObject({
      verdict: 'trade-off',
      met: false,
      baseline: { mean: 11, unusableReplies: 15 },
      candidate: { mean: 30, unusableReplies: 0 },
      warnings: ['baseline threw in 15 of 60 calls (a bug).'],
    });
    expect((await compareFunctions({ ...asked, candidate: () => 11 })).verdict).toBe('adopt');
  });

  test.for([
    ['md', true],
    ['md', false],
    ['html', true],
    ['xml', true],
  ])('a .%s report tells of a scored case that threw (a loss: %s)', async ([ending, lowerIsBetter]) => {
    const { dir, read } = makeProject();
    await compareFunctions({
      cases: numbered(40),
      baseline: () => 5,
      candidate: (input) => (numberIn(input) % 2 ? 5 : JSON.parse('')),
      score: (output) => output,
      lowerIsBetter,
      report: join(dir, `verdict.${ending}`),
    });
    expect(read(`verdict.${ending}`)).toContain('candidate threw in 20 of 40 calls');
  });

  test('a candidate that is adopted in spite of new crashes comes with a warning', async () => {
    const result = await compare({
      cases: numbered(60),
      baseline: rightIf((n) => n < 20),
      candidate: (input) => {
        if (numberIn(input) >= 54) throw new Error('a bug');
        return always()(input);
      },
      repeats: 2,
    });
    expect(result).toMatchObject({
      verdict: 'adopt',
      warnings: ['candidate threw in 12 of 120 calls (a bug).'],
    });
  });

  test('a rejected candidate is never ranked as near the baseline that leads', async () => {
    const { comparisons, standings } = await compareMany({
      cases: numbered(60),
      baseline: always(),
      candidates: [8, 30, 31, 32, 33].map((wrong) => rightIf((n) => n >= wrong)),
      repeats: 1,
    });
    expect(comparisons.filter(({ verdict }) => verdict !== 'reject')).toEqual([]);
    expect(standings.filter(({ nearBest }) => nearBest)).toMatchObject([{ variant: 'baseline' }]);
  });

  test('crashes cannot raise a rank on a scale with no worst end', async () => {
    const { ranking } = await compareMany({
      cases: numbered(60, () => ({ expected: undefined })),
      baseline: () => 11,
      candidates: [(input) => (numberIn(input) % 2 ? 5 : JSON.parse('')), () => 9],
      scorers: { loss: { score: ({ output }) => output, lowerIsBetter: true } },
      repeats: 1,
    });
    expect(ranking).toEqual(['candidate 2', 'baseline', 'candidate 1']);
  });

  test('candidates that are not in a list are refused', async () => {
    await expect(
      compareMany({ cases: numbered(4), baseline: always(), candidates: { a: always() } }),
    ).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining('is a list') });
  });

  test('an empty answer is right where it is expected, and spaces around a class do not change it', async () => {
    const cases = numbered(40, (n) => ({ expected: n % 2 ? '' : 'spam' }));
    const result = await compare({
      cases,
      baseline: (input) => (numberIn(input) % 2 ? '' : ' spam '),
      candidate: () => 'spam',
    });
    expect(result).toMatchObject({ verdict: 'reject', baseline: { misses: 0 }, candidate: { misses: 20 } });
  });

  test('several candidates get one answer', async () => {
    const result = await compareMany({
      cases: numbered(60),
      baseline: rightIf((n) => n < 20),
      candidates: [rightIf((n) => n < 5), always()],
    });
    expect(result).toMatchObject({
      met: true,
      verdict: 'adopt',
      ranking: ['candidate 2', 'baseline', 'candidate 1'],
    });
    expect(result.headline).toMatch(/^Ship candidate 2/);
    const required = await compareMany({
      cases: numbered(60),
      baseline: rightIf((n) => n < 20),
      candidates: [rightIf((n) => n < 5), always()],
      require: 'adopt',
    });
    expect(required).toMatchObject({
      met: false,
      verdict: 'reject',
      headline: '--require adopt does not hold for "candidate 1", though "candidate 2" is adopted.',
    });
  });

  test.for([
    [{ cases: [] }, 'There are no cases'],
    [{ cases: [{ input: 'a' }] }, 'nothing can be judged'],
    [{ cases: [{ question: 'a' }] }, 'Case 1 has no "input"'],
    [{ cases: numbered(2, () => ({ id: 'x' })) }, 'Two cases have the id "x"'],
    [{ candidate: undefined }, 'There is no candidate'],
    [{ candidate: { prompt: 'new.md', modle: 'x' } }, 'needs a model'],
    [{ candidate: { model: 'builtin:keywords', temprature: 0 } }, 'temprature: unknown setting'],
    [{ scorers: { cost: () => 1 } }, 'cannot be called "cost"'],
    [{ scorers: { loss: () => Number.POSITIVE_INFINITY } }, 'a finite number'],
    [{ model: 'builtin:keywords' }, '--model is for sides that are prompts'],
    [{ cases: [{ input: 'a', expected: new Blob(['a']) }] }, 'nothing can be judged'],
    [{ scorer: {} }, 'It is spelled "scorers"'],
    [
      { baseline: () => '', candidate: () => '', require: 'not-worse' },
      'No reply of baseline or candidate is usable',
    ],
    [{ scorers: { odd: { regex: 'a' } } }, 'of no known kind'],
    [
      { cases: [{ input: new Blob(['a']), expected: 'a' }], candidate: { model: 'builtin:keywords' } },
      'neither a text nor JSON',
    ],
  ])('%j is refused with its cause', async ([wrong, cause]) => {
    const { dir } = makeProject();
    await expect(
      compare({ dir, cases: numbered(4), baseline: always(), candidate: always(), ...wrong }),
    ).rejects.toThrow(cause);
  });
});

describe.for([
  ['compare', compare],
  ['compareFunctions', compareFunctions],
])('%s, with functions', ([, door]) => {
  const passed = ({ baseline, candidate }) => [baseline.casesPassed, candidate.casesPassed];
  test('time spent waiting for other calls is no saving', async () => {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
    onTestFinished(() => clock.mockRestore());
    const busy = (ms) => (input) => {
      now += ms;
      return always()(input);
    };
    const asked = { cases: numbered(24), for: 'latency', repeats: 1, margin: 0.2 };
    const waiting = (ms) => async (input) => busy(ms)(await input);
    for (const [fast, slow] of [
      [busy(1), busy(3)],
      [waiting(1), waiting(3)],
    ]) {
      expect((await door({ ...asked, baseline: fast, candidate: slow })).reason).toBe('no-saving');
      expect((await door({ ...asked, baseline: slow, candidate: fast })).reason).toBe('faster');
      expect((await door({ ...asked, baseline: fast, candidate: fast })).met).toBe(false);
    }
  });

  test('one that keeps throwing is wrong, and one that throws once is asked again', async () => {
    const failing = (times) => {
      const tries = new Map();
      return (input) => {
        tries.set(input, (tries.get(input) ?? 0) + 1);
        if (numberIn(input) < 5 && tries.get(input) <= times) throw new TypeError('no such route');
        return always()(input);
      };
    };
    const asked = { cases: numbered(100), baseline: always(), require: 'no-harm', repeats: 1 };
    const broken = await door({ ...asked, candidate: failing(Number.POSITIVE_INFINITY) });
    expect([broken.met, ...passed(broken), broken.candidate.unusable.invalid]).toEqual([false, 100, 95, 5]);
    const flaky = await door({ ...asked, candidate: failing(1) });
    expect([...passed(flaky), flaky.candidate.retried.calls]).toEqual([100, 100, 5]);
  });

  test('functions that always throw pass no gate', async () => {
    const noKey = () => () => Promise.reject(new Error('no key'));
    await expect(
      door({ cases: numbered(9), baseline: noKey(), candidate: noKey(), require: 'not-worse' }),
    ).rejects.toThrow('Every call of "baseline" failed, as with: no key');
  });

  test('inputs that JSON cannot tell apart stay separate cases', async () => {
    const cases = numbered(30).map(({ input, expected }) => ({ input: new Blob([input]), expected }));
    const result = await door({
      cases,
      baseline: async (blob) => always()(await blob.text()),
      candidate: () => 'no idea',
      require: 'not-worse',
    });
    expect([result.met, result.clusters, ...passed(result)]).toEqual([false, 30, 30, 0]);
  });

  test('a function that changes its input spoils no other call', async () => {
    const cases = Array.from({ length: 20 }, (_, n) => ({ input: { list: [n, 1] }, expected: 1 }));
    const pop = () => (input) => input.list.pop();
    expect(passed(await door({ cases, baseline: pop(), candidate: pop(), repeats: 2 }))).toEqual([20, 20]);
    expect(cases[3].input).toEqual({ list: [3, 1] });
  });

  test('seven spellings of one input are one piece of evidence', async () => {
    const spellings = ['my card', 'My card', 'my card!', 'MY CARD', 'my  card', 'my card?', 'card, my'];
    const cases = [...spellings.map((input) => ({ input, expected: 'card' })), ...numbered(20)];
    const answer = (card) => (input) => (/card/i.test(input) ? card : always()(input));
    expect(await door({ cases, baseline: answer('loan'), candidate: answer('card') })).toMatchObject({
      verdict: 'not-shown',
      clusters: 21,
    });
  });
});
