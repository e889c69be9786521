import * as z from 'zod';
import { parseJson } from '../../text/parse-json.ts';
import type { Adapter, RawReply } from '../adapter.ts';
import { type Endpoint, urlUnder } from '../endpoint.ts';
import { readLines } from '../http.ts';
import type { ModelRequest } from '../model.ts';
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
        for await (const line of stream ? readLines(response.body) : [await response.text()]) {
          if (addChunk(rawReply, line) && stream) rawReply.firstTokenAt ??= performance.now();
        }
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
  const user = { role: 'user', content: request.prompt };
  return {
    messages: request.system ? [{ role: 'system', content: request.system }, user] : [user],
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

/** Returns whether the chunk held any output. */
function addChunk(rawReply: RawReply, line: string): boolean {
  const parsed = chunkSchema.safeParse(parseJson(line));
  if (!parsed.success) throw new Error(`It sent: ${line}`);
  const { message, error, ...chunk } = parsed.data;
  if (error) throw rejectionInBody(error);
  const call = message?.tool_calls?.[0]?.function;
  rawReply.text += message?.content ?? '';
  rawReply.toolCall ??= call && { name: call.name, input: call.arguments };
  rawReply.version ??= chunk.model;
  if (chunk.done) {
    const { prompt_eval_count: input = 0, eval_count: output = 0 } = chunk;
    rawReply.finish = { raw: chunk.done_reason };
    if (input + output > 0) rawReply.usage = { input, cached: 0, reasoning: 0, output };
  }
  return Boolean(message?.content || message?.thinking || call);
}
