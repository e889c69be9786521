import { createAnthropic } from '@ai-sdk/anthropic';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel, NO_KEY, providerFetch } from '../ai-sdk.ts';
import { anthropicBatches } from '../batch/anthropic.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import { withThinkingInLimit } from './thinking.ts';

export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  return { ...messagesAdapter(name, urlUnder(baseUrl, '/messages')), batches: anthropicBatches };
}

export function messagesAdapter(name: string, url: string): Adapter {
  return withThinkingInLimit('thinking', {
    emptyReply:
      '{"type":"message","content":[],"stop_reason":"end_turn","usage":{"input_tokens":0,"output_tokens":0}}',
    connect(post) {
      const provider = createAnthropic({ apiKey: NO_KEY, fetch: providerFetch(post, url) });
      return askLanguageModel(provider.messages(name), 'anthropic');
    },
  });
}
