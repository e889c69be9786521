import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Case, GoldenSet } from '../../cases/case.ts';
import { type GivenCase, isPlainData } from '../../cases/inline.ts';
import type { Source } from '../../core/source.ts';
import { InputError } from '../../errors.ts';
import { PROVIDERS, splitModel } from '../../models/settings.ts';
import { guardedVariant, loadVariant } from '../../project/load-variant.ts';
import { describeIssue, settingsProblem } from '../../project/parse-settings.ts';
import type { Project } from '../../project/project.ts';
import { SOURCE_KINDS } from '../../sources/index.ts';
import type { SourceKind } from '../../sources/kind.ts';
import { roleAt } from '../../sources/results/sides.ts';
import { readVariantFiles, type VariantFiles } from '../../sources/variant/files.ts';
import { showsInput } from '../../sources/variant/live.ts';
import { type VariantSettings, variantSettings } from '../../sources/variant/settings.ts';
import type { AnyCompareOptions } from './options.ts';

interface SidesContext {
  project: Project;
  set: GoldenSet;
  cases: Case[];
  options: AnyCompareOptions;
}

/** The baseline, then each candidate once. */
export async function loadSides(context: SidesContext): Promise<Source[]> {
  const { options } = context;
  const others = [...new Set(options.candidates)].filter((given) => given !== options.baseline);
  const sides = [options.baseline, ...(others.length > 0 ? others : [options.baseline])];
  refuseUnused(sides.map((given) => settingsOf(given, context)).filter(isPromptOrModel), options);
  const sources: Source[] = [];
  for (const [at, given] of sides.entries()) {
    const role = roleAt(at, sides.length);
    if (given === undefined || given === null)
      throw new InputError(`There is no ${role}. Give a function, a variant's settings, or its name.`);
    // Two sides are told apart by their names, unless they are the same.
    const isTaken = typeof given !== 'string' && sides.includes(role);
    sources.push(
      await loadSide(
        given,
        typeof given === 'string' ? given : isTaken ? `the given ${role}` : role,
        context,
      ),
    );
  }
  return sources;
}

/** Whether a side names a variant of the project, now or at a git revision. A text that is nothing else is taken for one. */
export function isVariantName(project: Project, given: unknown, options: AnyCompareOptions): given is string {
  if (typeof given !== 'string') return false;
  if (Object.hasOwn(project.settings.variants, given.split('@')[0] as string)) return true;
  return !kindOf(given) && !settingsNamedBy(given, options);
}

function kindOf(given: unknown): SourceKind<unknown> | undefined {
  const kinds: SourceKind<unknown>[] = SOURCE_KINDS;
  return kinds.find((kind) => kind.matches(given));
}

async function loadSide(given: unknown, name: string, context: SidesContext): Promise<Source> {
  const { project, set, cases, options } = context;
  const dir = resolve(options.dir ?? '.');
  const kind = kindOf(given);
  if (kind && !isVariantName(project, given, options)) return kind.load(given, { name, dir, cases });

  requireTexts(name, cases);
  if (isVariantName(project, given, options)) {
    if (Object.keys(project.settings.variants).length === 0 && options.cases !== undefined)
      throw unknownSide(name, options);
    return loadVariant(project, set, name, options);
  }
  const files = readVariantFiles(name, checked(name, withShared(settingsOf(given, context), options)), dir);
  return guardedVariant(project, set, withPromptInPlace(files, cases, options), options);
}

/** The settings that a side gives. A variant's name and the other kinds of source give none. */
function settingsOf(given: unknown, { project, options }: SidesContext): VariantSettings {
  if (isVariantName(project, given, options) || kindOf(given)) return {};
  return Object(typeof given === 'string' ? settingsNamedBy(given, options) : given);
}

function isPromptOrModel({ model, prompt, system }: VariantSettings): boolean {
  return (model ?? prompt ?? system) !== undefined;
}

