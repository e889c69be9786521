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
    objection(request) {
      const set = (['temperature', 'topP', 'topK'] as const).filter((key) => request[key] !== undefined);
      return set.length > 0 && ignoresSampling(name)
        ? `it accepts but ignores ${set.join(' and ')}`
        : undefined;
    },
  };
}

/** Gemini 3.5 Flash-Lite, and every model from 3.6 on. */
function ignoresSampling(name: string): boolean {
  const [, major = 0, minor = 0] = /gemini-(\d+)(?:\.(\d+))?-/.exec(name) ?? [];
  return Number(major) * 100 + Number(minor) >= 306 || name.includes('gemini-3.5-flash-lite');
}
