import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { broken, fixed, like, padded, runTrial } from '../../test/trials.ts';

const ROUNDS = 'main 1, main 2, main 4';
const aged = { aged: true };
/** Both sides miss in every other repeat: no change, but a wide range. */
const flaky = (count, size) => like(count, { misses: [size, 0] }, { misses: [0, size] });

describe('is it better?', () => {
  test('a change with no effect costs one round', () => {
    expect(runTrial({}, { main: padded() })).toMatchObject({ needs: 'main 1', reason: 'stopped-early' });
  });

  test('the bar rises with each round', () => {
    // Two better cases lead by √2, which clears 0.5 and 1 but not 1.5.
    expect(runTrial({ repeats: 8 }, { main: padded(fixed(2)) })).toMatchObject({
      needs: 'main 1, main 2, main 4',
      reason: 'may-not-carry-over',
      stoppedEarly: true,
    });
  });

  test('wide harm is rejected after one round', () => {
    expect(runTrial({}, { main: padded(broken(8)) })).toMatchObject({ needs: 'main 1', verdict: 'reject' });
  });

  test('a clear gain is adopted at the planned repeats', () => {
    expect(runTrial({}, { main: padded(fixed(6)) })).toMatchObject({ needs: ROUNDS, verdict: 'adopt' });
  });

  test('a gain stands while more looks settle harm', () => {
    // Six better cases pass only the first look's test.
    const main = padded(like(6, { falseAccepts: 9 }), flaky(4, 8));
    expect(runTrial({}, { main })).toMatchObject({ needs: `${ROUNDS}, main 8`, verdict: 'adopt' });
  });

  test('there are four looks at most', () => {
    expect(runTrial({ margin: 0 }, { main: padded(fixed(10)) })).toMatchObject({
      needs: `${ROUNDS}, main 8, main 12, main 16`,
      reason: 'harm-not-ruled-out',
    });
  });

  test('a gain hidden by one wild reply gets another look', () => {
    const wild = like(1, {}, { falseAccepts: [20, ...Array(15).fill(0)] });
    // Of the 8,192 choices of signs, 1,587 are as good at 4 repeats, 80 at 8, and 14 at 12.
    const result = runTrial({}, { main: padded(fixed(12, 1), wild) });
    expect(result).toMatchObject({ needs: `${ROUNDS}, main 8, main 12`, verdict: 'adopt' });
    expect(result.changes.falseAccepts.p).toBe(14 / 8192);
  });

  test('at an exchange rate, a better case outweighs a worse one', () => {
    const main = padded(fixed(20), broken(20));
    expect(runTrial({ exchangeRate: 3 }, { main })).toMatchObject({
      needs: 'main 1, main 2',
      verdict: 'adopt',
    });
    expect(runTrial({ exchangeRate: 1 }, { main }).needs).toBe('main 1');
  });

  test('fixed repeats are neither cut short nor extended', () => {
    expect(runTrial({ fixed: true }, { main: padded() }).needs).toBe('main 4');
    expect(runTrial({ fixed: true, margin: 0 }, { main: padded(fixed(10)) }).needs).toBe('main 4');
  });

  test('a probe never adopts', () => {
    const result = runTrial({ question: 'probe', fixed: true }, { main: padded(fixed(30)) });
    expect(result).toMatchObject({ needs: 'main 4', verdict: 'not-shown', reason: 'probe' });
  });
});

describe('an aged baseline', () => {
  const main = [...fixed(10, 2, aged), ...like(90, {}, {}, aged)];

  test('is asked again before the candidate gets credit', () => {
    const { needs, verdict, unchecked, trial } = runTrial({}, { main });
    expect([needs, verdict, unchecked]).toEqual([`${ROUNDS}, recheck 4`, 'adopt', undefined]);
    expect(trial.recheck).toHaveLength(100);
  });

  test("does not pass the provider's gain off as the candidate's", () => {
    expect(runTrial({}, { main, recheck: padded() }).reason).toBe('baseline-changed');
  });

  test("does not hide the candidate's harm behind the provider's gain", () => {
    const old = padded(like(10, { falseAccepts: 5, misses: 3 }, { misses: 3 }, aged));
    const recheck = padded(like(10, { falseAccepts: 5 }, { misses: 3 }));
    expect(runTrial({}, { main: old, recheck }).reason).toBe('baseline-changed');
  });
});

describe('with the policies left out', () => {
  const settings = { secondStage: 'shipped' };

  test('a gain must also do no harm as shipped', () => {
    const main = padded(fixed(10));
    expect(runTrial(settings, { main, shipped: padded() })).toMatchObject({
      needs: `${ROUNDS}, shipped 4`,
      verdict: 'adopt',
      shipped: { noHarm: true },
    });
    expect(runTrial(settings, { main, shipped: padded(broken(11)) })).toMatchObject({
      verdict: 'not-shown',
      reason: 'harm-as-shipped',
    });
    expect(runTrial(settings, { main, shipped: padded(flaky(4, 8)) }).needs).toMatch(/shipped 4, shipped 8$/);
  });

  test('nothing else is measured as shipped', () => {
    expect(runTrial(settings, { main: padded(fixed(10), broken(3)) }).needs).toBe(ROUNDS);
  });
});

