import { OpenAIChatLanguageModel } from '@ai-sdk/openai/internal';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel } from '../ai-sdk.ts';
import { openaiBatches } from '../batch/openai.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import type { JsonObject } from '../model.ts';
import { fetchOver } from '../wire/fetch.ts';
import { EMPTY_COMPLETION } from './chat-completions.ts';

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
    connect(send) {
      const config = { provider: 'openai.chat', url: () => url, headers: () => ({}), fetch: fetchOver(send) };
      const ask = askLanguageModel(new OpenAIChatLanguageModel(name, config), 'openai');
      return (request, options) => ask({ ...request, options: { ...defaults, ...request.options } }, options);
    },
    objection: ({ maxTokens, options }) =>
      maxTokens !== undefined && options?.maxCompletionTokens !== undefined
        ? 'options.maxCompletionTokens would replace maxTokens'
        : undefined,
  };
}
