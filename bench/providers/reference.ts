// What a recorded response says, read straight from its JSON with none of the product's code.
import type { Exchange, Format } from './cassettes.ts';

/** `outcome` is a reply's status, or how the call fails: `setup`, `final`, `throttled` or `exhausted`. */
export interface Reading {
  outcome: string;
  text?: string;
  tool?: string;
}

// biome-ignore lint/suspicious/noExplicitAny: five providers' JSON, read by path.
type Json = any;
type Said = { text: string; tools: string[]; reason: string };

const textOf = (content: Json): string =>
  Array.isArray(content)
    ? content.map((part) => (part.type === 'text' ? part.text : '')).join('')
    : (content ?? '');

/** Each reads the events of a stream, or a whole body as its one event. */
const READERS: Record<Format, (events: Json[]) => Said> = {
  chat(events) {
    const choices = events.flatMap((event) => event.choices?.slice(0, 1) ?? []);
    const messages = choices.map(({ message, delta }) => (events.length > 1 ? delta : message) ?? {});
    const tools = messages
      .flatMap((message) => message.tool_calls ?? [])
      .flatMap((call) => call.function?.name || []);
    const reason = messages.some(({ refusal }) => refusal)
      ? 'refusal'
      : choices.findLast((choice) => choice.finish_reason)?.finish_reason;
    return {
      text: messages.map(({ content }) => textOf(content)).join(''),
      tools,
      reason: reason ?? (choices.length > 0 ? 'stop' : 'error'),
    };
  },
  responses(events) {
    const {
      output = [],
      status,
      incomplete_details: details,
    } = events.findLast((event) => event.response)?.response ?? events[0];
    const parts = output.flatMap((item: Json) => (item.type === 'message' ? item.content : []));
    return {
      text: parts.map((part: Json) => part.text ?? '').join(''),
      tools: output.flatMap((item: Json) => (item.type === 'function_call' ? item.name : [])),
      reason: parts.some((part: Json) => part.refusal) ? 'refusal' : (details?.reason ?? status),
    };
  },
  messages(events) {
    const blocks = events.flatMap((event) => event.content ?? event.content_block ?? []);
    return {
      text: events
        .map((event) => event.delta?.text ?? textOf(event.content ?? [event.content_block ?? {}]))
        .join(''),
      tools: blocks.flatMap((block) => (block.type === 'tool_use' ? block.name : [])),
      reason: events.map((event) => (event.delta ?? event).stop_reason).findLast(Boolean),
    };
  },
  gemini(events) {
    const candidates = events.flatMap((event) => event.candidates?.slice(0, 1) ?? []);
    const parts = candidates.flatMap(({ content }) => content?.parts ?? []);
    return {
      text: parts.map((part) => (part.thought ? '' : (part.text ?? ''))).join(''),
      tools: parts.flatMap((part) => part.functionCall?.name ?? []),
      reason: events[0].promptFeedback?.blockReason
        ? 'refusal'
        : candidates.findLast((each) => each.finishReason)?.finishReason,
    };
  },
  converse(events) {
    const parts = events.flatMap(
      (event) => event.output?.message.content ?? event.delta ?? event.start ?? [],
    );
    return {
      text: parts
        .map(
          (part) =>
            part.text ?? part.citationsContent?.content?.map((cited: Json) => cited.text).join('') ?? '',
        )
        .join(''),
      tools: parts.flatMap(({ toolUse }) =>
        toolUse?.name && toolUse.type !== 'server_tool_use' ? toolUse.name : [],
      ),
      reason: events.findLast((event) => event.stopReason)?.stopReason,
    };
  },
};

const REASONS: [RegExp, string][] = [
  [/^(stop|end_turn|stop_sequence|tool_calls|tool_use|completed?|eos)$/i, 'complete'],
  [/length|max_|pause_turn/i, 'truncated'],
  [/refusal|filter|safety|guardrail|recitation|prohibited|blocklist|spii|armor/i, 'refused'],
  [/^(queued|in_progress|error|failed)$/, 'passing'],
];

/** The errors in the two public collections, model-labelled. Any other 4xx fails its call, or stops for the user. */
const ERRORS: [RegExp, string][] = [
  [/tool_use_failed/, 'invalid'],
  [/Token limit reached/, 'truncated'],
  [/context (length|window)|too long|exceeds (the )?maximum/, 'overflow'],
  [/PerDay/, 'exhausted'],
  [/^429/, 'throttled'],
  [
    /^40[134]|api key|model_not_found|model identifier|'temperature'|effort level|Unsupported value/i,
    'setup',
  ],
];

export function referenceReading({ status, body, stream, format }: Exchange): Reading {
  if (!stream && !body.toString().trimStart().startsWith('{')) return { outcome: 'passing' };
  const events: Json[] = stream ? eventsIn(body, format) : [JSON.parse(body.toString())];
  const error = events.find((event) => event.error);
  if (status >= 400 || error) {
    const said = `${status} ${JSON.stringify(error ?? events[0])}`;
    return {
      outcome:
        ERRORS.find(([words]) => words.test(said))?.[1] ?? (status === 200 ? 'passing' : 'final|setup'),
    };
  }
  const { text, tools, reason } = READERS[format](events);
  const outcome = REASONS.find(([words]) => words.test(reason))?.[1] ?? 'invalid';
  return outcome === 'complete' ? { outcome, text, tool: tools[0] } : { outcome };
}

function eventsIn(body: Buffer, format: Format): Json[] {
  if (format !== 'converse')
    return Array.from(body.toString().matchAll(/^(?:data|error): ?(\{.*)$/gm), ([, json = '']) =>
      JSON.parse(json),
    );
  const events = [];
  // AWS frames an event as its length, its headers' length, a checksum, the headers, the JSON and a checksum.
  for (let at = 0; at < body.length; at += body.readUInt32BE(at)) {
    events.push(
      JSON.parse(body.toString('utf8', at + 12 + body.readUInt32BE(at + 4), at + body.readUInt32BE(at) - 4)),
    );
  }
  return events;
}
