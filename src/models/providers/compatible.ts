import { OpenAICompatibleChatLanguageModel } from '@ai-sdk/openai-compatible';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel, EMPTY_COMPLETION, providerFetch } from '../ai-sdk.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';

/** Any server that speaks Chat Completions. Options go into the body under their own names. */
export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  const url = urlUnder(baseUrl, '/chat/completions');
  return {
    emptyReply: EMPTY_COMPLETION,
    connect(post) {
      const model = new OpenAICompatibleChatLanguageModel(name, {
        provider: 'compatible',
        url: () => url,
        headers: () => ({}),
        fetch: providerFetch(post),
        includeUsage: true,
        supportsStructuredOutputs: true,
      });
      const ask = askLanguageModel(model, 'compatible');
      // The adapter drops top-k, which OpenAI lacks but llama.cpp, vLLM and OpenRouter take.
      return ({ topK, ...request }, options) =>
        ask(
          topK === undefined ? request : { ...request, options: { ...request.options, top_k: topK } },
          options,
        );
    },
  };
}
