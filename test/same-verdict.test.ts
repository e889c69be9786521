import { describe, expect, test } from 'vitest';
import { compare, compareFunctions, compareResults, importTable } from '../src/index.ts';
import { makeProject } from './project.ts';
import { drawResults, drawsFrom, replaying } from './seeded-comparisons.ts';

const SIDES = ['baseline', 'candidate'];
const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);

/** One made-up comparison, which each route can be given. A reply is right if it is the case's own answer. */
function seeded(seed) {
  const draws = drawsFrom(seed);
  const repeats = draws.pick(1, 2, 4);
  const results = drawResults(draws, draws.pick(30, 100), 40);
  const require = draws.pick(undefined, undefined, 'adopt', 'no-harm', 'not-worse');
  const answerTo = (input) => `the answer to ${input}`;
  const replies = (side, { input, ...runs }) =>
    runs[side].map((isRight) => (isRight ? answerTo(input) : 'no'));
  const cases = results.map(({ input, slice }) => ({ input, expected: answerTo(input), slice }));
  const functions = () =>
    Object.fromEntries(
      SIDES.map((side) => {
        const runs = new Map(results.map((result) => [result.input, replies(side, result).values()]));
        return [side, (input) => runs.get(input).next().value];
      }),
    );
  const table = (head, side, cell) =>
    [
      head,
      ...results.flatMap((result) =>
        replies(side, result)
          .slice(0, repeats)
          .map((reply, run) => [result.input, run, result.slice, cell(reply)].join()),
      ),
    ].join('\n');

  const files = {
    'cases.csv': ['input,expected,slice', ...cases.map((each) => Object.values(each).join())].join('\n'),
  };
  const variants = {};
  for (const side of SIDES) {
    const texts = results.map((result) => [result.input, replies(side, result).map((text) => ({ text }))]);
    files[`${side}.mjs`] = replaying(Object.fromEntries(texts));
    files[`${side}-outputs.csv`] = table('input,run,slice,output', side, (reply) => reply);
    files[`${side}-scores.csv`] = table('case,run,slice,score', side, (reply) => Number(reply !== 'no'));
    variants[side] = { module: `${side}.mjs`, version: 1, seed: 0 };
    variants[`recorded ${side}`] = { decisions: `${side}-outputs.csv` };
  }
  const { dir } = makeProject({ ...files, 'mihenk.yaml': { variants } });
  return { dir, repeats, require, cases, functions };
}

/** A result's answer and figures, in errors, whichever way its one measure points. */
function answerOf({ verdict, reason, gate, met, changes, measures, candidate }) {
  const [[name, change]] = Object.entries(changes);
  const sign = measures.find((measure) => measure.name === name).better === 'lower' ? 1 : -1;
  const rounded = (figure) => Number(figure.toFixed(6)) + 0;
  return {
    decision: { verdict, reason, gate, met, repeats: candidate.repeats },
    harm: [change.ceiling, change.margin].map(rounded),
    gain: {
      difference: rounded(sign * change.difference),
      p: change.p,
      carriesOver: change.carriesOver,
      better: change.betterCases.length,
      worse: change.worseCases.length,
    },
  };
}

describe('the same scores give the same verdict by every route', () => {
  test.for(SEEDS)('seed %i', async (seed) => {
    const { dir, repeats, require, cases, functions } = seeded(seed);
    await importTable({ dir, file: 'cases.csv' });
    const variants = { dir, baseline: 'baseline', candidate: 'candidate', require };

    // Sources that can be asked again, with as many repeats as the rule wants and with a fixed number.
    expect(answerOf(await compare({ dir, cases, ...functions(), require }))).toEqual(
      answerOf(await compare(variants)),
    );
    const live = answerOf(await compare({ ...variants, repeats }));
    expect(answerOf(await compare({ dir, cases, ...functions(), require, repeats }))).toEqual(live);
    expect(answerOf(await compare({ ...variants, cases: 'cases.csv', repeats }))).toEqual(live);

    // Sources that cannot.
    const files = answerOf(
      await compareResults({
        dir,
        baseline: 'baseline-scores.csv',
        candidate: 'candidate-scores.csv',
        require,
      }),
    );
    const recordings = { dir, baseline: 'recorded baseline', candidate: 'recorded candidate', require };
    expect(answerOf(await compare(recordings))).toEqual(files);
    expect(answerOf(await compareFunctions({ cases, ...functions(), require, repeats }))).toEqual(files);

    // The two kinds bound harm differently, as docs/reference/verdict.md says, and agree in all else.
    expect(files.gain).toEqual(live.gain);
    expect(files.decision.verdict === 'adopt').toBe(live.decision.verdict === 'adopt');
  });
});
