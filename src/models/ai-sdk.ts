import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3StreamPart,
  LanguageModelV3ToolCall,
  LanguageModelV3Usage,
  SharedV3ProviderOptions,
  SharedV3Warning,
} from '@ai-sdk/provider';
import type { Message } from '../cases/case.ts';
import { valueAt } from '../text/dotted-path.ts';
import { parseKeepingDigits } from '../text/exact-json.ts';
import { parseJson } from '../text/parse-json.ts';
import type { AskProvider, Post, RawReply } from './adapter.ts';
import { type JsonObject, type ModelRequest, type ToolCall, turnsOf } from './model.ts';
import { errorInBody, rejectionInBody } from './rejection.ts';

/** The smallest reply that reads in both of OpenAI's formats, Chat Completions and Responses. */
export const EMPTY_COMPLETION = '{"choices":[{"index":0,"message":{},"finish_reason":"stop"}],"output":[]}';

const PROVIDER_IDENTITY = /^(authorization|user-agent|.*api-key)$/i;

/** An AI SDK provider insists on a key. This stops it from reading one from the environment. */
export const NO_KEY = '';

/** The `fetch` for an AI SDK provider, without its key and user agent. `url` replaces its address, which cannot hold a query. */
export function providerFetch(post: Post, url?: string): typeof fetch {
  return (ownUrl, init) => {
    const headers = Object.entries(init?.headers ?? {}).filter(([name]) => !PROVIDER_IDENTITY.test(name));
    return post(url ?? String(ownUrl), {
      headers: Object.fromEntries(headers),
      body: String(init?.body),
      signal: init?.signal ?? undefined,
    });
  };
}

/** Asks an AI SDK language model, below the SDK's own retries. `options` go under `optionsKey`. */
export function askLanguageModel(model: LanguageModelV3, optionsKey: string): AskProvider {
  return async (request, { signal, stream }) => {
    const options = callOptions(request, optionsKey, signal);
    if (stream) return readStream((await model.doStream({ ...options, includeRawChunks: true })).stream);

    const { content, finishReason, usage, warnings, response } = await model.doGenerate(options);
    const calls = content.flatMap((part) =>
      part.type === 'tool-call' && !part.providerExecuted ? readToolCall(part) : [],
    );
    return {
      text: content.map((part) => (part.type === 'text' && !isCommentary(part) ? part.text : '')).join(''),
      toolCalls: calls.length > 0 ? calls : undefined,
      finish: unfinishedResponse(response?.body) ?? finishReason,
      ...readUsage(usage),
      version: versionIn(response?.body) ?? response?.modelId,
      dropped: readWarnings(warnings),
    };
  };
}

function callOptions(
  request: ModelRequest,
  optionsKey: string,
  signal?: AbortSignal,
): LanguageModelV3CallOptions {
  const { toolChoice, ...options } = request.options ?? {};

  return {
    prompt: turnsOf(request).map(toSdkMessage),
    temperature: request.temperature,
    topP: request.topP,
    topK: request.topK,
    maxOutputTokens: request.maxTokens,
    seed: request.seed,
    responseFormat: request.schema && { type: 'json', schema: request.schema },
    tools: request.tools?.map(({ name, description, parameters }) => ({
      type: 'function',
      name,
      description,
      inputSchema: parameters,
    })),
    toolChoice: toolChoice === undefined ? undefined : readToolChoice(String(toolChoice)),
    providerOptions:
      Object.keys(options).length > 0 ? ({ [optionsKey]: options } as SharedV3ProviderOptions) : undefined,
    abortSignal: signal,
  };
}

function toSdkMessage(
  { role, content, toolCalls = [], toolCallId = '' }: Message,
  _: number,
  all: Message[],
): LanguageModelV3CallOptions['prompt'][number] {
  const text = { type: 'text', text: content } as const;
  if (role === 'system') return { role, content };
  if (role === 'user') return { role, content: [text] };
  if (role === 'assistant') {
    const calls = toolCalls.map(
      ({ id, name, input }) => ({ type: 'tool-call', toolCallId: id, toolName: name, input }) as const,
    );
    return { role, content: [...(content ? [text] : []), ...calls] };
  }
  const toolName =
    all.flatMap((turn) => turn.toolCalls ?? []).find(({ id }) => id === toolCallId)?.name ?? '';
  return {
    role,
    content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value: content } }],
  };
}

function readToolChoice(choice: string): LanguageModelV3CallOptions['toolChoice'] {
  return choice === 'auto' || choice === 'required' ? { type: choice } : { type: 'tool', toolName: choice };
}

