import * as z from 'zod';
import type { Model } from './model.ts';

export const PROVIDERS = [
  'openai',
  'anthropic',
  'google',
  'azure',
  'bedrock',
  'vertex',
  'openrouter',
  'ollama',
  'compatible',
  'builtin',
] as const;

export type Provider = (typeof PROVIDERS)[number];

export const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' });

/** The settings that say which model to call, and how to reach it. */
export const modelSettings = z.strictObject({
  model: z
    .string()
    .regex(new RegExp(`^(${PROVIDERS.join('|')}):.+`), `must be PROVIDER:NAME, from ${PROVIDERS.join(', ')}`)
    .describe('The provider and the model, such as openai:gpt-5-mini or builtin:keywords.'),
  baseUrl: httpUrl.optional().describe("The server's address, when it is not the provider's usual one."),
  keyVariable: z
    .string()
    .optional()
    .describe("The environment variable with the key, if not the provider's."),
  headers: z
    .record(z.string(), z.string())
    .optional()
    .describe('Extra HTTP headers. $NAME is read from the environment.'),
  apiVersion: z.string().optional().describe("Azure's api-version."),
  region: z
    .string()
    .regex(/^[a-z\d-]+$/, 'must be a region, such as us-east-1')
    .optional()
    .describe("Bedrock's region, or Vertex's location."),
  project: z.string().optional().describe("Vertex's Google Cloud project."),
  options: z
    .record(z.string(), z.json())
    .optional()
    .describe("The provider's own options, such as reasoningEffort."),
  examples: z
    .string()
    .optional()
    .describe('A table of inputs and right replies, sent as earlier turns. builtin:ngram learns from it.'),
  price: z
    .strictObject({
      input: z.number().min(0),
      output: z.number().min(0),
      cached: z.number().min(0).optional(),
      cacheWrite: z.number().min(0).optional(),
    })
    .optional()
    .describe('US dollars a million tokens, in place of the published price.'),
  timeout: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe('Seconds to wait for one reply. Default 300.'),
});

export type ModelSettings = z.infer<typeof modelSettings>;

export function splitModel(model: string): { provider: Provider; name: string } {
  const colon = model.indexOf(':');
  return { provider: model.slice(0, colon) as Provider, name: model.slice(colon + 1) };
}

/** Environment variables, with those of the project's `.env` file. */
export type Environment = Record<string, string | undefined>;

/** What a model needs from the project around it. */
export interface Surroundings {
  /** The folder that relative paths start from. */
  dir: string;
  env: Environment;
  /** The `builtin:` models that tasks bring, by name. */
  builtins?: Record<string, () => Promise<Model>>;
}