describe('the no-harm gate', () => {
  test.each([
    ['no change', padded(), true, 'main 4'],
    ['steady harm far below the margin', padded(broken(1)), true, 'main 4'],
    ['steady harm at the margin', padded(broken(10)), false, 'main 4'],
    ['noise that more repeats settle', padded(flaky(4, 8)), true, 'main 4, main 8'],
    ['noise that never settles', flaky(100, 8), false, 'main 4, main 8, main 12, main 16'],
    ['harm hidden in such noise', [...flaky(95, 8), ...broken(5)], false, 'main 4, main 8, main 12, main 16'],
  ])('on %s', (_, main, noHarm, needs) => {
    expect(runTrial({ question: 'no-harm' }, { main })).toMatchObject({ noHarm, needs });
  });

  test('fails when fixed repeats cannot rule harm out', () => {
    expect(runTrial({ question: 'no-harm', fixed: true, repeats: 1 }, { main: padded() }).noHarm).toBe(false);
  });

  test('says adopt only when nothing is left to check', () => {
    expect(runTrial({ question: 'no-harm' }, { main: padded(fixed(10)) }).verdict).toBe('adopt');
    expect(runTrial({ question: 'no-harm' }, { main: padded(fixed(10, 2, aged)) })).toMatchObject({
      needs: 'main 4, recheck 4',
      noHarm: true,
      reason: 'gain',
    });
  });
});

describe('targets', () => {
  const targets = ['case 0', 'case 1'];

  test('a fix is shown by fresh pairs, and harm is checked on the whole set', () => {
    expect(runTrial({ targets }, { main: padded(fixed(1, [2, 0, 0, 2, 0], aged)) })).toMatchObject({
      needs: `target 15, ${ROUNDS}, recheck 4`,
      verdict: 'adopt',
      reason: 'fixed-on-targets',
      targets: [{ pairs: 15, baseline: { falseAccepts: 12 } }, { baseline: { falseAccepts: 0 } }],
    });
    expect(runTrial({ targets }, { main: padded(fixed(2), broken(1)) }).verdict).toBe('trade-off');
  });

  test('five better pairs show nothing, and little more is spent', () => {
    const result = runTrial({ targets }, { main: padded(fixed(1, [2, 0, 0])) });
    expect(result).toMatchObject({ needs: 'target 15, main 1', reason: 'not-fixed' });
  });
});

describe('better or worse?', () => {
  const settings = { question: 'either', candidates: 10 };

  test('harm is followed to the planned repeats, even in one case', () => {
    expect(runTrial(settings, { main: padded() }).needs).toBe('main 1');
    const result = runTrial(settings, { main: padded(broken(1)) });
    expect(result).toMatchObject({ needs: ROUNDS, changes: { misses: { worse: true } } });
  });

  test('claims are corrected for the number of comparisons', () => {
    // D = 8 with V = 8/3, on 24 degrees of freedom: t = 4.9. With half the cases, t = 3.5 on 12.
    const worse = (count, candidates) =>
      runTrial({ ...settings, candidates }, { main: padded(like(count, {}, { misses: [2, 0] })) }).changes
        .misses.worse;
    expect([worse(4, 1), worse(4, 10), worse(8, 10)]).toEqual([true, false, true]);
  });

  test('a claim must hold against a fresh baseline', () => {
    const result = runTrial(settings, { main: padded(fixed(12, 2, aged)), recheck: padded() });
    expect(result).toMatchObject({
      needs: `${ROUNDS}, recheck 4`,
      changes: { falseAccepts: { better: false } },
    });
  });
});

test('every trial ends, with no check left open', () => {
  const errors = fc.array(fc.nat(6), { minLength: 1, maxLength: 5 });
  const side = fc.record({ falseAccepts: errors, misses: errors }, { requiredKeys: [] });
  const cases = fc
    .array(fc.tuple(fc.nat(12), side, side, fc.record({ aged: fc.boolean() })), { maxLength: 3 })
    .map((groups) => padded(...groups.map((group) => like(...group))));
  const settings = fc.record({
    question: fc.constantFrom('gain', 'gain', 'no-harm', 'either'),
    fixed: fc.boolean(),
    secondStage: fc.constantFrom(undefined, 'shipped'),
    targets: fc.constantFrom(undefined, undefined, ['case 0']),
  });
  const property = fc.property(settings, cases, cases, (some, main, shipped) => {
    expect(runTrial(some, { main, shipped }).unchecked).toBeUndefined();
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
