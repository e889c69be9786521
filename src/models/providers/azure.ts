import type { Adapter } from '../adapter.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import type { ModelSettings } from '../settings.ts';
import { openaiAdapter } from './openai.ts';

/** The name is the deployment's. A dated `apiVersion` chooses the older path, and none the v1 API. */
export function createAdapter({ name, baseUrl }: Endpoint, settings: ModelSettings): Adapter {
  const resource = new URL(baseUrl);
  resource.pathname = resource.pathname.replace(/\/openai(\/v1|\/deployments\/[^/]+)?$/, '');
  const version = settings.apiVersion ?? resource.searchParams.get('api-version');
  const route = version && /^\d/.test(version) ? `deployments/${encodeURIComponent(name)}` : 'v1';
  const query = version ? { 'api-version': version } : undefined;
  return openaiAdapter(name, {
    chat: urlUnder(resource.href, `/openai/${route}/chat/completions`, query),
    responses: urlUnder(resource.href, '/openai/v1/responses'),
  });
}
