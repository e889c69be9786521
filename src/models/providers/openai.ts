import { createOpenAI } from '@ai-sdk/openai';
import type { Adapter, AskProvider } from '../adapter.ts';
import { askLanguageModel, EMPTY_COMPLETION, NO_KEY, providerFetch } from '../ai-sdk.ts';
import { openaiBatches } from '../batch/openai.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import type { JsonObject, ModelRequest } from '../model.ts';
import { Rejection } from '../rejection.ts';
import { findCause } from '../reply.ts';

/** Models that Chat Completions does not serve. */
const RESPONSES_ONLY = /^(o\d+|gpt-[\d.]+)-pro\b|codex|deep-research|^computer-use/;
const RESPONSES_OPTIONS = [
  'reasoningSummary',
  'reasoningMode',
  'reasoningContext',
  'maxToolCalls',
  'instructions',
  'include',
];
/** How OpenAI and Azure send a request on to the Responses API. */
const USE_RESPONSES = /v1\/responses|not a chat model|chatCompletion operation does not work/i;

export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  const urls = { chat: urlUnder(baseUrl, '/chat/completions'), responses: urlUnder(baseUrl, '/responses') };
  // Some accounts keep completions unless told not to.
  return { ...openaiAdapter(name, urls, { store: false }), batches: openaiBatches };
}

/** Chat Completions, unless the model or a setting needs the Responses API. */
export function openaiAdapter(
  name: string,
  urls: Record<'chat' | 'responses', string>,
  defaults: JsonObject = {},
): Adapter {
  // A deployment's or a new model's name tells nothing, and a gateway may lack Responses, so the server has the last word.
  const told = new Map<string, keyof typeof urls>();
  return {
    emptyReply: EMPTY_COMPLETION,
    connect(post) {
      const ask = (api: keyof typeof urls, request: ModelRequest, options: Parameters<AskProvider>[1]) => {
        const provider = createOpenAI({ apiKey: NO_KEY, fetch: providerFetch(post, urls[api]) });
        const own = {
          ...(api === 'chat' ? defaults : { store: false }),
          ...usualEffort(name, request),
          ...request.options,
        };
        return askLanguageModel(provider[api](name), 'openai')({ ...request, options: own }, options);
      };
      return async (request, options) => {
        const kind = JSON.stringify([!request.tools, request.options]);
        const api = told.get(kind) ?? (needsResponses(name, request) ? 'responses' : 'chat');
        try {
          return await ask(api, request, options);
        } catch (error) {
          const rejection = findCause(error, name);
          if (!(rejection instanceof Rejection && isWrongApi(api, rejection))) throw error;
          const other = api === 'chat' ? 'responses' : 'chat';
          const reply = await ask(other, request, options);
          told.set(kind, other);
          return reply;
        }
      };
    },
    whyUnsupported: ({ maxTokens, options }) =>
      maxTokens !== undefined && options?.maxCompletionTokens !== undefined
        ? 'options.maxCompletionTokens would replace maxTokens'
        : undefined,
  };
}

function isWrongApi(api: 'chat' | 'responses', { status, message, body }: Rejection): boolean {
  return api === 'chat'
    ? status < 500 && USE_RESPONSES.test(message)
    : status === 404 && !/model/i.test(body);
}

/** 504 for gpt-5.4 and its smaller kin, and 0 for any other family. */
function generationOf(name: string): number {
  const [, major = 0, minor = 0] = /^gpt-(\d)(?:\.(\d+))?(?!\w|.*-chat)/.exec(name) ?? [];
  return 100 * Number(major) + Number(minor);
}

/** From GPT-5.4 on, tools go with reasoning only in Responses. From 5.5 on, reasoning is the default. */
function needsResponses(name: string, { tools, options = {} }: ModelRequest): boolean {
  const generation = generationOf(name);
  const effort = options.reasoningEffort ?? (generation > 504 ? 'medium' : 'none');
  const reasonsWithTools = tools !== undefined && generation >= 504 && effort !== 'none';
  return reasonsWithTools || RESPONSES_ONLY.test(name) || RESPONSES_OPTIONS.some((key) => key in options);
}

/** GPT-5.1 to 5.4 do not reason by default, but the adapter sends a temperature only when that is spelled out. */
function usualEffort(name: string, { temperature, topP }: ModelRequest): JsonObject {
  const generation = RESPONSES_ONLY.test(name) ? 0 : generationOf(name);
  return generation >= 501 && generation <= 504 && (temperature ?? topP) !== undefined
    ? { reasoningEffort: 'none' }
    : {};
}
