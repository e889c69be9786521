import { resolve } from 'node:path';
import type { Case, Message } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { readText } from '../../files/read-text.ts';
import { importFunction } from '../../files/user-module.ts';
import type { ModelRequest } from '../../models/model.ts';
import { createModelRef, type ModelRef } from '../../models/model-ref.ts';
import { findPrice } from '../../models/price.ts';
import { createRedactor, routingOf, shownUrl } from '../../models/secrets.ts';
import type { Environment } from '../../models/settings.ts';
import type { Hints } from '../../tasks/common/hints.ts';
import type { Part } from '../../tasks/common/task.ts';
import { builtinModels, HINTS, offersItems, taskOf } from '../../tasks/index.ts';
import { digest } from '../../text/digest.ts';
import { valueAt } from '../../text/dotted-path.ts';
import type { Example } from './examples.ts';
import { exampleCase, exampleTurns, readExamples } from './examples.ts';
import { ownSchema, type VariantFiles } from './files.ts';
import type { Parser } from './read-reply.ts';
import { changesUnseen, listOf, toolsOf } from './settings.ts';
import { compileTemplate } from './template.ts';

/** A variant that calls a model or the user's own system, before it has a store or a case. */
export interface LiveVariant {
  modelRef: ModelRef;
  /** The text of its module, if it is one. */
  code?: string;
  changesUnseen: boolean;
  hints?: Hints;
  render: Render;
  parser?: Parser;
}

export interface LiveContext {
  env: Environment;
  /** The set's extra columns; see `compileTemplate`. */
  columns?: string[];
  /** Answers in place of the variant's own model. */
  modelRef?: ModelRef;
}

export async function loadLiveVariant(files: VariantFiles, context: LiveContext): Promise<LiveVariant> {
  const { dir, settings } = files;
  const { model } = settings;

  return {
    modelRef:
      context.modelRef ??
      (model
        ? createModelRef({ ...settings, model }, { dir, env: context.env, builtins: builtinModels() })
        : ownSystemRef(files, context.env)),
    code: settings.module && readText(resolve(dir, settings.module)),
    changesUnseen: changesUnseen(settings),
    hints: files.policies && HINTS.read(files.policies),
    render: files.examples
      ? withExamples(files, await readExamples(files.examples), context.columns)
      : createRenderer(files, context.columns),
    parser: settings.parser ? await loadParser(files, resolve(dir, settings.parser)) : undefined,
  };
}

function ownSystemRef(files: VariantFiles, env: Environment): ModelRef {
  const { name, dir, settings, dependsOn } = files;
  const { module, command, url, headers, version, price, timeout } = settings;
  const code = module && readText(resolve(dir, module));
  // Code that can change unseen is the same as no other variant, whatever its path.
  const state = changesUnseen(settings) ? name : [version, dependsOn.map((file) => file.digest)];
  return {
    name: createRedactor({ env: {}, url, command }).data(
      module ?? (url ? shownUrl(url) : listOf(command).join(' ')),
    ),
    identity: digest([module, command, url, routingOf(headers, env), code, state]),
    builtin: false,
    billed: false,
    inProcess: module !== undefined && !files.fromRevision,
    price: async () => price && findPrice({ model: 'compatible:own', price }),
    timeout,
    async open() {
      if (files.unreachable) throw new InputError(files.unreachable);
      const { createOwnSystem } = await import('../../models/own/index.ts');
      return createOwnSystem({ ...settings, hosted: files.fromRevision }, { dir, env });
    },
  };
}

/** One call's worth of a case, with its request. */
export interface RenderedPart extends Part {
  /** Names its task. */
  kind: string;
  request: ModelRequest;
}

/** `order` seeds the shuffle of a variant that asks for one. */
export type Render = (testCase: Case, hint: string | null, order: number) => RenderedPart[];

