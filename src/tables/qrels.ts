import { InputError } from '../errors.ts';
import type { Grid, Row } from './grid.ts';

/**
 * The format has no quoting, and some readers take no comment. So a line whose query and id are percent-encoded
 * has this in its second column, which every reader ignores.
 */
const ENCODED = '00';

/** trec_eval reads this grade as "in the pool, but not judged". */
export const UNJUDGED = -1;

/** Qrels have no header and no fixed extension, so their first record tells them apart. */
export function looksLikeQrels(text: string): boolean {
  const first = /^[ \t]*[^#\s].*/m.exec(text)?.[0] ?? '';
  return /^\s*\S+\s+Q?\d+(\.\d+)?\s+\S+\s+-?\d+(\.\d+)?\s*$/i.test(first);
}

/** TREC qrels: `query iteration id grade`, with comments on lines of their own. */
export function parseQrels(text: string, file: string): Grid {
  const allEncoded = text.startsWith('# Queries and ids are percent-encoded.');
  const rows: Row[] = [];
  for (const [index, source] of text.split('\n').entries()) {
    const words = source.trim().split(/\s+/);
    const [query = '', iteration, id = '', grade = ''] = words;
    const decode = allEncoded || iteration === ENCODED ? decodeWord : String;
    if (query === '' || query.startsWith('#')) continue;
    if (words.length !== 4 || !Number.isFinite(Number(grade))) {
      throw new InputError('a qrels line must have four parts: query, 0, id and a numeric grade.', {
        file,
        line: index + 1,
      });
    }
    const label = Number(grade) === UNJUDGED ? '' : grade;
    rows.push({ line: index + 1, cells: [decode(query), decode(id), label] });
  }
  return { header: { line: 1, cells: ['query', 'id', 'label'] }, rows };
}

function decodeWord(word: string): string {
  return new URLSearchParams(`word=${word.replace(/[+&]/g, encodeURIComponent)}`).get('word') ?? word;
}

export function formatQrels(records: { query: string; id: string; grade: number }[]): string {
  const word = (text: string) => text.replace(/[\s\p{Cc}%#]/gu, encodeURIComponent);
  // One query must be spelled alike on all of its lines, so every line is encoded or none is.
  const encoded = records.some(({ query, id }) => /^#|[\s\p{Cc}]/u.test(query + id));
  const line = ({ query, id, grade }: (typeof records)[number]) =>
    encoded ? `${word(query)} ${ENCODED} ${word(id)} ${grade}\n` : `${query} 0 ${id} ${grade}\n`;
  return records.map(line).join('');
}
