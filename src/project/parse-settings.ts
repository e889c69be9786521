import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { InputError, messageOf } from '../errors.ts';
import { SOURCES, type VariantSettings } from '../sources/variant/settings.ts';
import { type ProjectSettings, projectSettings } from './settings.ts';

type Path = readonly PropertyKey[];
type Mapping = Record<string, unknown>;
type Fail = (path: Path, message: string) => never;

const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reads the text of mihenk.yaml. Every error names its line. */
export function parseSettings(text: string, file: string): ProjectSettings {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const [syntax] = document.errors;
  if (syntax) throw new InputError(syntax.message, { file, line: lineCounter.linePos(syntax.pos[0]).line });

  const lineOf = (path: Path): number | undefined => {
    if (path.length === 0) return undefined;
    const parent = document.getIn(path.slice(0, -1), true);
    const pair = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1));
    const offset = pair && isNode(pair.key) ? pair.key.range?.[0] : undefined;
    return offset === undefined ? lineOf(path.slice(0, -1)) : lineCounter.linePos(offset).line;
  };
  const fail: Fail = (path, message) => {
    throw new InputError(path.length ? `${path.join('.')}: ${message}` : message, {
      file,
      line: lineOf(path),
    });
  };

  let written: unknown;
  try {
    written = document.toJS() ?? {};
  } catch (error) {
    fail([], messageOf(error));
  }
  if (!isMapping(written)) return fail([], 'the settings must be a mapping, such as "variants: ...".');
  const settings = withoutNulls(written);
  if (isMapping(settings.variants)) settings.variants = applyExtends(settings.variants, fail);

  const parsed = projectSettings.safeParse(settings);
  if (!parsed.success) {
    // An inherited mistake shows in every heir too; the place to mend is where it was written.
    const problems = parsed.error.issues.map(describeIssue);
    const [path, message] = problems.find(([at]) => document.hasIn(at)) ?? problems[0] ?? [[], ''];
    return fail(path, message);
  }
  for (const [name, variant] of Object.entries(parsed.data.variants)) {
    const problem = variantProblem(name, variant);
    if (problem) fail(['variants', name, ...(problem.key ? [problem.key] : [])], problem.message);
  }
  return parsed.data;
}

export function describeIssue(issue: z.core.$ZodIssue): [Path, string] {
  if (issue.code !== 'unrecognized_keys') return [issue.path, issue.message];
  const [key = ''] = issue.keys;
  const camel = key.replace(/[-_](.)/g, (_, letter: string) => letter.toUpperCase()).replace(/URL$/, 'Url');
  const hint = /^api_?key$/i.test(key)
    ? 'Keys belong in the environment or .env; `keyVariable` names the variable.'
    : camel === key
      ? 'docs/reference/settings.md lists the known ones.'
      : `Settings are written like "${camel}".`;
  return [[...issue.path, key], `unknown setting. ${hint}`];
}

/** An empty value unsets a key, which is how an heir drops something that it would inherit. */
function withoutNulls(mapping: Mapping): Mapping {
  return Object.fromEntries(Object.entries(mapping).filter(([, value]) => value !== null));
}

/** These belong to one server. Sending them on to another provider would misdirect a key. */
const CREDENTIALS = ['keyVariable', 'headers'];
const CONNECTION = [
  'baseUrl',
  ...CREDENTIALS,
  'apiVersion',
  'region',
  'project',
  'options',
  'price',
  'pinned',
];

const originOf = (url: unknown) => URL.parse(String(url))?.origin;

function applyExtends(variants: Mapping, fail: Fail): Mapping {
  const resolve = (name: string, heirs: string[]): unknown => {
    const written = variants[name];
    if (!isMapping(written)) return written;
    const { extends: parent, ...own } = written;
    if (parent === undefined) return withoutNulls(own);
    const at = ['variants', name, 'extends'];
    if (typeof parent !== 'string' || !Object.hasOwn(variants, parent)) {
      return fail(at, `there is no variant "${parent}".`);
    }
    if (heirs.includes(name)) fail(at, `the variants extend each other: ${[...heirs, name].join(' → ')}.`);
    const inherited = { ...(resolve(parent, [...heirs, name]) as Mapping) };
    if (SOURCES.some((source) => own[source])) {
      const provider = (variant: Mapping) => String(variant.model).split(':')[0];
      const dropped = provider(own) === provider(inherited) ? [] : [...CONNECTION];
      if (own.model !== inherited.model) dropped.push('price', 'pinned', 'deterministic');
      if (inherited.model === 'builtin:ngram' && own.model !== inherited.model) dropped.push('examples');
      if (!own.model) dropped.push(...MODEL_ONLY);
      for (const key of [...SOURCES, ...dropped]) delete inherited[key];
    }
    if (['baseUrl', 'url'].some((key) => own[key] && originOf(own[key]) !== originOf(inherited[key]))) {
      for (const key of CREDENTIALS) delete inherited[key];
    }
    return withoutNulls({ ...inherited, ...own });
  };
  return Object.fromEntries(Object.keys(variants).map((name) => [name, resolve(name, [])]));
}

const MODEL_ONLY = ['prompt', 'system', 'schema', 'classes', 'tools', 'baseUrl', 'examples'] as const;

interface Problem {
  key?: string;
  message: string;
}

function variantProblem(name: string, variant: VariantSettings): Problem | undefined {
  if (name.includes('@')) return { message: 'a name cannot hold "@", which names a git revision.' };
  const lacksPrompt = variant.model !== undefined && !variant.prompt && !variant.system;
  return (
    settingsProblem(variant) ??
    (lacksPrompt ? { message: 'needs a prompt, such as "prompt: prompts/baseline.md".' } : undefined)
  );
}

/** What keeps these settings from working together. */
export function settingsProblem(variant: VariantSettings): Problem | undefined {
  const sources = SOURCES.filter((source) => variant[source] !== undefined);
  if (sources.length === 0) return { message: `needs one of ${SOURCES.join(', ')}.` };
  if (sources.length > 1) return { key: sources[1], message: `cannot be used together with ${sources[0]}.` };
  if (variant.model === undefined) {
    const key = MODEL_ONLY.find((setting) => variant[setting] !== undefined);
    return key && { key, message: `has no effect on a ${sources[0]} variant.` };
  }
  if (variant.model.startsWith('compatible:') && !variant.baseUrl) {
    return { key: 'model', message: 'needs a baseUrl, such as http://127.0.0.1:8080/v1.' };
  }
  return undefined;
}
