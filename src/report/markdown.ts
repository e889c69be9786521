import type { Block, Document } from './document.ts';
import { printable, printableLine } from './terminal.ts';

/** Text that no renderer turns into markup, a link, a mention or a reference. */
function plain(text: string): string {
  return printableLine(text)
    .trim()
    .replace(/[\\`*_[\]<>|~&$!#]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= )/gi, '\\$&')
    .replace(/[@#](?=\w)/g, '$&\u2060');
}

/** A fence longer than any run of backticks inside. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${printable(text)}\n${fence}`;
}

function table({ head, rows, align = 'l' }: Block & { type: 'table' }): string {
  const columns = rows.reduce((most, row) => Math.max(most, row.length), head?.length ?? 0);
  const line = (cell: (column: number) => string) =>
    `| ${Array.from({ length: columns }, (_, column) => cell(column)).join(' | ')} |`;
  const [first = '', ...rest] = [head ?? [], ...rows].map((row) =>
    line((column) => plain(row[column] ?? '')),
  );
  return [first, line((column) => (align[column] === 'l' ? ':--' : '--:')), ...rest].join('\n');
}

function render(block: Block): string {
  switch (block.type) {
    case 'heading':
      return `### ${block.badge ? `${plain(block.badge)}: ` : ''}${plain(block.text)}`;
    case 'text':
      return block.tone === 'quiet' ? `<sub>${plain(block.text)}</sub>` : plain(block.text);
    case 'list':
      return block.items.map((item) => `- ${plain(item)}`).join('\n');
    case 'table':
      return table(block);
    case 'verbatim':
      return fenced(block.text);
    case 'next':
      return `Next${block.why ? `, to ${plain(block.why)}` : ''}:\n\n${fenced(block.command, 'sh')}`;
  }
}

/** GitHub takes 65,536 characters in a comment. */
const MOST_CHARACTERS = 60_000;

/** Markdown that fits a pull-request comment. What does not fit is left off at the end, and it says so. */
export function renderMarkdown(document: Document): string {
  let text = '';
  for (const block of document) {
    const next = `${render(block)}\n\n`;
    if (text.length + next.length > MOST_CHARACTERS) return `${text}The rest is too long for a comment.\n`;
    text += next;
  }
  return `${text.trimEnd()}\n`;
}
