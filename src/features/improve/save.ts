import { existsSync, readFileSync } from 'node:fs';
import { extname, join, posix, resolve } from 'node:path';
import { isMap, isNode, parseDocument, stringify } from 'yaml';
import { InputError } from '../../errors.ts';
import { withLock } from '../../files/lock.ts';
import { shownPath } from '../../files/read-text.ts';
import { writeWhole } from '../../files/write.ts';
import { parseSettings } from '../../project/parse-settings.ts';
import type { Project } from '../../project/project.ts';
import { SETTINGS_FILE } from '../../project/project.ts';
import type { VariantFiles } from '../../sources/variant/files.ts';
import { templateOf } from './edits.ts';

/** Where an improved variant's files would go, from the project's folder. */
function pathsOf(original: VariantFiles, name: string): { prompt: string; examples: string } {
  const path = (original.settings[templateOf(original)] as string).replaceAll('\\', '/');
  const stem = posix.join(posix.dirname(path), name.replace(/[^\p{L}\p{N}._-]+/gu, '-'));
  return { prompt: `${stem}${extname(path) || '.md'}`, examples: `${stem}-examples.jsonl` };
}

/** A name that no variant or file has. */
export function freeName({ dir, settings }: Project, original: VariantFiles): string {
  for (let copy = 1; ; copy++) {
    const name = `${original.name.replace(/-improved(-\d+)?$/, '')}-improved${copy > 1 ? `-${copy}` : ''}`;
    if (
      !Object.hasOwn(settings.variants, name) &&
      !Object.values(pathsOf(original, name)).some((path) => existsSync(resolve(dir, path)))
    )
      return name;
  }
}

/** Writes the new files, then adds their variant to the settings, whose every other byte stays. */
export async function saveVariant(
  { dir }: Project,
  original: VariantFiles,
  improved: VariantFiles,
): Promise<{ prompt: string; examples?: string }> {
  const which = templateOf(original);
  const { prompt, examples: path } = pathsOf(original, improved.name);
  const examples = improved.examples?.text === original.examples?.text ? undefined : path;
  await writeWhole(resolve(dir, prompt), improved[which]?.text ?? '');
  if (examples) await writeWhole(resolve(dir, examples), improved.examples?.text ?? '');
  const file = join(dir, SETTINGS_FILE);
  await withLock(file, async () => {
    const text = withVariant(readFileSync(file, 'utf8'), improved.name, {
      extends: original.name,
      [which]: prompt,
      ...(examples && { examples }),
    });
    parseSettings(text, shownPath(file));
    await writeWhole(file, text);
  });
  return { prompt, examples };
}

export function withVariant(text: string, name: string, settings: Record<string, string>): string {
  const variants = parseDocument(text).get('variants', true);
  const last = isMap(variants) ? variants.items.at(-1) : undefined;
  if (!isMap(variants) || !isNode(last?.key) || !isNode(last.value))
    throw new InputError(
      `its variants are written in a way that cannot be added to. Add this one: ${name}: ${JSON.stringify(settings)}`,
      { file: SETTINGS_FILE },
    );
  const [[start = 0], [, end = 0]] = [last.key.range ?? [], last.value.range ?? []];
  if (variants.flow)
    return `${text.slice(0, end)}, ${JSON.stringify(name)}: ${JSON.stringify(settings)}${text.slice(end)}`;
  const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const at = end - 1 + (text.slice(end - 1).search(/\n|$/) + 1);
  const lines = stringify({ [name]: settings }, { lineWidth: 0 })
    .trimEnd()
    .split('\n')
    .map((line) => `${indent}${line}${lineEnd}`);
  return `${text.slice(0, at)}${at > text.length ? lineEnd : ''}${lineEnd}${lines.join('')}${text.slice(at)}`;
}
