import { parseJson } from './parse-json.ts';

/** A reply without its thinking block. Some servers leave the opening tag out; an unclosed block leaves nothing. */
export function withoutThinking(text: string): string {
  if (!text.includes('<')) return text;
  const closing = [...text.matchAll(/<\/think(?:ing)?>/gi)].at(-1);
  const rest = closing ? text.slice(closing.index + closing[0].length).trimStart() : text;
  return /^\s*<think(?:ing)?>/i.test(rest) ? '' : rest;
}

/** The JSON value that a text is, or that its one code fence holds; undefined if there is none. */
export function jsonIn(text: string, parse?: (text: string) => unknown): unknown {
  const pieces = text.split('```');
  const whole = parseJson(text, parse);
  return whole === undefined && pieces.length === 3
    ? parseJson(pieces[1]?.replace(/^json/i, '') ?? '', parse)
    : whole;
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
