import { nextNeed } from '../src/verdict/assess.ts';
import { judge } from '../src/verdict/judge.ts';

/** With 100 cases of 20 + 20 assertions, the margin is 20 errors of each kind. */
export const plan = (settings = {}) => ({
  question: 'gain',
  repeats: 4,
  fixed: false,
  margin: 0.01,
  deterministic: false,
  candidates: 1,
  ...settings,
});

/**
 * `count` cases that behave alike. A side gives each kind's errors as one number for every repeat,
 * or as a list that the repeats cycle through.
 */
export const like = (count, baseline = {}, candidate = {}, extras = {}) =>
  Array(count).fill({ baseline, candidate, extras });

/** These cases, then flawless ones up to 100. */
export const padded = (...groups) => [...groups.flat(), ...like(100 - groups.flat().length)];

export const fixed = (count, by = 2, extras = {}) => like(count, { falseAccepts: by }, {}, extras);
export const broken = (count, by = 2) => like(count, {}, { misses: by });

export function paired(cases, repeats) {
  const replies = (side) =>
    Array.from({ length: repeats }, (_, repeat) => {
      const at = (errors = 0) => [errors].flat()[repeat % [errors].flat().length];
      return { falseAccepts: at(side.falseAccepts), misses: at(side.misses) };
    });
  return cases.map(({ baseline, candidate, extras }, at) => ({
    id: `case ${at}`,
    maxima: extras.assertions ?? { falseAccepts: 20, misses: 20 },
    identical: false,
    aged: false,
    // Some reply varies in a way that changes no count, so the repeats are no copies.
    varies: { baseline: true, candidate: true },
    baseline: replies(baseline),
    candidate: replies(candidate),
    ...extras,
  }));
}

/** Measures whatever the rule asks for. A stage that isn't given behaves as `main` does. */
export function runTrial(settings, stages) {
  const trial = {};
  const needs = [];
  for (let need = nextNeed(plan(settings), trial); need; need = nextNeed(plan(settings), trial)) {
    const { stage, repeats, cases, size } = need;
    if (needs.push(`${stage} ${repeats}${size ? ` of ${size}` : ''}`) > 100)
      throw new Error('The rule never stops.');
    trial[stage] = paired(stages[stage] ?? stages.main, repeats)
      .filter(({ id }) => cases?.includes(id) ?? true)
      .slice(0, size)
      .map((pair) => (stage === 'main' ? pair : { ...pair, aged: false }));
  }
  return { ...judge(plan(settings), trial), needs: needs.join(', '), trial };
}

/** The same cases, with these keys on each pair. */
export const tagged = (cases, more) =>
  cases.map((each) => ({ ...each, extras: { ...each.extras, ...more } }));

/** No reply differs from the first, as behind a cache. */
export const steady = (cases) => tagged(cases, { varies: { baseline: false, candidate: false } });
