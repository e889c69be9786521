import { extname, resolve } from 'node:path';
import { InputError } from '../errors.ts';
import type { Project } from '../project/project.ts';
import type { Variant } from '../sources/variant/variant.ts';

export function endingOf(file: string): string {
  const ending = extname(file).toLowerCase();
  if (['.html', '.md', '.xml'].includes(ending)) return ending;
  throw new InputError('a report is an .html, .md or JUnit .xml file.', { file });
}

/**
 * A report is taken away, as an exported store is, so its path starts from the current folder and not the project's.
 * It must not replace a prompt of the project or of `others`.
 */
export function reportPathOf(
  file: string,

  project: Project,
  others: Variant[] = [],
): string {
  endingOf(file);
  const path = resolve(file);
  const own = Object.values(project.settings.variants).map((settings) => ({ dir: project.dir, settings }));
  const isPrompt = [...own, ...others.map(({ files }) => files)].some(({ dir, settings }) =>
    [settings.prompt, settings.system].some((template) => template && resolve(dir, template) === path),
  );
  if (isPrompt) throw new InputError('this is a prompt. Write the report elsewhere.', { file });
  return path;
}
