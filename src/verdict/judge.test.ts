import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { broken, fixed, like, padded, paired, plan, steady } from '../../test/trials.ts';
import { judge } from './judge.ts';

const T_99 = 1.9842169515864174;
const T_1000 = 1.9623390808264083;

const judged = (cases, settings = {}, repeats = 4) =>
  judge(plan({ fixed: true, repeats, ...settings }), { main: paired(cases, repeats) });

describe('one look', () => {
  test('six better cases are the fewest that show a gain', () => {
    expect(judged(padded(fixed(5)))).toMatchObject({ verdict: 'not-shown', reason: 'may-not-carry-over' });
    const { verdict, blindSpot, changes } = judged(padded(fixed(6)));
    expect(verdict).toBe('adopt');
    expect(blindSpot).toBeCloseTo(0.02951, 5);
    expect(changes.falseAccepts).toMatchObject({ difference: -12, p: 1 / 64, margin: 20 });
    // Six differences of −2 among 100: the variance of their sum is 100 × 22.56 / 99.
    expect(changes.falseAccepts.range[1]).toBeCloseTo(-12 + T_99 * Math.sqrt(2256 / 99), 9);
    expect(changes.misses.ceiling).toBeCloseTo(T_1000 * Math.sqrt(2 * (20 / 4) ** 2), 9);
  });

  test('40 products fixed in one of 82 cases are one better case', () => {
    const assertions = { falseAccepts: 44, misses: 10 };
    expect(judged([...fixed(1, 40, { assertions }), ...like(81)], {}, 5)).toMatchObject({
      verdict: 'not-shown',
      reason: 'may-not-carry-over',
      // z is 1, so 82 × 2.8².
      casesNeeded: 643,
      changes: { falseAccepts: { better: true, carriesOver: false, p: 0.5, betterCases: ['case 0'] } },
    });
  });

  test('harm need only be real on these cases, and the worst is named first', () => {
    expect(judged(padded(broken(1, 1), broken(1, 3)))).toMatchObject({
      verdict: 'reject',
      changes: { misses: { worse: true, worseCases: ['case 1', 'case 0'] } },
    });
  });

  test('a trade-off gives its break-even rate', () => {
    expect(judged(padded(fixed(10), broken(7)))).toMatchObject({
      verdict: 'trade-off',
      breakEven: { worse: 'misses', rate: 0.7 },
    });
  });

  test('a gain that noisy losses of the other kind cancel is not adopted', () => {
    const { reason, changes } = judged(padded(fixed(6, 1), like(2, {}, { misses: [12, 0, 0, 0] })), {
      margin: 0.1,
    });
    expect([changes.falseAccepts.carriesOver, changes.misses.worse]).toEqual([true, false]);
    expect(reason).toBe('may-not-carry-over');
  });

  test('too few repeats leave harm open, and it says how many would do', () => {
    // 2.8 × √2 × 20 / r is within 20 from r = 4.
    expect(judged(padded(fixed(10)), {}, 2)).toMatchObject({
      reason: 'harm-not-ruled-out',
      repeatsNeeded: 4,
    });
    expect(judged(padded(fixed(10)), { margin: 0 }).repeatsNeeded).toBeUndefined();
  });

  test('a deterministic pair needs two repeats that agree', () => {
    const settings = { deterministic: true };
    expect(judged(steady(padded(fixed(10))), settings, 2).verdict).toBe('adopt');
    expect(judged(steady(padded(fixed(10))), settings, 1).reason).toBe('harm-not-ruled-out');
    expect(judged(padded(fixed(10)), settings, 2).reason).toBe('harm-not-ruled-out');
  });

  test('identical cases widen the margin and add no noise', () => {
    const same = like(90, { misses: [9, 0] }, { misses: [9, 0] }, { identical: true });
    expect(judged([...fixed(10), ...same]).changes.misses).toMatchObject({ range: [0, 0], margin: 20 });
    expect(judged(same).reason).toBe('identical');
  });

  test('a kind with no assertions is left out', () => {
    const { verdict, changes } = judged(fixed(6, 1, { assertions: { falseAccepts: 1, misses: 0 } }));
    expect([verdict, Object.keys(changes)]).toEqual(['adopt', ['falseAccepts']]);
  });

  test("a baseline's extra repeats all count, each in some of the cases", () => {
    const cases = like(10, { falseAccepts: [0, 0, 4, 4] });
    const main = paired(cases, 4).map((each) => ({ ...each, candidate: each.candidate.slice(0, 2) }));
    expect(judge(plan({ fixed: true }), { main }).changes.falseAccepts).toMatchObject({
      difference: -20,
      p: 0.5 ** 7,
    });
  });

  test('ten candidates need nine better cases', () => {
    expect(judged(padded(fixed(8)), { candidates: 10 }, 6).reason).toBe('may-not-carry-over');
    expect(judged(padded(fixed(9)), { candidates: 10 }, 6).verdict).toBe('adopt');
  });
});

