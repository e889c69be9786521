import { extname } from 'node:path';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { QUERY } from '../../tables/columns.ts';
import { cellOf, readLines, readTable } from '../../tables/read-table.ts';

const TABLES = ['.csv', '.tsv', '.xlsx', '.json', '.jsonl', '.ndjson'];
const TOTAL = /^(grand |genel )?(total|toplam):?$/i;
const HEADER = /^(search )?(terms?|query|queries)$/i;

/** The terms in a table's query column, or in a text file with one a line. */
export async function readTerms(path: string, encoding?: string): Promise<string[]> {
  const terms = TABLES.includes(extname(path).toLowerCase())
    ? await fromTable(path, encoding)
    : fromLines(path, encoding);
  if (terms.length === 0) throw new InputError('there are no terms in it.', { file: shownPath(path) });
  return terms;
}

async function fromTable(path: string, encoding?: string): Promise<string[]> {
  const table = await readTable(path, { columns: { query: QUERY }, encoding });
  const terms = table.rows.map((row) => cellOf(table, row, 'query').trim()).filter(Boolean);
  // A search log's counts often end with their sum.
  return table.head.length > 1 && TOTAL.test(terms.at(-1) ?? '') ? terms.slice(0, -1) : terms;
}

function fromLines(path: string, encoding?: string): string[] {
  const lines = readLines(path, { encoding })
    .split('\n')
    .map((line) => line.trim());
  const tabbed = lines.findIndex((line) => line.includes('\t'));
  if (tabbed !== -1) {
    throw new InputError(
      'this line has several columns. Keep one term a line, or name the file .tsv and give it a "query" header.',
      {
        file: shownPath(path),
        line: tabbed + 1,
      },
    );
  }
  // "#1 dad mug" is a term, so a comment needs a space after its mark.
  const terms = lines.filter((line) => line !== '' && !/^#+( |$)/.test(line));
  return HEADER.test(terms[0] ?? '') ? terms.slice(1) : terms;
}
