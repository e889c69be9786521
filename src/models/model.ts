import type { Fields, Message } from '../cases/case.ts';
import type { Batches } from './batch/batches.ts';

/** All that a variant may know about a case. Its task may add keys. */
export interface CaseInput {
  query: string;
  fields?: Fields;
  messages?: Message[];
}

export type JsonObject = Record<string, unknown>;

export interface Tool {
  name: string;
  description?: string;
  parameters: JsonObject;
}

export interface ToolCall {
  name: string;
  input: unknown;
}

/** One call. A setting that the user did not set is undefined and is not sent. */
export interface ModelRequest {
  /** Absent when the request belongs to no case, as a grader's does. */
  input?: CaseInput;
  /** A guess at the reply's length, for prices and rate limits. It is not sent. */
  expectedTokens?: number;
  system?: string;
  /** Empty for the user's own code, which reads `input`. */
  prompt: string;
  /** Sent in place of `prompt`, which is then their last user turn. */
  messages?: Message[];
  /** The kind of its case, for built-in models. It is not sent. */
  kind?: string;
  /** A JSON Schema for the reply. */
  schema?: JsonObject;
  tools?: Tool[];
  temperature?: number;
  topP?: number;
  topK?: number;
  maxTokens?: number;
  seed?: number;
  /** The provider's own options, passed through. */
  options?: JsonObject;
}

/** `input` includes `cached` and `written`, and `output` includes `reasoning`. */
export interface Usage {
  input: number;
  cached: number;
  /** Tokens written to the provider's prompt cache, and those of them that are kept for an hour. */
  written?: number;
  writtenForHour?: number;
  reasoning: number;
  output: number;
}

/** What came back, as it is stored. */
export interface Reply {
  /** `invalid` is for a provider that says so itself; most invalid replies are found by the parser. */
  status: 'complete' | 'truncated' | 'refused' | 'overflow' | 'invalid';
  text: string;
  toolCalls?: ToolCall[];
  /** In place of `toolCalls`, in a reply that was stored with its first call alone. */
  toolCall?: ToolCall;
  /** Item ids, from code that decides without text. */
  accept?: string[];
  /** The provider's own word for why it stopped, or its message. */
  stopReason?: string;
  usage?: Usage;
  /** US dollars, only when the provider or the user's code reported it. */
  cost?: number;
  /** Answered through a batch API, at half price. */
  batched?: boolean;
  /** The model version that the provider says it used. */
  version?: string;
  /** Milliseconds from sending to the first token (streamed replies only) and to the last. */
  latency?: { first?: number; last: number };
  /** Why earlier tries of this call failed. */
  retried?: string[];
}

export interface CallOptions {
  /** Aborts on a timeout, or when the command is stopped a second time. */
  signal: AbortSignal;
  /** Once aborted, a model with a queue of its own sends no more of it. */
  stop?: AbortSignal;
  stream: boolean;
}

/** Anything that turns a request into a reply. It never retries: the scheduler does. */
export interface Model {
  /** Fails with a `CallError`, or with an `InputError` when no later call can work (a wrong key or name). */
  call(request: ModelRequest, options: CallOptions): Promise<Reply>;
  /** Why a setting of this request would be rejected, dropped or ignored; found without a call. */
  whyUnsupported?(request: ModelRequest): Promise<string | undefined>;
  /** The provider's batch API, at half price. */
  batch?: Batches;
  close?(): Promise<void>;
}

/**
 * - `passing`: try again (a 5xx, a reset, a cut stream).
 * - `throttled`: try again, and slow down.
 * - `final`: this call will fail again, though others may work.
 * - `exhausted`: the quota or credit is used up, so the whole run stops.
 */
export type Failure = 'passing' | 'throttled' | 'final' | 'exhausted';

/** A failed call. Its message never holds a key. */
export class CallError extends Error {
  override readonly name = 'CallError';
  readonly failure: Failure;
  readonly retryAfterMs: number | undefined;
  /** What the server says it used before the call failed, which is billed all the same. */
  billed?: Pick<Reply, 'usage' | 'cost'>;

  constructor(message: string, failure: Failure, retryAfterMs?: number) {
    super(message);
    this.failure = failure;
    this.retryAfterMs = retryAfterMs;
  }
}

/** A request's turns, its system prompt first. */
export function turnsOf({
  system,
  prompt,
  messages,
}: Pick<ModelRequest, 'system' | 'prompt' | 'messages'>): Message[] {
  return [
    ...(system ? [{ role: 'system', content: system } as const] : []),
    ...(messages ?? [{ role: 'user', content: prompt }]),
  ];
}

/** All the text that a model reads of them. */
export function sentText({ system = '', prompt, messages }: ModelRequest): string {
  return system + (messages?.map(turnText).join('\n') ?? prompt);
}

export function turnText({ content, toolCalls }: { content: string; toolCalls?: ToolCall[] }): string {
  return [content, ...(toolCalls ?? []).map(({ name, input }) => `${name}(${JSON.stringify(input)})`)]
    .filter(Boolean)
    .join('\n');
}

/** A reply's text and every call in it, to be read by a person or told from another reply. */
export function replyText({
  text,
  toolCall,
  toolCalls = toolCall && [toolCall],
}: Pick<Reply, 'text' | 'toolCall' | 'toolCalls'>): string {
  return toolCalls ? turnText({ content: text, toolCalls }) : text;
}
