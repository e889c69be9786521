import { Liquid, LiquidError } from 'liquidjs';
import { InputError } from '../errors.ts';
import { LIMITS } from '../limits.ts';

/** A user's file, with the name that errors show. */
export interface TextFile {
  file: string;
  text: string;
}

/** With `known`, which says what the template sees, any other variable is an error. `within` is added to errors. */
export function compileLiquid(
  { file, text }: TextFile,
  known?: string,
): (scope: object, within: string) => string {
  const liquid = new Liquid({
    templates: {},
    strictVariables: known !== undefined,
    strictFilters: true,
    ownPropertyOnly: true,
    renderLimit: LIMITS.templateMs,
    memoryLimit: 4 * LIMITS.promptBytes,
    // Lists and objects would otherwise run together, or come out as "[object Object]".
    outputEscape: (value) =>
      Array.isArray(value) || value?.constructor === Object ? JSON.stringify(value) : value,
  });
  const placed = <T>(work: () => T, within = ''): T => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LiquidError)) throw error;
      const cause = error.message.replace(/, line:\d+, col:\d+$/, '');
      const hint = cause.startsWith('undefined variable') ? ` ${known}` : '';
      throw new InputError(`${cause}${within}.${hint}`, { file, line: error.token.getPosition()[0] });
    }
  };
  const parsed = placed(() => liquid.parse(text));
  return (scope, within) => placed(() => liquid.renderSync(parsed, scope), within);
}
