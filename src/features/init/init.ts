import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Case } from '../../cases/case.ts';
import { InputError, messageOf } from '../../errors.ts';
import { builtPath } from '../../files/built-path.ts';
import { shownPath } from '../../files/read-text.ts';
import { type ProjectOptions, SETTINGS_FILE } from '../../project/project.ts';
import { starterFor, starterPrompts } from '../../project/starter.ts';
import { readGolden } from '../../set/file.ts';
import { isAnswer } from '../../tasks/answer/case.ts';
import { examples } from '../../text/phrases.ts';

const EXAMPLES = ['grocery', 'support', 'tickets'] as const;

export type ExampleName = (typeof EXAMPLES)[number];

export interface InitOptions extends ProjectOptions {
  /** The folder to start the project in, made if it is missing. Default: the current folder. */
  dir?: string;
  /** A complete project that runs offline. Default: settings and two prompts for a set of your own. */
  example?: ExampleName;
}

/** File names are relative to `dir`. */
export interface InitResult {
  dir: string;
  example?: ExampleName;
  created: string[];
  /** Git's files, where they were there and lacked a line. */
  extended: string[];
  /** Files that were there already and are unchanged. */
  kept: string[];
  /** Whether the folder has a golden.json. */
  hasSet: boolean;
  /** Whether that set has answer cases, which get prompts of another kind. */
  answers: boolean;
}

/** Named one by one, so that a ledger, a store or a key left in an example is never copied. */
const COPIED = [SETTINGS_FILE, 'golden.json', 'policies.json', 'replies.csv'];

const GIT_LINES = { '.gitignore': ['.mihenk/', '.env'], '.gitattributes': ['ledger.jsonl merge=union'] };

/**
 * Starts a project. It never overwrites a file.
 *
 * @example
 * await init({ dir: 'shop', example: 'grocery' });
 */
export async function init({ dir: folder = '.', example }: InitOptions = {}): Promise<InitResult> {
  if (example !== undefined && !EXAMPLES.includes(example)) {
    throw new InputError(`There is no example "${example}". There are ${examples(EXAMPLES)}.`);
  }
  const dir = resolve(folder);
  const setPath = join(dir, 'golden.json');
  const hasSet = existsSync(setPath);
  const cases = !example && hasSet ? readableCases(setPath) : [];
  const answers = cases.length > 0 && cases.every(isAnswer);
  const files = example
    ? packagedFiles(example)
    : new Map([...starterPrompts(starterFor(cases)), ...packagedFiles('starter')]);
  const done: Pick<InitResult, 'created' | 'extended' | 'kept'> = { created: [], extended: [], kept: [] };
  try {
    if (example) refuseToMix(dir, files, example);
    // Settings that are there already name prompts of their own.
    const wanted = !example && existsSync(join(dir, SETTINGS_FILE)) ? [] : [...files];
    if (wanted.length === 0) done.kept.push(SETTINGS_FILE);
    for (const [name, content] of wanted) done[create(join(dir, name), content)].push(name);
    for (const [name, lines] of Object.entries(GIT_LINES)) done[addLines(join(dir, name), lines)].push(name);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`a project cannot be started here: ${messageOf(error)}`, { file: shownPath(dir) });
  }
  return { dir, ...(example && { example }), ...done, hasSet: hasSet || example !== undefined, answers };
}

/** A set that cannot be read is left for the command that needs it to explain. */
function readableCases(setPath: string): Case[] {
  try {
    return readGolden(setPath).cases;
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** The settings come last, so that a run that was cut short is finished by the next. */
function packagedFiles(example: string): Map<string, Buffer> {
  const source = builtPath('..', 'examples', example);
  const prompts =
    example === 'starter' ? [] : readdirSync(join(source, 'prompts')).filter((name) => name.endsWith('.md'));
  const names = [...prompts.map((name) => `prompts/${name}`), ...COPIED.toReversed()];
  return new Map(
    names
      .filter((name) => existsSync(join(source, name)))
      .map((name) => [name, readFileSync(join(source, name))]),
  );
}

/** Half of an example beside another project's set or prompts would measure neither. */
function refuseToMix(dir: string, files: Map<string, Buffer>, example: string): void {
  const others = [...files].flatMap(([name, content]) =>
    existsSync(join(dir, name)) && !content.equals(readFileSync(join(dir, name))) ? [name] : [],
  );
  if (others.length === 0) return;
  throw new InputError(
    `the example would replace ${examples(others)}, so nothing was written. ` +
      `Give it a new folder: mihenk init NEW-FOLDER --example ${example}`,
    { file: shownPath(dir) },
  );
}

function create(path: string, content: Buffer | string): 'created' | 'kept' {
  if (existsSync(path)) return 'kept';
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { flag: 'wx' });
  return 'created';
}

function addLines(path: string, lines: string[]): 'created' | 'extended' | 'kept' {
  if (!existsSync(path)) return create(path, `${lines.join('\n')}\n`);
  const text = readFileSync(path, 'utf8');
  const present = text.split('\n').map((line) => line.trimEnd());
  const missing = lines.filter((line) => !present.includes(line));
  if (missing.length === 0) return 'kept';
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  appendFileSync(path, `${text === '' || text.endsWith('\n') ? '' : end}${missing.join(end)}${end}`);
  return 'extended';
}
