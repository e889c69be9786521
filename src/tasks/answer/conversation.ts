import * as z from 'zod';
import type { Message } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { valueAt } from '../../text/dotted-path.ts';
import { formatExact, parseKeepingDigits } from '../../text/exact-json.ts';
import { isRecord, structureIn } from './json-values.ts';
import { callsIn, type WantedCall } from './tool-calls.ts';

const ROLES: Record<string, Message['role']> = {
  system: 'system',
  developer: 'system',
  user: 'user',
  human: 'user',
  assistant: 'assistant',
  tool: 'tool',
};

const turn = z.object({
  role: z.string(),
  content: z
    .union([z.string(), z.array(z.looseObject({ type: z.string(), text: z.string().optional() }))])
    .nullish(),
  tool_calls: z.array(z.looseObject({ id: z.string().optional() })).nullish(),
  toolCalls: z.array(z.looseObject({ id: z.string().optional() })).nullish(),
  tool_call_id: z.string().nullish(),
  toolCallId: z.string().nullish(),
});

/** The conversation in a cell: a list of messages, or a request that holds one. Undefined for any other text. */
export function conversationIn(cell: string): Message[] | undefined {
  const value = /"role"/.test(cell) ? structureIn(cell) : undefined;
  const list = isRecord(value) ? value.messages : value;
  return Array.isArray(list) && list.some((each) => isRecord(each) && 'role' in each)
    ? list.map(readMessage)
    : undefined;
}

/** The assistant's message in a logged response of Chat Completions. */
export function responseIn(cell: string): Message | undefined {
  const value = structureIn(cell);
  const choice = ['choices[0]', 'body.choices[0]', '[0]'].map((path) => valueAt(value, path)).find(isRecord);
  // A reply that was cut off is no right answer.
  const isWhole = /^(stop|tool_calls)$/.test(String(choice?.finish_reason ?? 'stop'));
  return choice?.message && isWhole ? readMessage(choice.message, 0) : undefined;
}

function readMessage(given: unknown, index: number): Message {
  const fail = (why: string): never => {
    throw new InputError(`message ${index + 1} ${why}.`);
  };
  const {
    role,
    content,
    tool_calls,
    toolCalls: calls = tool_calls,
    tool_call_id,
    toolCallId = tool_call_id,
  } = turn.safeParse(given).data ?? fail('must have a "role" and a "content" of text');
  const toolCalls = calls?.map(({ id = `call_${index}`, ...call }) => {
    const [{ name, arguments: input = {} }] = (callsIn(call) ?? fail('has a tool call with no name')) as [
      WantedCall,
    ];
    return { id, name, input: parseKeepingDigits(formatExact(input)) };
  });
  return {
    role:
      ROLES[role.toLowerCase()] ??
      fail(`has the role "${role}", which is none of system, user, assistant and tool`),
    content:
      typeof content === 'string'
        ? content
        : (content ?? [])
            .map(({ type, text }) => text ?? fail(`has a part of the type "${type}". Only text can be sent`))
            .join('\n'),
    toolCalls: toolCalls?.length ? toolCalls : undefined,
    toolCallId: toolCallId ?? undefined,
  };
}

/** A conversation as a case: its last user turn, all that is sent, and the assistant's reply if it ends on one. */
export function caseOfConversation(turns: Message[]): {
  query: string;
  messages?: Message[];
  reply?: Message;
} {
  const reply = turns.at(-1)?.role === 'assistant' ? turns.at(-1) : undefined;
  const messages = turns.slice(0, turns.findLastIndex(({ role }) => role !== 'assistant') + 1);
  const query = messages.findLast(({ role }) => role === 'user')?.content;
  if (!query) throw new InputError('the conversation has no user message to answer.');
  return { query, messages: messages.length > 1 ? messages : undefined, reply };
}
