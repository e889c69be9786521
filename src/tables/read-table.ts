import { extname } from 'node:path';
import { InputError } from '../errors.ts';
import { readText, shownPath } from '../files/read-text.ts';
import { termKey } from '../text/term.ts';
import { type Columns, placeColumns } from './columns.ts';
import { parseDelimited } from './delimited.ts';
import type { Grid, Row } from './grid.ts';
import { parseJsonLines } from './json-lines.ts';
import { looksLikeQrels, parseQrels } from './qrels.ts';

export type { Row };

export interface TableOptions<Key extends string> {
  /** The wanted columns, such as `{ query: QUERY, answer: { names: ['reply'], optional: true } }`. */
  columns: Columns<Key>;
  /** Default: UTF-8. */
  encoding?: string;
  /** What an error calls the setting for the encoding. Default: `--encoding`. */
  encodingSetting?: string;
  /** The sheet of a workbook. Default: the only one with the wanted columns. */
  sheet?: string;
  /** Read in place of the file, which may not be there yet. */
  text?: string;
  /** Headers of columns to read as if they had none. */
  ignore?: string[];
}

export interface Table<Key extends string = string> {
  /** The path as errors show it. */
  file: string;
  head: string[];
  headLine: number;
  /** The place in `head` of each wanted column that is there. */
  at: Partial<Record<Key, number>>;
  /** Without empty rows, comments and repeats of the header. */
  rows: Row[];
}

/** The text of a wanted column; empty when the cell or the column is missing. */
export function cellOf<Key extends string>(table: Table<Key>, row: Row, key: Key): string {
  const place = table.at[key];
  return place === undefined ? '' : (row.cells[place] ?? '');
}

/** Reads CSV, TSV, xlsx, JSON Lines or TREC qrels (as the columns query, id and label). */
export async function readTable<Key extends string>(
  path: string,
  options: TableOptions<Key>,
): Promise<Table<Key>> {
  const file = shownPath(path);
  const grid = await readGrid(path, options);
  if (!grid?.header.cells.some(Boolean)) throw new InputError('the file is empty.', { file });
  const { cells: written, line: headLine } = grid.header;
  const ignored = new Set(options.ignore?.map(termKey));
  const head = written.map((name) => (ignored.has(termKey(name)) ? '' : name));
  const unknown = options.ignore?.find((name) => !written.some((other) => termKey(other) === termKey(name)));
  if (unknown !== undefined)
    throw new InputError(`there is no column "${unknown}" to ignore.`, { file, line: headLine });
  const at = placeColumns(head, options.columns, { file, line: headLine });

  const rows = grid.rows.filter(({ cells, line }) => {
    const comment = cells.length === 1 && head.length > 1 && /^(#|```$)/.test(cells[0] ?? '');
    if (comment || !cells.some(Boolean)) return false;
    if (cells.length > head.length && cells.slice(head.length).some(Boolean)) {
      throw new InputError(
        `this row has ${cells.length} cells, but the header has ${head.length}. ` +
          'Put quotes around a cell that holds the separator.',
        { file, line },
      );
    }
    return head.length === 1 || !written.every((name, place) => name === cells[place]);
  });
  return { file, head, headLine, at, rows };
}

async function readGrid(path: string, options: TableOptions<string>): Promise<Grid | undefined> {
  const file = shownPath(path);
  const extension = extname(path).toLowerCase();
  if (extension === '.xlsx' || extension === '.xlsm') {
    const { readWorkbook } = await import('./workbook.ts');
    return readWorkbook(path, options.columns, options.sheet);
  }
  if (['.xls', '.ods', '.numbers', '.parquet'].includes(extension)) {
    throw new InputError(`${extension} files cannot be read. Save it as .xlsx or .csv.`, { file });
  }
  const text = options.text?.replace(/\r\n?/g, '\n') ?? readLines(path, options);
  if (['.jsonl', '.ndjson', '.json'].includes(extension) || /^\s*(\[\s*)?\{\s*"/.test(text)) {
    return parseJsonLines(text, file);
  }
  if (extension === '.qrels' || looksLikeQrels(text)) return parseQrels(text, file);
  return parseDelimited(text, file, options.columns);
}

/** A text file with every line break as \n. */
export function readLines(
  path: string,
  { encoding, encodingSetting = '--encoding' }: Pick<TableOptions<string>, 'encoding' | 'encodingSetting'>,
): string {
  const remedy = `Save it as UTF-8, or name its encoding with ${encodingSetting}, such as windows-1254 or utf-16le.`;
  const text = readText(path, { encoding, remedy });
  if (text.includes('\0'))
    throw new InputError(`this is not plain text. ${remedy}`, { file: shownPath(path) });
  return text.replace(/\r\n?/g, '\n');
}
