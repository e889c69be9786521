import type { Case } from '../golden/schema.ts';
import type { VariantFiles } from './files.ts';

/** What a variant's templates never show its model. Built-in models are given the case itself. */
export function omissions(
  { name, settings, prompt, system, policies }: VariantFiles,
  cases: Case[],
): string[] {
  if (!prompt || settings.model?.startsWith('builtin:')) return [];
  const tags = `${system?.text ?? ''}\n${prompt.text}`.match(/\{[{%][^}]*/g)?.join(' ') ?? '';
  const uses = (variable: string) => new RegExp(`\\b${variable}\\b`).test(tags);
  const selects = cases.some(({ kind }) => kind === 'select');
  const problems = [
    selects && !uses('query') && 'never shows the query: add {{ query }}',
    selects && !uses('candidates') && 'never lists the candidates: add {% for c in candidates %}',
    !selects && uses('candidates') && 'lists candidates, which answer cases do not have',
    !selects && tags === '' && 'never shows the input: add {{ query }}',
    policies && !uses('policy') && 'never shows its policies: add {{ policy }}',
  ];
  return problems.flatMap((problem) => (problem ? `${prompt.file}: "${name}" ${problem}.` : []));
}
