import { createGoogleGenerativeAI } from '@ai-sdk/google';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel, NO_KEY, providerFetch } from '../ai-sdk.ts';
import type { Endpoint } from '../endpoint.ts';

export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  return {
    emptyReply: '{"candidates":[{"finishReason":"STOP"}]}',
    connect(post) {
      const provider = createGoogleGenerativeAI({
        baseURL: baseUrl,
        apiKey: NO_KEY,
        fetch: providerFetch(post),
      });
      return askLanguageModel(provider.chat(name), 'google');
    },
  };
}
