import * as z from 'zod';
import { parseJson } from '../../text/parse-json.ts';
import type { Adapter, RawReply } from '../adapter.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import { readLines } from '../http.ts';
import { type ModelRequest, turnsOf } from '../model.ts';
import { rejectionInBody } from '../rejection.ts';

/** Ollama only logs an option that it does not know, so any other is refused here. */
const MODEL_OPTIONS = new Set(
  `num_ctx num_keep num_batch num_gpu num_thread main_gpu use_mmap min_p typical_p repeat_last_n
   repeat_penalty presence_penalty frequency_penalty stop`.split(/\s+/),
);
const REQUEST_OPTIONS = new Set(['think', 'keep_alive']);

const chunkSchema = z.object({
  model: z.string().optional(),
  error: z.unknown().optional(),
  message: z
    .object({
      content: z.string().nullish(),
      thinking: z.string().nullish(),
      tool_calls: z
        .array(z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) }))
        .nullish(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

/** Ollama's own API. Its OpenAI-compatible one cannot be told not to cut a long prompt. */
export function createAdapter({ name, baseUrl }: Endpoint): Adapter {
  const url = urlUnder(baseUrl.replace(/\/(v1|api|api\/chat)$/, ''), '/api/chat');
  return {
    emptyReply: '{"done":true,"done_reason":"stop"}',
    connect:
      (post) =>
      async (request, { signal, stream = false }) => {
        const body = JSON.stringify({ model: name, stream, ...chatRequest(request) });
        const response = await post(url, { headers: { 'content-type': 'application/json' }, body, signal });
        const rawReply: RawReply = { text: '', finish: {}, dropped: [] };
        const chunks: Chunk[] = [];
        for await (const line of stream ? readLines(response.body) : [await response.text()]) {
          chunks.push(addChunk(rawReply, line));
          if (chunks.at(-1)?.output && stream) rawReply.firstTokenAt ??= performance.now();
        }
        if (chunks.at(-1)?.done === false && (!stream || endsInLoop(chunks)))
          rawReply.finish = { raw: 'done: false' };
        return rawReply;
      },
    whyUnsupported({ options = {} }) {
      const unknown = Object.keys(options).find(
        (key) => !MODEL_OPTIONS.has(key) && !REQUEST_OPTIONS.has(key),
      );
      const known = [...REQUEST_OPTIONS, ...MODEL_OPTIONS].join(', ');
      return unknown && `options.${unknown} is not one of Ollama's options (${known})`;
    },
  };
}

function chatRequest(request: ModelRequest) {
  const { think, keep_alive, ...options } = request.options ?? {};

  return {
    messages: turnsOf(request).map(({ role, content, toolCalls }) => ({
      role,
      content,
      tool_calls: toolCalls?.map(({ name, input }) => ({ function: { name, arguments: input } })),
    })),
    format: request.schema,
    tools: request.tools?.map((tool) => ({ type: 'function', function: tool })),
    think,
    keep_alive,
    truncate: false,
    shift: false,
    options: {
      ...options,
      temperature: request.temperature,
      top_p: request.topP,
      top_k: request.topK,
      num_predict: request.maxTokens,
      seed: request.seed,
    },
  };
}

interface Chunk {
  output: string;
  done?: boolean;
}

/** Ollama gives up on a model that repeats one token 30 times, and then just stops. Any other such stream was cut. */
function endsInLoop(chunks: Chunk[]): boolean {
  return chunks.length >= 20 && new Set(chunks.slice(-20).map(({ output }) => output.trim())).size === 1;
}

function addChunk(rawReply: RawReply, line: string): Chunk {
  const parsed = chunkSchema.safeParse(parseJson(line));
  if (!parsed.success) throw new Error(`It sent: ${line}`);
  const { message, error, ...chunk } = parsed.data;
  if (error) throw rejectionInBody(error);
  const calls = (message?.tool_calls ?? []).map(({ function: call }) => ({
    name: call.name,
    input: call.arguments,
  }));
  rawReply.text += message?.content ?? '';
  if (calls.length > 0) rawReply.toolCalls = [...(rawReply.toolCalls ?? []), ...calls];
  rawReply.version ??= chunk.model;
  if (chunk.done) {
    const { prompt_eval_count: input = 0, eval_count: output = 0 } = chunk;
    rawReply.finish = { raw: chunk.done_reason };
    if (input + output > 0) rawReply.usage = { input, cached: 0, reasoning: 0, output };
  }
  return { output: message?.content || message?.thinking || calls[0]?.name || '', done: chunk.done };
}
