/** A reply without its thinking block. Some servers leave the opening tag out; an unclosed block leaves nothing. */
export function withoutThinking(text: string): string {
  if (!text.includes('<')) return text;
  const closing = [...text.matchAll(/<\/think(?:ing)?>/gi)].at(-1);
  const rest = closing ? text.slice(closing.index + closing[0].length).trimStart() : text;
  return /^\s*<think(?:ing)?>/i.test(rest) ? '' : rest;
}

/** The JSON value that a text is, or that its one code fence holds; undefined if there is none. */
export function jsonIn(text: string): unknown {
  const pieces = text.split('```');
  const fenced = pieces.length === 3 ? pieces[1]?.replace(/^json/i, '') : undefined;
  for (const source of fenced === undefined ? [text] : [text, fenced]) {
    try {
      return JSON.parse(source);
    } catch {}
  }
  return undefined;
}
