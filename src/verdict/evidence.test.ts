import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { broken, fixed, like, padded, paired, plan, runTrial, steady, tagged } from '../../test/trials.ts';
import { exchangeRates } from './exchange-rates.ts';
import { judgeHoldout } from './holdout.ts';
import { judge } from './judge.ts';

const judged = (cases, settings = {}, repeats = 4) =>
  judge(plan({ fixed: true, repeats, ...settings }), { main: paired(cases, repeats) });
const GATE = { question: 'no-harm', mayWiden: true };
/** One check a case, which counts as a miss. */
const checked = (cases) => tagged(cases, { maxima: { falseAccepts: 0, misses: 1 } });
const mended = (count) => like(count, { misses: 1 });

describe('what counts as evidence', () => {
  test('a cluster is one piece', () => {
    expect(judged(padded(tagged(fixed(12), { cluster: 'one' })))).toMatchObject({
      reason: 'may-not-carry-over',
      clusters: 89,
      changes: { falseAccepts: { p: 0.5, difference: -24 } },
    });
  });

  test('a named case counts for harm and not for a gain', () => {
    expect(judged(padded(tagged(fixed(8), { named: true }))).reason).toBe('may-not-carry-over');
    expect(judged(padded(fixed(6), tagged(fixed(8), { named: true }))).changes.falseAccepts.p).toBe(1 / 64);
    expect(judged(padded(tagged(broken(8), { named: true }))).verdict).toBe('reject');
  });

  test('copies are one repeat, unless the variants are declared deterministic', () => {
    const cases = steady(padded(broken(3, 1)));
    expect(judged(cases)).toMatchObject({ verdict: 'not-shown', copies: ['baseline', 'candidate'] });
    expect(judged(cases, { deterministic: true }).verdict).toBe('reject');
  });

  test('a yes must stand were the candidate wrong on every unlabelled difference', () => {
    const unsure = (count) => {
      const errors = (falseAccepts) => Array(4).fill({ falseAccepts, misses: 0 });
      const maxima = { falseAccepts: 20 + count, misses: 20 };
      const unlabelled = {
        count,
        worst: { maxima, baseline: errors(5), candidate: errors(count) },
        best: { maxima, baseline: errors(5 + count), candidate: errors(0) },
      };
      return padded(fixed(10, 5, { unlabelled }));
    };
    expect(judged(unsure(1))).toMatchObject({ verdict: 'adopt', unlabelledDifferences: 10 });
    expect(judged(unsure(20))).toMatchObject({
      reason: 'unlabelled-differences',
      unlabelledDifferences: 200,
    });
    expect(judged(unsure(20), GATE)).toMatchObject({ noHarm: false, gate: 'could-not-tell' });
    expect(judgeHoldout(paired(unsure(20), 4), plan())).toBe('inconclusive');
  });

  test('a recording is adopted from one run, and never advised to repeat', () => {
    const recorded = { recorded: { baseline: 1, candidate: 1 } };
    expect(judged(padded(fixed(10)), recorded, 1).verdict).toBe('adopt');
    const unsettled = judged(padded(fixed(30), broken(2, 9)), recorded, 1);
    expect([unsettled.reason, unsettled.repeatsNeeded]).toEqual(['harm-not-ruled-out', undefined]);
  });
});

describe('slices', () => {
  const collapse = checked([
    ...tagged(mended(60), { slices: ['card'] }),
    ...tagged(broken(20, 1), { slices: ['fraud'] }),
    ...like(120),
  ]);

  test('one that is shown worse makes a gain a trade-off, and fails the gate, unless it is waived', () => {
    expect(judged(collapse)).toMatchObject({
      verdict: 'trade-off',
      reason: 'slice-worse',
      slices: [
        { name: 'fraud', cases: 20, difference: 20, worse: true },
        { name: 'card', difference: -60, worse: false },
      ],
    });
    expect(judged(collapse, GATE).gate).toBe('harm-found');
    expect(judged(collapse, { waived: ['fraud'] }).verdict).toBe('adopt');
    expect(judgeHoldout(paired(collapse, 4), plan())).toBe('contradicted');
  });

  test('the bar allows for their number, but not for slices too small to be tested', () => {
    const slices = (count, size) =>
      Array.from({ length: count }, (_, at) => tagged(mended(size), { slices: [`s${at}`] })).flat();
    // Seven worse cases have p = 1/128: under 1%, but not under half of that.
    const isWorse = (others) =>
      judged(checked([...tagged(broken(7, 1), { slices: ['a'] }), ...others])).slices[0].worse;
    expect([isWorse(slices(50, 2)), isWorse(slices(1, 20))]).toEqual([true, false]);
  });
});

