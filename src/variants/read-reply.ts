import { messageOf } from '../errors.ts';
import type { CaseInput, Reply } from '../models/model.ts';
import { clip } from '../text/phrases.ts';
import { jsonIn, withoutThinking } from '../text/reply-text.ts';
import { type Decision, invalid, selection } from './decision.ts';

/** What a parser is given besides the reply's text. */
export interface ParserContext extends CaseInput {
  toolCall?: Reply['toolCall'];
}

type Parsed = (string | number)[] | { accept: (string | number)[] } | string;

/** Turns a reply into candidate ids, or for an answer case into the text to check. Throwing makes it invalid. */
export type Parser = (text: string, context: ParserContext) => Parsed | Promise<Parsed>;

/** What one call was shown. */
export interface Shown {
  kind: 'select' | 'answer';
  input: CaseInput;
  /** Where each shown candidate stands in its case. */
  positions: number[];
}

export async function readReply(reply: Reply, shown: Shown, parser?: Parser): Promise<Decision> {
  if (reply.status !== 'complete') {
    // How a cut reply ends tells a limit that is too low from a model that runs on.
    const cut = reply.status === 'truncated' && reply.text !== '';
    const ending = cut ? `ending "…${reply.text.slice(-30).toWellFormed()}"` : '';
    return {
      kind: 'unusable',
      reason: reply.status,
      detail: [clip(reply.stopReason ?? '', 200), ending].filter(Boolean).join(', '),
    };
  }
  if (reply.accept && shown.kind === 'select') return byId(reply.accept, shown);
  if (!parser) {
    const text = reply.toolCall ? JSON.stringify(reply.toolCall.input) : withoutThinking(reply.text);
    return shown.kind === 'answer' ? answer(text) : byNumber(acceptList(text), shown);
  }
  let parsed: unknown;
  try {
    // A copy, since a parser that sorts the candidates would otherwise change what `positions` means.
    const candidates = [...shown.input.candidates];
    parsed = await parser(reply.text, { ...shown.input, candidates, toolCall: reply.toolCall });
  } catch (error) {
    return invalid(`the parser threw: ${clip(messageOf(error), 200)}`);
  }
  if (shown.kind === 'answer') {
    return typeof parsed === 'string' ? answer(parsed) : invalid('the parser returned no text');
  }
  const ids = listIn(parsed);
  return ids ? byId(ids, shown) : invalid('the parser returned no list of ids');
}

/** An empty answer would pass every "must not contain" check. */
function answer(text: string): Decision {
  return text.trim() === '' ? invalid('the reply is empty') : { kind: 'answer', text };
}

function listIn(value: unknown): unknown[] | undefined {
  const list = Array.isArray(value) ? value : (value as { accept?: unknown } | null | undefined)?.accept;
  return Array.isArray(list) ? list : undefined;
}

/** Among prose, the last list counts: a model that thinks aloud ends on its answer. */
function acceptList(text: string): unknown[] | undefined {
  const whole = jsonIn(text);
  if (whole !== undefined) return listIn(whole);
  const last = [...text.matchAll(/["']accept["']\s*:\s*(\[[^[\]]*\]?)/g)].at(-1)?.[1];
  return listIn(last && jsonIn(last));
}

function byNumber(list: unknown[] | undefined, { positions }: Shown): Decision {
  if (!list) return invalid('the reply holds no {"accept": [...]}');
  return choose(list, (n) =>
    typeof n === 'number' || (typeof n === 'string' && /^\d+$/.test(n))
      ? positions[Number(n) - 1]
      : undefined,
  );
}

function byId(ids: unknown[], { input, positions }: Shown): Decision {
  const known = new Map(input.candidates.map((candidate, index) => [candidate.id, positions[index]]));
  return choose(ids, (id) => (typeof id === 'object' ? undefined : known.get(String(id))));
}

function choose(named: unknown[], positionOf: (name: unknown) => number | undefined): Decision {
  const positions: number[] = [];
  for (const name of named) {
    const position = positionOf(name);
    if (position === undefined) {
      return invalid(`the reply names ${clip(String(JSON.stringify(name)), 60)}, which is no candidate`);
    }
    positions.push(position);
  }
  return selection(positions);
}
