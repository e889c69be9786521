import { createContext, Script } from 'node:vm';
import { InputError, messageOf } from '../errors.ts';
import { LIMITS } from '../limits.ts';

/** Spelled out, since `\p` would make a pattern's loose escapes errors. It covers the scripts that use spaces. */
const LETTERS = String.raw`\w\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u0300-\u1fff`;
const IS = `[${LETTERS}]`;
const WIDENED: Record<string, string> = {
  '\\b': `(?:(?<=${IS})(?!${IS})|(?<!${IS})(?=${IS}))`,
  '\\B': `(?:(?<=${IS})(?=${IS})|(?<!${IS})(?!${IS}))`,
  '\\w': IS,
  '\\W': `[^${LETTERS}]`,
  I: '[Iı]',
};

/** A user's regular expression. It ignores letter case, and its words may have any letter. */
export function compilePattern(source: string): RegExp {
  try {
    const { flags } = new RegExp(source, /\\[pP]\{/.test(source) ? 'iu' : 'i');
    const widened = source.replace(/\\[pP]\{.*?\}|(\\k|\(\?)<\w+>|\\.|\[(?:\\.|[^\]\\])*\]|I/gs, (piece) =>
      piece.startsWith('[')
        ? piece.replace(/\\./gs, (escaped) => (escaped === '\\w' ? LETTERS : escaped))
        : (WIDENED[piece] ?? piece),
    );
    return new RegExp(widened, flags);
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}

let timer: { script: Script; context: { work?: () => unknown } } | undefined;

/** The steps that a pattern may take without a time limit: a few milliseconds. */
const FEW_STEPS = 1e7;
const compiled = new Map<string, { pattern: RegExp; mostSteps(length: number): number }>();

/** Tests many texts at once, and gives up on a pattern that backtracks without end. */
export function matchEach(source: string, texts: readonly string[]): boolean[] {
  const known = compiled.get(source) ?? { pattern: compilePattern(source), mostSteps: stepBound(source) };
  compiled.set(source, known);
  const work = () => texts.map((text) => known.pattern.test(text));
  // A time limit starts a thread, which takes a hundred times as long as an ordinary match.
  if (texts.reduce((steps, { length }) => steps + known.mostSteps(length + 1), 0) < FEW_STEPS) return work();
  timer ??= { script: new Script('work()'), context: createContext({}) };
  timer.context.work = work;
  try {
    return timer.script.runInContext(timer.context, { timeout: LIMITS.patternMs });
  } catch {
    throw new InputError(
      `The pattern /${source}/ ran past the limit of ${LIMITS.patternMs / 1000} s. ` +
        'Remove nested repetition such as (a+)+.',
    );
  }
}

/** From each start, a pattern tries at most every combination of its choices. A repeated group has no such bound. */
function stepBound(source: string): (length: number) => number {
  const bare = source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, 'a').replaceAll('(?', '(');
  if (/\)[*+{]/.test(bare)) return () => Infinity;
  const [repeats, forks] = [/[*+{]/g, /[?|]/g].map((marks) => bare.match(marks)?.length ?? 0) as [
    number,
    number,
  ];
  return (length) => length ** (repeats + 1) * 2 ** forks;
}