describe('the gate', () => {
  const noisy = (size) =>
    checked([...like(size, { misses: [1, 0] }, { misses: [0, 1] }), ...like(100 - size)]);

  test("widens its margin by the baseline's noise, to 5% at most, and never one that was set", () => {
    const margin = (cases, settings) => judged(cases, { ...GATE, ...settings }).changes.misses.margin;
    // Four cases with a variance of 1/3: 2 × 4 × (1/3) / 4, and 2 × (1/4)² unseen.
    expect(margin(noisy(4))).toBeCloseTo((1.96234 + 2.05643) * Math.sqrt(2 / 3 + 1 / 8), 3);
    expect(margin(noisy(60))).toBe(5);
    expect(margin(noisy(4), { mayWiden: false })).toBe(1);
  });

  test('is not widened by an unsteady candidate', () => {
    const { changes } = judged(checked(like(200, {}, { misses: [0, 1] })), GATE);
    expect(changes.misses.margin).toBe(2);
  });

  test('sees small cases wiped out beside a giant one', () => {
    const giant = like(1, {}, {}, { maxima: { falseAccepts: 0, misses: 5000 } });
    const cases = [
      ...giant,
      ...tagged([...broken(5, 3), ...like(50)], { maxima: { falseAccepts: 0, misses: 3 } }),
    ];
    const { noHarm, changes } = judged(cases, GATE);
    expect([noHarm, changes.misses.casesLost, changes.misses.ceiling < changes.misses.margin]).toEqual([
      false,
      5,
      true,
    ]);
  });

  test('tells harm that it found from harm that it cannot rule out', () => {
    expect(judged(padded(broken(11)), GATE).gate).toBe('harm-found');
    expect(judged(noisy(20), { question: 'no-harm', margin: 0.02 })).toMatchObject({
      gate: 'could-not-tell',
      repeatsNeeded: 27,
    });
  });

  test('asks an old baseline again before it blames', () => {
    const main = padded(tagged(broken(11), { aged: true }));
    expect(runTrial(GATE, { main, recheck: padded() })).toMatchObject({
      needs: 'main 4, recheck 4',
      noHarm: true,
    });
    expect(runTrial({}, { main, recheck: padded() })).toMatchObject({
      needs: 'main 1, recheck 1',
      verdict: 'not-shown',
    });
  });

  test('must hold with the policies and without', () => {
    const settings = { ...GATE, secondStage: 'general' };
    expect(runTrial(settings, { main: padded(broken(11)), general: padded() }).noHarm).toBe(false);
    expect(runTrial(settings, { main: padded(), general: padded(broken(11)) })).toMatchObject({
      noHarm: false,
      reason: 'harm-without-policies',
    });
    expect(runTrial(settings, { main: padded() })).toMatchObject({
      noHarm: true,
      needs: 'main 4, general 4',
    });
  });

  test('with a saving shown, adopts the cheaper', () => {
    const priced = (cases, candidate) =>
      tagged(cases, { spent: { baseline: [4, 4, 4, 4], candidate: Array(4).fill(candidate) } });
    const ask = (cases) => judged(cases, { ...GATE, saving: 'cost' });
    expect(ask(priced(padded(), 1))).toMatchObject({
      verdict: 'adopt',
      reason: 'cheaper',
      saving: { share: 0.75 },
    });
    expect(ask(priced(padded(fixed(10)), 4))).toMatchObject({ verdict: 'not-shown', reason: 'no-saving' });
    expect(ask(priced(padded(), Number.NaN))).toMatchObject({ reason: 'no-saving', saving: { share: null } });
    expect(ask(priced(padded(broken(11)), 1)).verdict).toBe('reject');
  });

  test('a gate that the holdout contradicts does not read as passed where no saving is shown', () => {
    const asked = plan({ ...GATE, fixed: true, repeats: 4, saving: 'cost', require: 'no-harm' });
    const stages = { main: paired(padded(), 4) };
    expect(judge(asked, stages)).toMatchObject({ reason: 'no-saving', gate: 'passed', met: true });
    expect(judge(asked, stages, { holdout: 'contradicted' })).toMatchObject({
      reason: 'holdout-contradicted',
      gate: 'harm-found',
      met: false,
    });
  });
});

describe('a large set', () => {
  const large = { repeats: 1, sizes: [100, 200, 400, 800] };
  const hundreds = (...groups) =>
    checked(
      Array(8)
        .fill(padded(...groups))
        .flat(),
    );

  test('drops a clear loser after its first cases', () => {
    expect(runTrial(large, { main: hundreds(broken(8, 1)) })).toMatchObject({
      needs: 'main 1 of 100',
      verdict: 'reject',
    });
  });

  test('adopts only after every case', () => {
    expect(runTrial(large, { main: hundreds(mended(20)) })).toMatchObject({
      needs: 'main 1 of 100, main 1 of 200, main 1 of 400, main 1 of 800',
      verdict: 'adopt',
    });
  });
});

describe('exchange rates', () => {
  test('each side is claimed up to the rate at which its cases stop gaining', () => {
    // Each case trades 2 false accepts for 3 misses, which is even at 1.5.
    const pairs = paired(padded(like(10, { falseAccepts: 2 }, { misses: 3 })), 1);
    expect(exchangeRates(plan(), pairs)).toEqual({ baseline: [0, 1.4], candidate: [1.6, null] });
    expect(exchangeRates(plan(), paired(padded(fixed(5)), 1))).toEqual({ baseline: null, candidate: null });
  });

  test('the gain test passes at both ends of a claim', () => {
    const side = fc.record({ falseAccepts: fc.nat(6), misses: fc.nat(6) });
    const groups = fc.array(fc.tuple(fc.nat(9), side, side), { minLength: 2, maxLength: 5 });
    let claims = 0;
    const property = fc.property(groups, (some) => {
      const cases = some.flatMap((group) => like(...group));
      const ends = exchangeRates(plan(), paired(cases, 1)).candidate?.filter(Boolean) ?? [];
      for (const exchangeRate of ends) expect(judged(cases, { exchangeRate }, 1).cost.carriesOver).toBe(true);
      claims += ends.length;
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
    expect(claims).toBeGreaterThan(20);
  });
});
