import { resolve } from 'node:path';
import { InputError } from '../errors.ts';
import { readText } from '../files/read-text.ts';
import { importFunction } from '../files/user-module.ts';
import { type Policies, parsePolicies } from '../golden/policies.ts';
import type { LanguageModel } from '../models/language-model.ts';
import { languageModelRef, type ModelRef, modelRef } from '../models/model-ref.ts';
import { findPrice } from '../models/price.ts';
import { createRedactor, routingOf, shownUrl } from '../models/secrets.ts';
import type { Environment } from '../models/settings.ts';
import { digest } from '../text/digest.ts';
import { ownSchema, type VariantFiles } from './files.ts';
import type { Parser } from './read-reply.ts';
import type { Recording } from './recorded.ts';
import { type MakeParts, partsMaker } from './requests.ts';
import { listOf } from './settings.ts';

interface EveryVariant {
  name: string;
  files: VariantFiles;
  /** The model, module, command, address or files behind it. */
  source: string;
  /** Changes with anything that could change a decision, except the policies. */
  fingerprint: string;
  pinned: boolean;
  deterministic: boolean;
  policies?: Policies;
}

export interface AskingVariant extends EveryVariant {
  kind: 'asking';
  responder: ModelRef;
  /** False for the user's own code with no `dependsOn` or `version`: its results serve one command only. */
  keepsReplies: boolean;
  parts: MakeParts;
  parser?: Parser;
}

export interface RecordedVariant extends EveryVariant {
  kind: 'recorded';
  recordings: Recording[];
}

/** One way of deciding, ready to use. */
export type Variant = AskingVariant | RecordedVariant;

/** The user's own code with no `dependsOn` or `version`. */
export function changesUnseen(variant: Variant): boolean {
  return variant.kind === 'asking' && !variant.keepsReplies;
}

export interface VariantContext {
  env: Environment;
  /** The set's extra columns; see `compileTemplate`. */
  columns?: string[];
  /** The set's queries, for recorded decisions. */
  queries?: string[];
  /** Called in place of the variant's own model. */
  model?: LanguageModel;
}

export async function makeVariant(files: VariantFiles, context: VariantContext): Promise<Variant> {
  const { name, dir, settings } = files;
  if (settings.decisions) {
    const recordings = await (await import('./recorded.ts')).readRecordings(files, context.queries ?? []);
    return {
      kind: 'recorded',
      name,
      files,
      source: listOf(settings.decisions).join(', '),
      fingerprint: digest(recordings.map((recording) => recording.digest)),
      pinned: true,
      deterministic: settings.deterministic ?? false,
      recordings,
    };
  }
  const { model, tools, temperature, topP, topK, maxTokens, seed, options, chunkSize, shuffle } = settings;
  const keepsReplies = Boolean(model ?? settings.dependsOn) || settings.version !== undefined;
  const responder =
    (context.model && languageModelRef(context.model, settings, name)) ??
    (model
      ? modelRef({ ...settings, model }, { dir, env: context.env })
      : ownResponder(files, context.env, keepsReplies));
  return {
    kind: 'asking',
    name,
    files,
    source: responder.name,
    fingerprint: digest([
      responder.identity,
      [files.prompt?.text, files.system?.text, files.parser?.text, ownSchema(files), !settings.schema],
      files.dependsOn.map((file) => file.digest),
      [tools, temperature, topP, topK, maxTokens, seed, options, chunkSize, shuffle],
    ]),
    pinned: settings.pinned ?? responder.builtin,
    deterministic: settings.deterministic ?? false,
    policies: files.policies && parsePolicies(files.policies.text, files.policies.file),
    responder,
    keepsReplies,
    parts: partsMaker(files, context.columns),
    parser: settings.parser ? await importFunction<Parser>(resolve(dir, settings.parser)) : undefined,
  };
}

function ownResponder(files: VariantFiles, env: Environment, keepsReplies: boolean): ModelRef {
  const { name, dir, settings, dependsOn } = files;
  const { module, command, url, headers, version, price, timeout } = settings;
  const code = module && readText(resolve(dir, module));
  // Code that can change unseen is the same as no other variant, whatever its path.
  const state = keepsReplies ? [version, dependsOn.map((file) => file.digest)] : name;
  return {
    name: createRedactor({ env, url, command }).data(
      module ?? (url ? shownUrl(url) : listOf(command).join(' ')),
    ),
    identity: digest([module, command, url, routingOf(headers, env), code, state]),
    builtin: false,
    price: async () => price && findPrice({ model: 'compatible:own', price }),
    timeout,
    async open() {
      if (files.unreachable) throw new InputError(files.unreachable);
      const { createOwnSystem } = await import('../models/own/index.ts');
      return createOwnSystem({ ...settings, hosted: files.fromRevision }, { dir, env });
    },
  };
}
