import { InputError, messageOf } from '../../errors.ts';
import type { Reply, ToolCall } from '../../models/model.ts';
import {
  type Decision,
  invalid,
  isUnusable,
  type Unusable,
  type UnusableKind,
} from '../../tasks/common/decision.ts';
import type { TemplateInput } from '../../tasks/common/items.ts';
import type { Part } from '../../tasks/common/task.ts';
import { taskOf } from '../../tasks/index.ts';
import { clip } from '../../text/phrases.ts';
import { withoutThinking } from '../../text/reply-text.ts';

/** What a parser is given besides the reply's text. An answer case has no `candidates`. */
export interface ParserContext extends TemplateInput {
  /** The first of `toolCalls`. */
  toolCall?: ToolCall;
  toolCalls: ToolCall[];
}

type Parsed = (string | number)[] | { accept: (string | number)[] } | string;

/**
 * Turns a reply into item ids, or for an answer case into the text to check. Throwing makes the reply invalid.
 *
 * @example
 * const parse: Parser = (text) => JSON.parse(text).matches.map((match: { sku: string }) => match.sku);
 */
export type Parser = (text: string, context: ParserContext) => Parsed | Promise<Parsed>;

type TaskPart = Part & { kind: string };

/** The decision in the replies to a case's parts. One unusable part makes the whole unusable. */
export async function readReplies(replies: Reply[], parts: TaskPart[], parser?: Parser): Promise<Decision> {
  const decisions: Decision[] = [];
  for (const [index, part] of parts.entries())
    decisions.push(await readReply(replies[index] as Reply, part, parser));
  const whole = decisions.length === 1 ? decisions[0] : decisions.find(isUnusable);
  const decision = whole ?? taskOf(parts[0] as TaskPart).join?.(decisions);
  if (!decision) throw new Error('A task that gives a case several parts must `join` their decisions.');
  return decision;
}

export async function readReply(reply: Reply, part: TaskPart, parser?: Parser): Promise<Decision> {
  if (reply.status !== 'complete') return unfinished(reply, reply.status);
  const task = taskOf(part);
  if (reply.accept && task.readIds) return task.readIds(reply.accept, part);
  const toolCalls = reply.toolCalls ?? (reply.toolCall ? [reply.toolCall] : []);
  if (!parser) {
    // The arguments of several calls make a list, which no check on one call's takes for right.
    const inputs = toolCalls.map(({ input }) => input);
    const text =
      inputs.length === 0
        ? withoutThinking(reply.text)
        : JSON.stringify(inputs.length === 1 ? inputs[0] : inputs);
    return task.read(text, part, {
      calls: reply.toolCalls,
      said: inputs.length > 0 ? withoutThinking(reply.text).trim() : undefined,
    });
  }

  let parsed: unknown;
  try {
    // A copy, so that a parser which sorts or edits its input cannot change how the reply is read.
    const input = structuredClone(part.input) as TemplateInput;
    parsed = await parser(reply.text, { ...input, toolCall: toolCalls[0], toolCalls });
  } catch (error) {
    // A parser that could not be run at all is no fault of the reply.
    if (error instanceof InputError) throw error;
    return invalid(`the parser threw: ${clip(messageOf(error), 200)}`);
  }
  if (task.readIds) return task.readIds(parsed, part);
  return typeof parsed === 'string'
    ? task.read(parsed, part, { calls: reply.toolCalls })
    : invalid('the parser returned no text');
}

function unfinished({ text, stopReason = '' }: Reply, reason: UnusableKind): Unusable {
  // How a cut reply ends tells a limit that is too low from a model that runs on.
  const ending = reason === 'truncated' && text !== '' ? `ending "…${text.slice(-30).toWellFormed()}"` : '';
  return { kind: 'unusable', reason, detail: [clip(stopReason, 200), ending].filter(Boolean).join(', ') };
}
