import { isObject } from '../../text/dotted-path.ts';

const SCORE_WORDS: Record<string, number> = {
  c: 1,
  p: 0.5,
  i: 0,
  n: 0,
  true: 1,
  false: 0,
  yes: 1,
  no: 0,
  pass: 1,
  fail: 0,
  passed: 1,
  failed: 0,
  correct: 1,
  incorrect: 0,
};

/** A number, or one of the usual words for right and wrong. */
export function scoreIn(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (isObject(value) || value === null || value === undefined) return undefined;
  const text = String(value).trim().toLowerCase();
  return Object.hasOwn(SCORE_WORDS, text)
    ? SCORE_WORDS[text]
    : text === ''
      ? undefined
      : scoreIn(Number(text));
}
