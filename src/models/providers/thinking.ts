import type { Adapter } from '../adapter.ts';
import type { ModelRequest } from '../model.ts';

/** Claude's adapters add the thinking budget, in the option `key`, to the output limit. It must be sent as the user set it. */
export function withThinkingInLimit(key: string, adapter: Adapter): Adapter {
  const budgetOf = ({ options }: ModelRequest): number => {
    const { type, budgetTokens = key === 'thinking' ? 1024 : 0 } = Object(options?.[key]);
    return type === 'enabled' ? Number(budgetTokens) : 0;
  };
  return {
    ...adapter,
    connect(post) {
      const ask = adapter.connect(post);
      return (request, options) =>
        ask({ ...request, maxTokens: request.maxTokens && request.maxTokens - budgetOf(request) }, options);
    },
    whyUnsupported: (request) =>
      request.maxTokens !== undefined && request.maxTokens <= budgetOf(request)
        ? `maxTokens includes thinking, so it must be above the budget of ${budgetOf(request)}`
        : adapter.whyUnsupported?.(request),
  };
}
