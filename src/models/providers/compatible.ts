import { OpenAICompatibleChatLanguageModel } from '@ai-sdk/openai-compatible';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel } from '../ai-sdk.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import { fetchOver } from '../wire/fetch.ts';
import { EMPTY_COMPLETION } from './chat-completions.ts';

/** Any server that speaks Chat Completions. Options go into the body under their own names. */
export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  const url = urlUnder(baseUrl, '/chat/completions');
  return {
    emptyReply: EMPTY_COMPLETION,
    connect(send) {
      const model = new OpenAICompatibleChatLanguageModel(name, {
        provider: 'compatible',
        url: () => url,
        headers: () => ({}),
        fetch: fetchOver(send),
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
