import type { LanguageModelV3 } from '@ai-sdk/provider';
import { InputError } from '../errors.ts';
import { askLanguageModel } from './ai-sdk.ts';
import type { Model } from './model.ts';
import { awaitReply } from './reply.ts';
import { createRedactor } from './secrets.ts';
import type { Environment } from './settings.ts';

/** An AI SDK language model. Specifications v3 and v4 agree in all that mihenk sends and reads. */
export interface LanguageModel {
  readonly specificationVersion: 'v3' | 'v4';
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}

/** A program's own language model, as one that mihenk can measure. A dropped setting shows at its first reply. */
export function fromLanguageModel(model: LanguageModel, env: Environment = process.env): Model {
  if (!['v3', 'v4'].includes(model.specificationVersion)) {
    throw new InputError('The model must be an AI SDK language model of specification v3 or v4.');
  }
  const ask = askLanguageModel(model as LanguageModelV3, model.provider.replace(/\..*/, ''));
  const label = { model: `${model.provider}:${model.modelId}` };
  const redact = createRedactor({ env });
  return {
    call: (request, options) =>
      awaitReply(() => ask(request, options), { request, label, redact, signal: options.signal }),
  };
}
