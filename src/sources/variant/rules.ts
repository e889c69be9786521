/** A list item of a template. */
export interface Rule {
  /** Where it begins, from 1. */
  line: number;
  /** Its words on one line, without the marker. */
  text: string;
  /** Where it ends in the template. */
  end: number;
  /** The template with it, and any items nested in it, left out. */
  without: string;
}

const TAG = /\{%[\s\S]*?%\}/g;
const ITEM = /^(\s*)(?:[-*+•]|\d+[.)])\s+(?=\S)/;
/** Their bodies are not rules: a loop lists candidates, and a comment is never sent. */
const OPENS = /^\{%-?\s*(for|tablerow|comment)\b/;
const CLOSES = /^\{%-?\s*end(for|tablerow|comment)\b/;
/** A code fence holds a sample, such as of the reply's format. */
const FENCED = /^[ \t]*(```|~~~).*\n[\s\S]*?^[ \t]*\1/gm;

interface Line {
  /** The line without its tags and without anything that cannot be a rule. */
  prose: string;
  start: number;
  end: number;
}

/** The list items of a Liquid template, each with the template that is left without it. */
export function rulesOf(template: string): Rule[] {
  const hidden = hiddenIn(template);
  const piece = (start: number, end: number, wanted: number) =>
    template
      .slice(start, end)
      .split('')
      .filter((_, index) => hidden[start + index] === wanted)
      .join('');
  const lines = [...template.matchAll(/[^\n]*\n|[^\n]+/g)].map(({ 0: text, index: start }): Line => {
    const end = start + text.length;
    return { prose: piece(start, end, 0).trimEnd(), start, end };
  });

  return lines.flatMap(({ prose, start }, index) => {
    const [marker, indent = ''] = ITEM.exec(prose) ?? [];
    if (marker === undefined) return [];
    const own = lines.slice(index, lastLineOf(lines, index, indent.length) + 1);
    const end = own.at(-1)?.end ?? start;
    const text = own
      .map((line) => line.prose)
      .join(' ')
      .slice(marker.length)
      .replace(/\s+/g, ' ');
    // Its tags stay, so that an `if` that opens or closes on these lines still has its other half.
    return {
      line: index + 1,
      text,
      end,
      without: template.slice(0, start) + piece(start, end, 1) + template.slice(end),
    };
  });
}

/** Marks the characters of tags, loops, comments and code fences with 1. */
function hiddenIn(template: string): Uint8Array {
  const hidden = new Uint8Array(template.length);
  const opened: number[] = [];
  for (const { 0: tag, index } of template.matchAll(TAG)) {
    if (OPENS.test(tag)) opened.push(index);
    hidden.fill(1, (CLOSES.test(tag) ? opened.pop() : undefined) ?? index, index + tag.length);
  }
  for (const { 0: block, index } of template.matchAll(FENCED)) hidden.fill(1, index, index + block.length);
  return hidden;
}

/** An item runs on over deeper lines, and over an unindented one that goes on with its sentence. */
function lastLineOf(lines: Line[], first: number, indent: number): number {
  let last = first;
  for (let index = first + 1; index < lines.length; index++) {
    const prose = lines[index]?.prose ?? '';
    if (prose === '') continue;
    const unfinished = last === index - 1 && !/[.!?]["”)]?$/.test(lines[last]?.prose ?? '');
    const wrapped = unfinished && /^\s*[\p{Ll}"“(]/u.test(prose);
    if (prose.search(/\S/) <= indent && !wrapped) break;
    last = index;
  }
  return last;
}

/** The list items that read as instructions, and not as the names of classes or fields. */
export function instructionsOf(template: string): Rule[] {
  return rulesOf(template).filter(({ text }) => text.split(' ').length >= 3);
}

/** The template with more rules: after its own, or else before the case, or else at its end. They stay plain text. */
export function withRules(template: string, rules: string[]): string {
  const list = rules.map((rule) => `- ${rule.replace(/\s+/g, ' ').replace(/\{(?=[{%])/g, '{ ')}\n`).join('');
  const put = (at: number, text: string) =>
    `${template.slice(0, at)}${at > 0 && template[at - 1] !== '\n' ? '\n' : ''}${text}${template.slice(at)}`;
  const listEnds = [
    ...instructionsOf(template).flatMap(({ text, end }) => (/[.!]["”)]?$/.test(text) ? end : [])),
    ...[...template.matchAll(/^Rules:\n(- .*\n)+/gm)].map(({ 0: text, index }) => index + text.length),
  ].filter((at) => isOutsideTags(template, at));
  if (listEnds.length > 0) return put(Math.max(...listEnds), list);
  const firstOfCase = template.search(/\{[{%][^}]*\b(query|candidates|messages|fields)\b/);
  if (firstOfCase < 0) return put(template.length, `\nRules:\n${list}`);
  // A line that ends in a colon, or is a heading or a ruled line, introduces the next.
  const starts = [...template.slice(0, firstOfCase).matchAll(/(?<!(:|^#.*|^[-=]{3,})\s*)\n/gm)].map(
    ({ index }) => index + 1,
  );
  return put(
    starts.findLast((at) => isOutsideTags(template, at) && isOutsideQuotes(template, at)) ?? 0,
    `Rules:\n${list}\n`,
  );
}

function isOutsideTags(template: string, at: number): boolean {
  const tags =
    template.slice(0, at).match(/\{%-?\s*(end)?(if|unless|case|for|tablerow|capture|comment|raw)\b/g) ?? [];
  return (
    2 * tags.filter((tag) => tag.includes('end')).length === tags.length &&
    template.lastIndexOf('{%', at - 1) <= template.lastIndexOf('%}', at)
  );
}

/** Inside what sets the input apart, a rule would be read as a part of it. */
function isOutsideQuotes(template: string, at: number): boolean {
  const [before, after] = [template.slice(0, at), template.slice(at)];
  const isOpen = (name: string) => before.lastIndexOf(`<${name}`) > before.lastIndexOf(`</${name}>`);
  return (
    (before.match(/```|"{3}/g) ?? []).length % 2 === 0 &&
    ![...after.matchAll(/<\/([\w-]+)>/g)].some(([, name = '']) => isOpen(name))
  );
}
