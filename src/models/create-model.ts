import { hash } from 'node:crypto';
import { resolve } from 'node:path';
import { readBytes } from '../files/read-text.ts';
import type { Adapter } from './adapter.ts';
import { type Endpoint, findEndpoint, type RemoteProvider } from './endpoint.ts';
import type { Model } from './model.ts';
import { routingOf, shownUrl } from './secrets.ts';
import { type Environment, type ModelSettings, type Surroundings, splitModel } from './settings.ts';

type AdapterModule = {
  createAdapter(endpoint: Endpoint, settings: ModelSettings, env: Environment): Adapter | Promise<Adapter>;
};

const ADAPTERS: Record<RemoteProvider, () => Promise<AdapterModule>> = {
  openai: () => import('./providers/openai.ts'),
  anthropic: () => import('./providers/anthropic.ts'),
  google: () => import('./providers/google.ts'),
  azure: () => import('./providers/azure.ts'),
  bedrock: () => import('./providers/bedrock.ts'),
  vertex: () => import('./providers/vertex.ts'),
  openrouter: () => import('./providers/openrouter.ts'),
  ollama: () => import('./providers/ollama.ts'),
  compatible: () => import('./providers/compatible.ts'),
};

/** The model that these settings name. It needs no key until its first call. */
export async function createModel(settings: ModelSettings, surroundings: Surroundings): Promise<Model> {
  const { provider, name } = splitModel(settings.model);
  if (provider === 'builtin') {
    const { createBuiltin } = await import('./builtin/index.ts');
    return createBuiltin(name, settings, surroundings);
  }
  const endpoint = findEndpoint(settings, surroundings.env);
  const [{ createAdapter }, { remoteModel }] = await Promise.all([
    ADAPTERS[provider](),
    import('./remote-model.ts'),
  ]);
  return remoteModel(
    await createAdapter(endpoint, settings, surroundings.env),
    endpoint,
    settings,
    surroundings.env,
  );
}

/** What decides a reply besides the request, and so belongs in the store's key. It holds no secret. */
export function modelIdentity(settings: ModelSettings, { dir, env }: Surroundings): unknown {
  const { model, examples, apiVersion } = settings;
  if (splitModel(model).provider === 'builtin') {
    return {
      model,
      examples:
        model === 'builtin:ngram' ? examples && hash('sha256', readBytes(resolve(dir, examples))) : undefined,
    };
  }
  const { baseUrl } = findEndpoint(settings, env);
  const routing = routingOf(
    { ...Object.fromEntries(new URL(baseUrl).searchParams), ...settings.headers },
    env,
  );
  return { model, baseUrl: shownUrl(baseUrl), apiVersion, routing: routing.length > 0 ? routing : undefined };
}
