import { randomUUID } from 'node:crypto';
import { GoogleGenerativeAILanguageModel } from '@ai-sdk/google/internal';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel } from '../ai-sdk.ts';
import type { Endpoint } from '../endpoint.ts';
import { fetchOver } from '../wire/fetch.ts';

export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  return {
    emptyReply: '{"candidates":[{"finishReason":"STOP"}]}',
    connect(send) {
      const model = new GoogleGenerativeAILanguageModel(name, {
        provider: 'google.generative-ai',
        baseURL: baseUrl,
        headers: {},
        generateId: randomUUID,
        fetch: fetchOver(send),
      });
      return askLanguageModel(model, 'google');
    },
  };
}
