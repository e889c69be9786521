import { createAnthropic } from '@ai-sdk/anthropic';
import type { Adapter } from '../adapter.ts';
import { askLanguageModel, NO_KEY, providerFetch } from '../ai-sdk.ts';
import { anthropicBatches } from '../batch/anthropic.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import type { ModelRequest } from '../model.ts';

export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  const url = urlUnder(baseUrl, '/messages');
  return {
    emptyReply:
      '{"type":"message","content":[],"stop_reason":"end_turn","usage":{"input_tokens":0,"output_tokens":0}}',
    batches: anthropicBatches,
    connect(post) {
      const provider = createAnthropic({ apiKey: NO_KEY, fetch: providerFetch(post, url) });
      const ask = askLanguageModel(provider.messages(name), 'anthropic');
      // The adapter adds the thinking budget to the output limit, which must be sent as the user set it.
      return (request, options) =>
        ask(
          { ...request, maxTokens: request.maxTokens && request.maxTokens - thinkingBudget(request) },
          options,
        );
    },
    whyUnsupported: (request) =>
      request.maxTokens !== undefined && request.maxTokens <= thinkingBudget(request)
        ? `maxTokens includes thinking, so it must be above the budget of ${thinkingBudget(request)}`
        : undefined,
  };
}

function thinkingBudget({ options }: ModelRequest): number {
  const { type, budgetTokens = 1024 } = Object(options?.thinking);
  return type === 'enabled' ? Number(budgetTokens) : 0;
}
