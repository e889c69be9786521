import type { Adapter } from '../adapter.ts';
import type { Endpoint } from '../endpoint.ts';
import type { JsonObject } from '../model.ts';
import { createAdapter as createCompatible } from './compatible.ts';

const NO_COMPRESSION = { id: 'context-compression', enabled: false };

/** By default OpenRouter drops settings that a backend lacks, and cuts the middle out of long prompts. */
export function createAdapter(endpoint: Endpoint): Adapter {
  const compatible = createCompatible(endpoint);
  return {
    ...compatible,
    connect(post) {
      const ask = compatible.connect(post);
      return (request, options) => ask({ ...request, options: guarded(request.options) }, options);
    },
  };
}

function guarded(options: JsonObject = {}): JsonObject {
  const provider = Object(options.provider);
  const plugins = [options.plugins ?? []].flat();
  const compressionIsSet = plugins.some((plugin) => Object(plugin).id === NO_COMPRESSION.id);
  return {
    ...options,
    provider: { require_parameters: true, ...(provider.order && { allow_fallbacks: false }), ...provider },
    plugins: compressionIsSet ? plugins : [...plugins, NO_COMPRESSION],
  };
}
