import { styleText } from 'node:util';
import stringWidth from 'fast-string-width';
import type { Block, Document, Tone } from './document.ts';

const COLOURS = { good: 'green', bad: 'red', warning: 'yellow', quiet: 'dim' } as const;

/** Shows control and direction characters as escapes, so that users' text cannot steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** `printable`, on one line. */
export function printableLine(text: string): string {
  return printable(text.replace(/\s*[\r\n\t]\s*/g, ' '));
}

export interface TerminalOptions {
  colour: boolean;
  /** Prose wraps at this column; without it, a paragraph is one line. */
  columns?: number;
}

export function renderTerminal(document: Document, { colour, columns }: TerminalOptions): string {
  const paint = (text: string, tone?: Tone | 'bold') =>
    colour && tone
      ? styleText(tone === 'bold' ? tone : COLOURS[tone], text, { validateStream: false })
      : text;
  const prose = (text: string, indent = '') => wrap(printableLine(text), columns, indent);

  const render = (block: Block): string => {
    switch (block.type) {
      case 'heading': {
        const badge = block.badge ? `${paint(block.badge, block.tone)}  ` : '';
        const indent = ' '.repeat(block.badge ? block.badge.length + 2 : 0);
        return paint(`${badge}${prose(block.text, indent)}`, 'bold');
      }
      case 'text':
        return paint(prose(block.text), block.tone);
      case 'list':
        return block.items.map((item) => prose(`- ${item}`, '  ')).join('\n');
      case 'table': {
        const lines = layOut(block);
        return lines.map((line, row) => (block.head && row === 0 ? paint(line, 'quiet') : line)).join('\n');
      }
      case 'verbatim':
        return printable(block.text.replaceAll('\r\n', '\n'));
      case 'next':
        return `Next: ${paint(printableLine(block.command), 'bold')}${block.why ? `  (${printableLine(block.why)})` : ''}`;
    }
  };
  const runsOn = (block: Block, before: Block) =>
    before.type === 'text'
      ? block.type === 'text' || block.type === 'list'
      : before.type === 'next' ||
        (before.type === 'heading' && block.type === 'text' && block.tone === 'quiet');
  return document
    .map((block, index) => {
      const before = document[index - 1];
      return `${before && !runsOn(block, before) ? '\n' : ''}${render(block)}\n`;
    })
    .join('');
}

function wrap(text: string, columns: number | undefined, indent: string): string {
  if (!columns) return text;
  const width = Math.max(20, Math.min(columns, 110) - indent.length);
  return text.replace(new RegExp(`(?![^\\n]{1,${width}}$)([^\\n]{1,${width}}) `, 'g'), `$1\n${indent}`);
}

function layOut({ head, rows, align = 'l' }: Block & { type: 'table' }): string[] {
  const cells = (head ? [head, ...rows] : rows).map((row) => row.map(printableLine));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  }
  const pad = (cell: string, column: number) => {
    const space = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
    return align[column] === 'l' ? cell + space : space + cell;
  };
  return cells.map((row) => row.map(pad).join('   ').trimEnd());
}
