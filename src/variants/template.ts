import { Liquid, LiquidError } from 'liquidjs';
import { InputError } from '../errors.ts';
import { LIMITS, megabytes } from '../limits.ts';
import type { CaseInput } from '../models/model.ts';
import type { SelectInput, ShownItem } from '../tasks/select/request.ts';

/** A user's file, with the name that errors show. */
export interface TextFile {
  file: string;
  text: string;
}

export type Template = (input: CaseInput & Partial<SelectInput>) => string;

/**
 * `columns` are the set's extra columns: a case that lacks one sees nil, and any other unknown
 * variable is an error. Production has no set, gives none, and sees nil for all that is missing.
 */
export function compileTemplate({ file, text }: TextFile, columns?: string[]): Template {
  const liquid = new Liquid({
    templates: {},
    strictVariables: columns !== undefined,
    strictFilters: true,
    ownPropertyOnly: true,
    renderLimit: LIMITS.templateMs,
    memoryLimit: 4 * LIMITS.promptBytes,
  });
  const optional = [...new Set([...(columns ?? []), 'price'])];
  const blanks = Object.fromEntries(optional.map((column) => [column, null]));
  const filled = (item: ShownItem) =>
    optional.every((column) => Object.hasOwn(item, column)) ? item : { ...blanks, ...item };
  const placed = <T>(work: () => T, within = ''): T => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LiquidError)) throw error;
      const cause = error.message.replace(/, line:\d+, col:\d+$/, '');
      const known = ['n', 'id', 'name', ...Object.keys(blanks)].join(', ');
      const hint = cause.startsWith('undefined variable')
        ? ` A template sees query, policy and candidates, with the columns ${known}.`
        : '';
      throw new InputError(`${cause}${within}.${hint}`, { file, line: error.token.getPosition()[0] });
    }
  };
  const parsed = placed(() => liquid.parse(text));

  return ({ query, candidates = [], policy = null, fields, ...own }) => {
    const scope = {
      ...blanks,
      ...fields,
      ...own,
      fields: { ...blanks, ...fields },
      query,
      policy,
      candidates: candidates.map(filled),
    };
    const rendered: string = placed(() => liquid.renderSync(parsed, scope), ` (in the case "${query}")`);
    if (rendered.length > LIMITS.promptBytes) {
      throw new InputError(`the prompt for "${query}" is over ${megabytes(LIMITS.promptBytes)}.`, { file });
    }
    return rendered;
  };
}
