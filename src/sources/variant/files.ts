import { hash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../../errors.ts';
import { readBytes, readText, shownPath } from '../../files/read-text.ts';
import { LIMITS } from '../../limits.ts';
import type { JsonObject } from '../../models/model.ts';
import type { TextFile } from '../../text/liquid.ts';
import { listOf, schemaFile, type VariantSettings } from './settings.ts';

/** A variant as the user wrote it: its settings and the files that they name. */
export interface VariantFiles {
  name: string;
  /** The folder that its paths start from. */
  dir: string;
  settings: VariantSettings;
  /** The folder is a checkout of a git revision. */
  fromRevision?: boolean;
  /** Why only its stored replies can be used. */
  unreachable?: string;
  prompt?: TextFile;
  system?: TextFile;
  schema?: TextFile;
  parser?: TextFile;
  policies?: TextFile;
  /** Those that are sent as turns. */
  examples?: TextFile;
  dependsOn: (TextFile & { digest: string })[];
}

export function readVariantFiles(name: string, settings: VariantSettings, dir: string): VariantFiles {
  const read = (path: string | undefined): TextFile | undefined => {
    if (path === undefined) return undefined;
    const text = readText(resolve(dir, path), { maxBytes: LIMITS.promptBytes });
    // Git may check the same file out with either line ending; the request must not depend on which.
    return { file: shownPath(resolve(dir, path)), text: text.replaceAll('\r\n', '\n') };
  };
  if (settings.model !== 'builtin:ngram' && /\.xls[xm]$/i.test(settings.examples ?? ''))
    throw new InputError(
      'examples are part of the prompt, and so must be text. Save them as .csv or .jsonl.',
      { file: settings.examples as string },
    );
  if (settings.policies && !existsSync(resolve(dir, settings.policies))) {
    const file = shownPath(resolve(dir, settings.policies));
    throw new InputError('no such file. Write it with `mihenk policies`.', { file });
  }

  return {
    name,
    dir,
    settings,
    // A model that is given only a system prompt is sent the input as it is.
    prompt:
      read(settings.prompt) ??
      (settings.model ? { file: `the variant "${name}"`, text: '{{ query }}' } : undefined),
    system: read(settings.system),
    schema: read(schemaFile(settings)),
    parser: read(settings.parser),
    policies: read(settings.policies),
    examples: settings.model === 'builtin:ngram' ? undefined : read(settings.examples),
    dependsOn: listOf(settings.dependsOn)
      .flatMap((path) => filesUnder(resolve(dir, path)))
      .map((path) => {
        const bytes = readBytes(path);
        return { file: shownPath(path), text: bytes.toString(), digest: hash('sha256', bytes) };
      }),
  };
}

function filesUnder(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules' && name !== '__pycache__')
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

/** The reply schema that the user gave, inline or as a file. */
export function ownSchema({ schema, settings }: VariantFiles): JsonObject | undefined {
  if (!schema) return typeof settings.schema === 'object' ? settings.schema : undefined;
  try {
    return JSON.parse(schema.text);
  } catch (error) {
    throw new InputError(`this is not valid JSON: ${messageOf(error)}`, { file: schema.file });
  }
}