/** What a text stands for, if it names a file or a model. */
function settingsNamedBy(
  text: string,
  { dir = '.', baseUrl }: AnyCompareOptions,
): VariantSettings | undefined {
  const [path = text] = text.split('#');
  if (statSync(resolve(dir, path), { throwIfNoEntry: false })?.isFile()) {
    if (/\.[cm]?[jt]s$/i.test(path)) return { module: text };
    return /\.([ct]sv|jsonl|xlsx)$/i.test(path) ? { decisions: text } : { prompt: text };
  }
  const isMissingPrompt = /\.(md|txt|liquid|prompt)$/i.test(text);
  if (isMissingPrompt) return { prompt: text };
  return hasProvider(text) || baseUrl !== undefined ? { model: text } : undefined;
}

function hasProvider(model: string): boolean {
  return model.includes(':') && PROVIDERS.includes(splitModel(model).provider);
}

/** A side that is a prompt or a model takes what it lacks from the options that both sides share. */
function withShared(own: VariantSettings, { model, prompt, baseUrl }: AnyCompareOptions): VariantSettings {
  if (!isPromptOrModel(own)) return own;
  const settings = { model, prompt: own.system === undefined ? prompt : undefined, baseUrl, ...own };
  // Any server with an address of its own is taken to speak OpenAI's protocol.
  const isBare =
    settings.baseUrl !== undefined && typeof settings.model === 'string' && !hasProvider(settings.model);
  return isBare ? { ...settings, model: `compatible:${settings.model}` } : settings;
}

function checked(name: string, written: VariantSettings): VariantSettings {
  if ((written.prompt ?? written.system) !== undefined && written.model === undefined)
    throw new InputError(
      `"${name}" is a prompt, so it needs a model. Name one with --model, such as openai:gpt-5-mini.`,
    );
  const parsed = variantSettings.safeParse(written);
  if (!parsed.success) {
    const [path, message] = describeIssue(parsed.error.issues[0] as (typeof parsed.error.issues)[number]);
    throw new InputError(`"${name}": ${path.join('.')}: ${message}`);
  }
  const problem = settingsProblem(parsed.data);
  if (problem) throw new InputError(`"${name}"${problem.key ? `: ${problem.key}` : ''} ${problem.message}`);
  return parsed.data;
}

/** A prompt that does not show the input is the system message, and the input follows it. */
function withPromptInPlace(
  files: VariantFiles,
  cases: Case[],
  { onWarning }: AnyCompareOptions,
): VariantFiles {
  const { prompt, ...settings } = files.settings;
  if (prompt === undefined || files.system || showsInput(files, cases)) return files;
  const [placeholder] = /(?<!\{)\{(input|query|question|text)\}(?!\})/.exec(files.prompt?.text ?? '') ?? [];
  if (placeholder)
    onWarning?.(
      `${prompt} is sent as the system message, with ${placeholder} as it stands. To put the input there, write {{ input }}.`,
    );
  if (files.prompt?.text.trim() === '')
    throw new InputError('the prompt is empty.', { file: files.prompt.file });
  return readVariantFiles(files.name, { ...settings, system: prompt }, files.dir);
}

function requireTexts(name: string, cases: GivenCase[]): void {
  const opaque = cases.find(({ given }) => given && !isPlainData(given.input));
  if (opaque)
    throw new InputError(
      `The input of case ${opaque.serial + 1} is neither a text nor JSON, so only a function can take it, and "${name}" is none.`,
    );
}

/** A shared option that no side takes would be ignored unseen. `open` are the sides that are prompts or models. */
function refuseUnused(open: VariantSettings[], { model, prompt, baseUrl }: AnyCompareOptions): void {
  if (model !== undefined && open.every((own) => own.model !== undefined))
    throw new InputError('--model is for sides that are prompts, such as old.md, and none of these is one.');
  if (prompt !== undefined && open.every((own) => (own.prompt ?? own.system) !== undefined))
    throw new InputError(
      '--prompt is for sides that are models, such as openai:gpt-5-mini, and none of these is one.',
    );
  if (baseUrl !== undefined && open.length === 0)
    throw new InputError('--base-url is for sides that are prompts or models. A variant has its own.');
}

function unknownSide(name: string, { dir = '.' }: AnyCompareOptions): InputError {
  return new InputError(
    `"${name}" is neither a file in ${resolve(dir)} nor a model, such as openai:gpt-5-mini.`,
  );
}
