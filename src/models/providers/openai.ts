import { createOpenAI } from '@ai-sdk/openai';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel, EMPTY_COMPLETION, NO_KEY, providerFetch } from '../ai-sdk.ts';
import { openaiBatches } from '../batch/openai.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import type { JsonObject } from '../model.ts';

export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  // Some accounts keep completions unless told not to.
  return {
    ...chatAdapter(name, urlUnder(baseUrl, '/chat/completions'), { store: false }),
    batches: openaiBatches,
  };
}

export function chatAdapter(name: string, url: string, defaults: JsonObject = {}): Adapter {
  return {
    emptyReply: EMPTY_COMPLETION,
    connect(post) {
      const provider = createOpenAI({ apiKey: NO_KEY, fetch: providerFetch(post, url) });
      const ask = askLanguageModel(provider.chat(name), 'openai');
      return (request, options) => ask({ ...request, options: { ...defaults, ...request.options } }, options);
    },
    whyUnsupported: ({ maxTokens, options }) =>
      maxTokens !== undefined && options?.maxCompletionTokens !== undefined
        ? 'options.maxCompletionTokens would replace maxTokens'
        : undefined,
  };
}
