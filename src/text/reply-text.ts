import { parseJson } from './parse-json.ts';

const OPENS = /^\s*(<think(ing)?>|\[THINK\])/i;
const CLOSES = /<\/think(ing)?>|\[\/THINK\]/i;
/** Some servers leave the opening tag out. A closing one is then told from a quoted one by what stands around it. */
const CLOSES_ALONE =
  /(?<![ \t"'`“‘(])(<\/think(ing)?>|\[\/THINK\])|(<\/think(ing)?>|\[\/THINK\])(?=\n\s*\S)/i;
/** gpt-oss's channels, with their marks or without. */
const CHANNELS = /^\s*(<\|start\|>assistant)?<\|channel\|>|^analysis(?=\p{Lu}|.*assistantfinal)/su;
const FINAL_CHANNEL = /(?:<\|channel\|>final.*?<\|message\|>|assistantfinal)(.*?)(?:<\|(?:return|end)\|>|$)/s;

/** A reply without the thinking that it opens with. Thinking that never ends leaves nothing. */
export function withoutThinking(text: string): string {
  if (CHANNELS.test(text)) return FINAL_CHANNEL.exec(text)?.[1]?.trimStart() ?? '';
  const opened = OPENS.test(text);
  const closing = (opened ? CLOSES : CLOSES_ALONE).exec(text);
  if (!closing) return opened ? '' : text;
  const rest = text.slice(closing.index + closing[0].length).trimStart();
  return OPENS.test(rest) ? withoutThinking(rest) : rest;
}

/** The JSON value that a text is, or else the last one in it: a model that thinks aloud ends on its answer. */
export function jsonIn(text: string, parse?: (text: string) => unknown): unknown {
  const whole = parseJson(text, parse);
  if (whole !== undefined) return whole;
  const pieces = text.split('```');
  const fenced =
    pieces.length > 2 && lastJsonSpan(pieces.at(-1) ?? '') === undefined
      ? parseJson(pieces.at(-2)?.replace(/^json/i, '') ?? '', parse)
      : undefined;
  return fenced ?? parseJson(lastJsonSpan(text) ?? '', parse);
}

/** The last object, or list of objects or texts, that is inside no other. One that never closes runs to the end. */
function lastJsonSpan(text: string): string | undefined {
  const [opening, token] = [/\{\s*["}]|\[\s*[{"]/g, /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]/g];
  let span: string | undefined;
  for (let start = opening.exec(text); start; start = opening.exec(text)) {
    token.lastIndex = start.index;
    let depth = 0;
    do {
      const [mark] = token.exec(text) ?? [];
      if (mark === undefined) return text.slice(start.index);
      if (mark.length === 1) depth += '{['.includes(mark) ? 1 : -1;
    } while (depth > 0);
    span = text.slice(start.index, token.lastIndex);
    opening.lastIndex = token.lastIndex;
  }
  return span;
}

/** The JSON object from a text's first brace to its last, for a reply that may have prose around it. */
export function objectIn(text: string): unknown {
  return parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

/** The last flat list that prose gives under a JSON key: a model that thinks aloud ends on its answer. */
export function lastListIn(text: string, key: string): unknown {
  const lists = text.matchAll(new RegExp(String.raw`["']${key}["']\s*:\s*(\[[^[\]]*\]?)`, 'g'));
  return parseJson([...lists].at(-1)?.[1] ?? '');
}