async function readStream(stream: ReadableStream<LanguageModelV3StreamPart>): Promise<RawReply> {
  const rawReply: RawReply = { text: '', finish: {}, dropped: [] };
  let [hasEnded, tellsReasons] = [false, false];
  const commentary = new Set<string>();
  for await (const part of stream) {
    if (('delta' in part && part.delta) || part.type === 'tool-call')
      rawReply.firstTokenAt ??= performance.now();
    switch (part.type) {
      case 'text-start':
        if (isCommentary(part)) commentary.add(part.id);
        break;
      case 'text-delta':
        if (!commentary.has(part.id)) rawReply.text += part.delta;
        break;
      case 'tool-call':
        if (!part.providerExecuted) rawReply.toolCalls = [...(rawReply.toolCalls ?? []), readToolCall(part)];
        break;
      case 'stream-start':
        rawReply.dropped = readWarnings(part.warnings);
        break;
      case 'response-metadata':
        rawReply.version ??= part.modelId;
        break;
      case 'raw': {
        // Adapters pass over an error in a chunk that is otherwise valid.
        const error = errorInBody(part.rawValue);
        if (error) throw rejectionInBody(error);
        rawReply.version ??= versionIn(part.rawValue);
        // A chunk of nothing but usage comes last. Snowflake sends one, and has no field for a stop reason.
        const { choices, usage } = Object(part.rawValue);
        tellsReasons ||= choices?.[0]?.finish_reason !== undefined;
        hasEnded = !tellsReasons && choices?.length === 0 && Boolean(usage);
        break;
      }
      case 'error':
        if (hasEnded && Object(part.error).name === 'AI_InvalidResponseDataError') break;
        throw part.error instanceof Error ? part.error : rejectionInBody(part.error ?? 'unknown');
      case 'finish':
        Object.assign(
          rawReply,
          { finish: hasEnded ? { raw: '' } : part.finishReason },
          readUsage(part.usage),
        );
    }
  }
  return rawReply;
}

/** What a model says on its way to the answer, in OpenAI's Responses format. */
function isCommentary({ providerMetadata = {} }: { providerMetadata?: SharedV3ProviderOptions }): boolean {
  return Object.values(providerMetadata).some(({ phase }) => phase === 'commentary');
}

/** Arguments that are not JSON stay text, for the parser to refuse. */
function readToolCall({ toolName, input }: LanguageModelV3ToolCall): ToolCall {
  return { name: toolName, input: parseJson(input || '{}', parseKeepingDigits) ?? input };
}

function readUsage({
  inputTokens,
  outputTokens,
  raw,
}: LanguageModelV3Usage): Pick<RawReply, 'usage' | 'cost'> {
  const [input = 0, output = 0] = [inputTokens.total, outputTokens.total];
  if (input + output === 0) return {};
  const reasoning = outputTokens.reasoning ?? 0;
  const numberAt = (path: string) => Number(valueAt(raw, path)) || 0;
  // Some compatible servers count reasoning beside the completion; their total shows it.
  const beside = raw?.total_tokens === input + output + reasoning ? reasoning : 0;
  const written = inputTokens.cacheWrite || numberAt('prompt_tokens_details.cache_write_tokens');
  const writtenForHour = numberAt('cache_creation.ephemeral_1h_input_tokens');
  // With your own provider's key, OpenRouter's cost is its fee alone.
  const upstream = raw?.is_byok || raw?.cost === 0 ? numberAt('cost_details.upstream_inference_cost') : 0;
  return {
    usage: {
      input,
      cached: inputTokens.cacheRead ?? 0,
      reasoning,
      output: output + beside,
      ...(written > 0 && { written, writtenForHour }),
    },
    cost: typeof raw?.cost === 'number' ? raw.cost + upstream : undefined,
  };
}

/** The adapter takes a response that is queued, cancelled or incomplete for no stated reason as a stop. */
function unfinishedResponse(body: unknown): RawReply['finish'] | undefined {
  const { output, status, incomplete_details: details } = Object(body);
  return Array.isArray(output) && status && status !== 'completed'
    ? { raw: details?.reason ?? status }
    : undefined;
}

/** Gemini's adapter does not report the version. */
function versionIn(body: unknown): string | undefined {
  const { modelVersion } = Object(body);
  return typeof modelVersion === 'string' ? modelVersion : undefined;
}

function readWarnings(warnings: SharedV3Warning[] = []): string[] {
  return warnings.flatMap((warning) => {
    if (warning.type === 'compatibility') return [];
    if (warning.type === 'other') return /not supported|ignored/.test(warning.message) ? warning.message : [];
    return (warning.details ?? `${warning.feature} is not supported`).replace(/\.$/, '');
  });
}

/** `post`, with each request's JSON body changed in place first. */
export function editingBody(post: Post, edit: (body: JsonObject) => void): Post {
  return (url, request) => {
    const body = JSON.parse(request.body);
    edit(body);
    return post(url, { ...request, body: JSON.stringify(body) });
  };
}
