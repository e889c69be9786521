import { createContext, Script } from 'node:vm';
import { InputError, messageOf } from '../errors.ts';
import { LIMITS } from '../limits.ts';

/** A user's regular expression. It ignores letter case. */
export function compilePattern(source: string): RegExp {
  try {
    return new RegExp(source, /\\[pP]\{/.test(source) ? 'iu' : 'i');
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}

let timer: { script: Script; context: { work?: () => unknown } } | undefined;

/** Tests many texts at once, and gives up on a pattern that backtracks without end. */
export function matchEach(source: string, texts: readonly string[]): boolean[] {
  const pattern = compilePattern(source);
  timer ??= { script: new Script('work()'), context: createContext({}) };
  timer.context.work = () => texts.map((text) => pattern.test(text));
  try {
    return timer.script.runInContext(timer.context, { timeout: LIMITS.patternMs });
  } catch {
    throw new InputError(
      `The pattern /${source}/ ran past the limit of ${LIMITS.patternMs / 1000} s. ` +
        'Remove nested repetition such as (a+)+.',
    );
  }
}
