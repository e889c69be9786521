import { InputError, messageOf } from '../errors.ts';
import { grouped } from '../text/phrases.ts';
import type { RawReply } from './adapter.ts';
import { wasCut } from './cut-prompt.ts';
import { CallError, type ModelRequest, type Reply, sentText } from './model.ts';
import { type ModelLabel, Rejection, replyToRejection } from './rejection.ts';
import type { Redactor } from './secrets.ts';

const STATUS_BY_REASON: [RegExp, Reply['status']][] = [
  [
    /^(stop|end_turn|stop_sequence|eos|eos_token|tool[_-]calls|tool_use|function_call|completed?)$/i,
    'complete',
  ],
  [
    /^(length|max_(tokens|output_tokens|messages)|model_length|truncated|pause_turn|model_context_window_exceeded|reasoning_deadline_exceeded)$/i,
    'truncated',
  ],
  [/^(content[_-]filter|refusal|refused|safety|model_armor)$/i, 'refused'],
  [/^(overflow|context_length_exceeded)$/i, 'overflow'],
];

/** The server broke off, which says nothing of the model. */
const SERVER_FAILURE =
  /^(error|abort|aborted|cancelled|failed|queued|in_progress|insufficient_system_resource|load|unload)$/i;

interface Call {
  request: ModelRequest;
  label: ModelLabel;
  redact: Redactor;
  signal?: AbortSignal;
}

/** Turns whatever comes of asking into a timed reply, a `CallError` or an `InputError`, with no key in it. */
export async function awaitReply(
  ask: () => Promise<RawReply>,
  { request, label, redact, signal }: Call,
): Promise<Reply> {
  const start = performance.now();
  let billed: CallError['billed'];
  try {
    const rawReply = await ask();
    if (rawReply.usage) billed = { usage: rawReply.usage, cost: rawReply.cost };
    const last = performance.now() - start;
    const latency =
      rawReply.firstTokenAt === undefined ? { last } : { first: rawReply.firstTokenAt - start, last };
    return redact.reply({ ...toReply(rawReply, request, label.model), latency });
  } catch (thrown) {
    signal?.throwIfAborted();
    const error = findCause(thrown, label.model);
    try {
      if (!(error instanceof Rejection)) throw error;
      return redact.reply(replyToRejection(error, request, label));
    } catch (failure) {
      throw Object.assign(redact.error(failure), billed && { billed });
    }
  }
}

/** The AI SDK wraps errors in its own. They are told apart by name, since each adapter has its own copy. */
export function findCause(thrown: unknown, model: string): Error {
  for (let error = thrown; error instanceof Error; error = error.cause) {
    if (error instanceof CallError || error instanceof InputError || error instanceof Rejection) return error;
  }
  const { name, statusCode, responseBody, responseHeaders } = Object(thrown);
  // The JSON parser's own message quotes a few characters, which may be part of a key.
  const message = messageOf(thrown).replace(/\nError message:.*/s, '');
  if (statusCode >= 300) return new Rejection(statusCode, responseBody || message, responseHeaders);
  if (/^AI_(LoadAPIKey|LoadSetting|InvalidArgument|UnsupportedFunctionality|NoSuchModel)Error$/.test(name)) {
    return new InputError(`${model}: ${message}`);
  }
  const sample = responseBody ? ` It sent: ${responseBody}` : '';
  return new CallError(
    `${model} gave no readable reply. ${message.replace(/\.?$/, '.')}${sample}`,
    'passing',
  );
}

/** The status that a stop reason stands for. An unknown one is never complete. */
export function statusOf(reason: string, who: string): Reply['status'] {
  if (SERVER_FAILURE.test(reason)) throw new CallError(`${who} broke off its reply (${reason}).`, 'passing');
  return knownStatus(reason) ?? 'invalid';
}

function knownStatus(reason: string): Reply['status'] | undefined {
  return STATUS_BY_REASON.find(([known]) => known.test(reason))?.[1];
}

/** Snowflake leaves the reason empty. Its count of tokens shows that the reply ended, and whether at the limit. */
function impliedReason({ usage }: RawReply, { maxTokens = Infinity }: ModelRequest): string | undefined {
  return usage?.output ? (usage.output >= maxTokens ? 'length' : 'stop') : undefined;
}

function toReply(rawReply: RawReply, request: ModelRequest, model: string): Reply {
  const { finish, dropped, firstTokenAt: _, ...content } = rawReply;
  if (dropped.length > 0) throw new InputError(describeDropped(model, dropped));
  const { unified = 'other' } = finish;
  const raw = finish.raw === '' ? impliedReason(rawReply, request) : finish.raw;
  if (unified === 'other' && !raw) {
    throw new CallError(`${model} gave no stop reason, so its reply may have been cut off.`, 'passing');
  }
  // The AI SDK counts some unfinished replies as a stop or a tool call, such as Anthropic's `pause_turn`.
  const trustRaw = unified === 'other' || unified === 'error' || knownStatus(raw ?? '') === 'truncated';
  const status = statusOf((trustRaw && raw) || unified, model);
  const reply: Reply = { status, ...content, stopReason: raw ?? unified };

  const { usage } = reply;
  if (usage && wasCut(sentText(request), usage.input)) {
    const stopReason = `The server read only ${grouped(usage.input)} tokens of a longer prompt.`;
    return { ...reply, status: 'overflow', stopReason };
  }
  // llama.cpp and Ollama also say "length" when the context is full, which a higher limit cannot cure.
  if (raw === 'length' && usage && usage.output < 0.9 * (request.maxTokens ?? 0)) {
    return { ...reply, stopReason: `length: the context was full after ${grouped(usage.output)} tokens` };
  }
  return reply;
}

export function describeDropped(model: string, dropped: string[]): string {
  return `With ${model}, ${dropped.join('; ')}. Change or remove the setting.`;
}