describe('an exchange rate', () => {
  const trade = padded(like(10, { falseAccepts: 2 }, { misses: 3 }));

  test.each([
    [3, 'adopt', -30],
    [1.5, 'not-shown', 0],
    [0.7, 'reject', 16],
  ])('of %f turns a trade-off into %s', (exchangeRate, verdict, difference) => {
    expect(judged(trade, { exchangeRate })).toMatchObject({ verdict, cost: { difference } });
  });

  test.each([1e-6, 1 / 3, Math.PI, 1e6])('of %f is kept to a tenth of a percent', (exchangeRate) => {
    const { cost } = judged(padded(fixed(10), broken(5)), { exchangeRate });
    expect((10 - cost.difference) / 20 / exchangeRate).toBeCloseTo(1, 2.6);
  });
});

describe('a past trial under new labels', () => {
  test('names the checks that a gain still awaits, and does not adopt before them', () => {
    const main = paired(padded(fixed(10, 2, { aged: true })), 4);
    const partial = { main, recheck: main.slice(1, 10) };
    expect(judge(plan({ secondStage: 'shipped' }), partial)).toMatchObject({
      verdict: 'not-shown',
      reason: 'checks-pending',
      met: false,
      unchecked: ['recheck', 'shipped'],
    });
  });

  test('is not adopted if it stopped before harm was ruled out', () => {
    const main = paired(padded(fixed(30)), 2);
    expect(judge(plan(), { main })).toMatchObject({ reason: 'harm-not-ruled-out', stoppedEarly: true });
  });
});

describe('any trial', () => {
  const errors = fc.array(fc.nat(5), { minLength: 1, maxLength: 3 });
  const side = fc.record({ falseAccepts: errors, misses: errors });
  const groups = fc.array(fc.tuple(fc.nat(8), side, side), { maxLength: 4 });
  const cases = fc.tuple(groups, fc.nat(9)).map(([some, repeats]) =>
    paired(
      some.flatMap((group) => like(...group)),
      repeats,
    ),
  );
  const plans = fc
    .record({
      question: fc.constantFrom('gain', 'no-harm', 'either', 'probe'),
      fixed: fc.boolean(),
      margin: fc.constantFrom(0.01, 0.5),
      exchangeRate: fc.constantFrom(undefined, 0.7, 3),
      secondStage: fc.constantFrom(undefined, 'shipped'),
    })
    .map(plan);
  const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 300 });

  test('gets a verdict with finite numbers', () => {
    const stages = fc.record(
      { main: cases, recheck: cases, shipped: cases, target: cases },
      { requiredKeys: [] },
    );
    holds(plans, stages, (some, trial) => {
      expect(JSON.stringify(judge(some, trial))).not.toContain('null');
    });
  });

  test('is mirrored when the variants swap places', () => {
    holds(cases, (main) => {
      const swapped = main.map((each) => ({ ...each, baseline: each.candidate, candidate: each.baseline }));
      const [there, back] = [main, swapped].map((each) => judge(plan({ fixed: true }), { main: each }));
      for (const [kind, { better, worse, betterCases }] of Object.entries(there.changes)) {
        expect(back.changes[kind]).toMatchObject({ better: worse, worse: better, worseCases: betterCases });
      }
    });
  });

  test('does not depend on the order of the cases', () => {
    const rounded = (verdict) =>
      JSON.stringify(verdict, (_, value) => (typeof value === 'number' ? Math.round(value * 1e5) : value));
    holds(plans, cases, (some, main) => {
      expect(rounded(judge(some, { main: main.toReversed() }))).toBe(rounded(judge(some, { main })));
    });
  });
});
