import * as z from 'zod';
import { parseJson } from '../../text/parse-json.ts';
import { clip } from '../../text/phrases.ts';
import { CallError, type JsonObject, type ModelRequest, type Reply } from '../model.ts';
import { statusOf } from '../reply.ts';

/** One way of reaching the user's own system. */
export interface System {
  /** How messages name it. */
  name: string;
  /** `onSent` restarts the clock, for a system that had to load or had a queue. */
  ask(question: JsonObject, signal: AbortSignal, onSent: () => void, stop?: AbortSignal): Promise<unknown>;
  close?(): Promise<void>;
}

/** What the user's own system is sent. Settings are there only when the variant sets them. */
export function toQuestion({
  input,
  temperature,
  topP,
  topK,
  maxTokens,
  seed,
  options,
}: ModelRequest): JsonObject {
  const settings = Object.entries({ temperature, topP, topK, maxTokens, seed, options }).filter(
    ([, value]) => value !== undefined,
  );
  return settings.length > 0 ? { ...input, settings: Object.fromEntries(settings) } : { ...input };
}

const tokens = z.number().min(0).nullish();

const resultSchema = z.object({
  accept: z.array(z.union([z.string(), z.int().transform(String)], 'must be a candidate id')).nullish(),
  text: z.string().nullish(),
  toolCalls: z
    .array(z.object({ name: z.string(), arguments: z.unknown().optional(), input: z.unknown().optional() }))
    .nullish(),
  usage: z.record(z.string(), z.unknown()).nullish(),
  cost: z.number().min(0).nullish(),
  finishReason: z.string().nullish(),
});

/** Throws the error that a result reports: `{ error, retry, retryAfter }`. */
function throwReported(result: unknown, name: string): void {
  const { error, ...beside } = Object(result);
  if (!error) return;
  const { message = error, retry = beside.retry, retryAfter = beside.retryAfter } = Object(error);
  const said = `${name} failed: ${typeof message === 'string' ? message : JSON.stringify(message)}`;
  if (retry !== false && typeof retryAfter === 'number' && retryAfter >= 0) {
    throw new CallError(said, 'throttled', retryAfter * 1000);
  }
  throw new CallError(said, retry === true ? 'passing' : 'final');
}

/** A result that breaks the contract is an invalid reply, so it counts against the system. */
export function readResult(result: unknown, name: string): Reply {
  throwReported(result, name);
  const invalid = (why: string): Reply => ({
    status: 'invalid',
    text: clip(typeof result === 'string' ? result : (JSON.stringify(result) ?? ''), 2000),
    stopReason: `${name} must return {"accept": [ids]} or {"text": "..."}: ${why}`,
  });
  const parsed = resultSchema.safeParse(result);
  if (!parsed.success) {
    const { path = [], message } = parsed.error.issues[0] ?? {};
    return invalid([path.join('.'), message].filter(Boolean).join(': '));
  }
  const { accept, text, toolCalls, usage, cost, finishReason } = parsed.data;
  const status = finishReason ? statusOf(finishReason, name) : 'complete';
  if (status === 'complete' && !accept && !toolCalls && typeof text !== 'string')
    return invalid('it gave neither');
  return {
    status,
    text: text ?? (accept ? JSON.stringify({ accept }) : ''),
    accept: accept ?? undefined,
    toolCalls: toolCalls?.length
      ? toolCalls.map(({ name, input = {}, arguments: given = input }) => ({
          name,
          input: typeof given === 'string' ? (parseJson(given) ?? given) : given,
        }))
      : undefined,
    stopReason: finishReason ?? undefined,
    usage: usage ? readUsage(usage) : undefined,
    cost: cost ?? undefined,
  };
}

/** Also takes a usage object passed on from OpenAI's, Anthropic's or the AI SDK's client. */
function readUsage(usage: JsonObject): Reply['usage'] {
  const read = (...names: string[]) =>
    names.map((name) => tokens.safeParse(usage[name]).data).find(Boolean) ?? 0;
  // Anthropic counts what it reads from its cache, and writes to it, beside the input.
  const [cacheRead, written] = [read('cache_read_input_tokens'), read('cache_creation_input_tokens')];
  const input = read('input', 'inputTokens', 'input_tokens', 'prompt_tokens') + cacheRead + written;
  const output = read('output', 'outputTokens', 'output_tokens', 'completion_tokens');
  if (input + output === 0) return undefined;
  const cached = Math.min(input, read('cached', 'cachedInputTokens') || cacheRead);
  return {
    input,
    cached,
    reasoning: Math.min(output, read('reasoning', 'reasoningTokens')),
    output,
    ...(written > 0 && { written }),
  };
}
