import { InputError } from '../../errors.ts';
import { LIMITS, megabytes } from '../../limits.ts';
import type { CaseInput } from '../../models/model.ts';
import type { ShownItem, TemplateInput } from '../../tasks/common/items.ts';
import { compileLiquid, type TextFile } from '../../text/liquid.ts';

export type Template = (input: CaseInput & Partial<TemplateInput>, more?: object) => string;

/**
 * `columns` are the set's extra columns: a case that lacks one sees nil, and any other unknown
 * variable is an error. Production has no set, gives none, and sees nil for all that is missing.
 */
export function compileTemplate({ file, text }: TextFile, columns?: string[]): Template {
  const optional = [...new Set([...(columns ?? []), 'price'])];
  const blanks = Object.fromEntries(optional.map((column) => [column, null]));
  const filled = (item: ShownItem) =>
    optional.every((column) => Object.hasOwn(item, column)) ? item : { ...blanks, ...item };
  const known = `A template sees input (or query), policy, classes and candidates, with the columns ${['n', 'id', 'name', ...optional].join(', ')}.`;
  const render = compileLiquid({ file, text }, columns && known);

  return ({ query, candidates = [], policy = null, fields, ...own }, more) => {
    const scope = {
      input: query,
      ...more,
      ...blanks,
      ...fields,
      ...own,
      fields: { ...blanks, ...fields },
      query,
      policy,
      candidates: candidates.map(filled),
    };
    const rendered = render(scope, ` (in the case "${query}")`);
    if (rendered.length > LIMITS.promptBytes) {
      throw new InputError(`the prompt for "${query}" is over ${megabytes(LIMITS.promptBytes)}.`, { file });
    }
    return rendered;
  };
}
