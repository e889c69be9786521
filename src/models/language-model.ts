import type { LanguageModelV3 } from '@ai-sdk/provider';
import { InputError } from '../errors.ts';
import { askLanguageModel } from './ai-sdk.ts';
import type { Model } from './model.ts';
import { createRedactor } from './secrets.ts';
import type { Environment } from './settings.ts';
import { settle } from './settle.ts';

/**
 * Any language model of AI SDK 6, as a model that mihenk can measure. A setting that it drops is
 * found at its first reply.
 */
export function fromLanguageModel(model: LanguageModelV3, env: Environment = process.env): Model {
  if (model?.specificationVersion !== 'v3') {
    throw new InputError('The model must be an AI SDK language model of specification v3, as in AI SDK 6.');
  }
  const ask = askLanguageModel(model, model.provider.replace(/\..*/, ''));
  const callee = { model: `${model.provider}:${model.modelId}` };
  const redact = createRedactor({ env });
  return {
    call: (request, options) =>
      settle(() => ask(request, options), { request, callee, redact, signal: options.signal }),
  };
}
