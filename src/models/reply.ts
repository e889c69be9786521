import { InputError } from '../errors.ts';
import { grouped } from '../text/phrases.ts';
import type { Answer } from './adapter.ts';
import { wasCut } from './cut-prompt.ts';
import { CallError, type ModelRequest, type Reply } from './model.ts';

const STATUS_BY_REASON: [RegExp, Reply['status']][] = [
  [
    /^(stop|end_turn|stop_sequence|eos|eos_token|tool[_-]calls|tool_use|function_call|completed?)$/i,
    'complete',
  ],
  [/^(length|max_tokens|max_output_tokens|model_length|truncated|pause_turn)$/i, 'truncated'],
  [/^(content[_-]filter|refusal|refused|safety)$/i, 'refused'],
  [/^(overflow|context_length_exceeded)$/i, 'overflow'],
];

/** The server broke off, which says nothing of the model. */
const SERVER_FAILURE = /^(error|abort|aborted|cancelled|insufficient_system_resource|load|unload)$/i;

/** The status that a stop reason stands for. An unknown one is never complete. */
export function statusOf(reason: string, who: string): Reply['status'] {
  if (SERVER_FAILURE.test(reason)) throw new CallError(`${who} broke off its reply (${reason}).`, 'passing');
  return STATUS_BY_REASON.find(([known]) => known.test(reason))?.[1] ?? 'invalid';
}

export function toReply(answer: Answer, request: ModelRequest, model: string): Reply {
  const { finish, dropped, firstTokenAt: _, ...content } = answer;
  if (dropped.length > 0) throw new InputError(describeDropped(model, dropped));
  const { unified = 'other', raw } = finish;
  if (unified === 'other' && !raw) {
    throw new CallError(`${model} gave no stop reason, so its reply may have been cut off.`, 'passing');
  }
  // The AI SDK counts Anthropic's unfinished `pause_turn` as a stop.
  const trustRaw = unified === 'other' || unified === 'error' || raw === 'pause_turn';
  const status = statusOf((trustRaw && raw) || unified, model);
  const reply: Reply = { status, ...content, stopReason: raw ?? unified };

  const { usage } = reply;
  if (usage && wasCut(`${request.system ?? ''}\n${request.prompt}`, usage.input)) {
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