/** Turns a variant's settings and templates into requests. Measuring and production both use it. */
function createRenderer(files: VariantFiles, columns?: string[]): Render {
  const { temperature, topP, topK, maxTokens, seed, options, shuffle, chunkSize } = files.settings;
  const tools = toolsOf(files.settings);
  if (files.prompt?.text.trim() === '')
    throw new InputError('the prompt is empty.', { file: files.prompt.file });
  const prompt = files.prompt && compileTemplate(files.prompt, columns);
  const system = files.system && compileTemplate(files.system, columns);
  const schema = ownSchema(files);
  const ownFormat =
    files.settings.schema !== 'classes' &&
    (!prompt || files.settings.schema !== undefined || files.parser || tools);
  const classes =
    wantsClasses(files) && !columns?.includes('classes') ? (files.settings.classes ?? []) : undefined;

  return (testCase, hint, order) => {
    const context = {
      hint,
      shuffleSeed: shuffle ? order : undefined,
      chunkSize,
      inPrompt: prompt !== undefined,
      classes,
    };
    return taskOf(testCase)
      .parts(testCase, context)
      .map((part) => {
        const { input, scope } = part;
        const text = prompt?.(input, scope) ?? '';
        const asked = input.messages?.findLastIndex(({ role }) => role === 'user') ?? -1;
        return {
          ...part,
          kind: testCase.kind,
          request: {
            input,
            kind: testCase.kind,
            system: system?.(input, scope),
            prompt: text,
            messages: prompt && input.messages?.with(asked, { role: 'user', content: text }),
            schema: ownFormat ? schema : part.schema,
            expectedTokens: part.expectedTokens,
            tools,
            temperature,
            topP,
            topK,
            maxTokens,
            seed,
            options,
          },
        };
      });
  };
}

function withExamples(files: VariantFiles, examples: Example[], columns?: string[]): Render {
  const render = createRenderer(files, columns);
  // An example's reply names its items by their numbers, so they stay whole and in order.
  const renderWhole = createRenderer(
    { ...files, settings: { ...files.settings, shuffle: false, chunkSize: undefined } },
    columns,
  );
  const byKind = new Map<string, Message[]>();
  const turnsFor = (asked: Case) =>
    exampleTurns(
      examples.map((example) => {
        const [{ request }] = renderWhole(
          exampleCase(example, asked, files.examples?.file ?? ''),
          null,
          0,
        ) as [RenderedPart];
        // Where a class is asked for as JSON, the examples give it so.
        const isBareClass =
          valueAt(request.schema, 'properties.class.enum') !== undefined && !example.reply.startsWith('{');
        return {
          prompt: request.prompt,
          reply: isBareClass ? JSON.stringify({ class: example.reply }) : example.reply,
        };
      }),
    );
  return (testCase, hint, order) => {
    const turns = byKind.get(testCase.kind) ?? turnsFor(testCase);
    byKind.set(testCase.kind, turns);
    return render(testCase, hint, order).map((part) => {
      const { messages = [{ role: 'user', content: part.request.prompt } as const] } = part.request;
      const opening = messages.findIndex(({ role }) => role !== 'system');
      return { ...part, request: { ...part.request, messages: messages.toSpliced(opening, 0, ...turns) } };
    });
  };
}

function tagsIn({ prompt, system }: VariantFiles): string {
  return `${system?.text ?? ''}\n${prompt?.text ?? ''}`.match(/\{[{%][^}]*/g)?.join(' ') ?? '';
}

/** Whether it is offered the classes, and asked for one unless it has a format of its own. */
export function wantsClasses(files: VariantFiles): boolean {
  const { schema, classes } = files.settings;
  return schema === 'classes' || classes !== undefined || /(?<![.\w'"])classes\b/.test(tagsIn(files));
}

/** Whether its templates use the input, or any other part of these cases. */
export function showsInput(files: VariantFiles, cases: Case[]): boolean {
  const tags = tagsIn(files);
  const columns = new Set(cases.flatMap(({ fields = {} }) => Object.keys(fields)));
  return ['input', 'query', 'fields', 'messages', ...columns].some((variable) => tags.includes(variable));
}

/** What a variant's templates never show its model. Built-in models are given the case itself. */
export function omissions(files: VariantFiles, cases: Case[]): string[] {
  const { name, settings, prompt, policies } = files;
  if (!prompt || settings.model?.startsWith('builtin:')) return [];
  const tags = tagsIn(files);
  const uses = (variable: string) => new RegExp(`\\b${variable}\\b`).test(tags);
  const hasItems = cases.some(offersItems);
  const problems = [
    hasItems && !uses('(query|input)') && 'never shows the query: add {{ query }}',
    hasItems && !uses('candidates') && 'never lists the candidates: add {% for c in candidates %}',
    !hasItems && uses('candidates') && 'lists candidates, which answer cases do not have',
    !hasItems && !showsInput(files, cases) && 'never shows the input: add {{ query }}',
    policies && !uses('policy') && 'never shows its policies: add {{ policy }}',
  ];
  return problems.flatMap((problem) => (problem ? `${prompt.file}: "${name}" ${problem}.` : []));
}

/** A revision's parser runs in that revision's folder, where any file that it opens is the revision's too. */
async function loadParser({ dir, fromRevision }: VariantFiles, path: string): Promise<Parser> {
  if (!fromRevision) return importFunction<Parser>(path);
  return (await import('../../files/hosted-function.ts')).hostedFunction(path, dir) as Promise<Parser>;
}
