import { extname } from 'node:path';
import Papa from 'papaparse';
import { InputError } from '../errors.ts';
import { shownPath } from '../files/read-text.ts';
import { writeWhole } from '../files/write.ts';
import { isObject } from '../text/dotted-path.ts';
import { asJsonCell, guardCell } from './cell-guard.ts';
import { looksLikeRows } from './delimited.ts';

/** A string stays text in a spreadsheet, however much it looks like a number or a formula. */
export type Cell = string | number | boolean | undefined;

type Format = (head: string[], rows: Cell[][]) => Buffer | Promise<Buffer>;

const FORMATS: Record<string, Format> = {
  '.csv': (head, rows) => delimited([head, ...rows], ','),
  '.tsv': (head, rows) => delimited([head, ...rows], '\t'),
  '.xlsx': async (head, rows) => (await import('./write-workbook.ts')).formatWorkbook(head, rows),
  '.jsonl': jsonLines,
  '.ndjson': jsonLines,
};

const BATCH = 500;

/** Writes .csv, .tsv, .xlsx or .jsonl, so that a spreadsheet changes nothing and `readTable` gives it all back. */
export async function writeTable(path: string, head: string[], given: (Cell | object)[][]): Promise<void> {
  const keepsJson = extname(path).toLowerCase() === '.jsonl';
  const isNested = (row: unknown[]) => !keepsJson && row.some(isObject);
  const rows = given.map((row) =>
    isNested(row) ? row.map((cell) => (isObject(cell) ? JSON.stringify(cell) : cell)) : row,
  ) as Cell[][];
  const format = FORMATS[extname(path).toLowerCase()];
  if (!format) {
    throw new InputError('the name must end in .csv, .tsv, .xlsx or .jsonl.', { file: shownPath(path) });
  }
  await writeWhole(path, await format(head, rows));
}

/** Turns rows into bytes a batch at a time, since a large table as one string takes several times the memory. */
function inBatches(rows: Cell[][], format: (batch: Cell[][]) => string): Buffer[] {
  return Array.from({ length: Math.ceil(rows.length / BATCH) }, (_, index) =>
    Buffer.from(format(rows.slice(index * BATCH, (index + 1) * BATCH))),
  );
}

function delimited(rows: Cell[][], delimiter: string): Buffer {
  // A fourth decimal keeps 1.249 from being read as a thousand and more.
  const text = (cell: Cell) =>
    typeof cell === 'string'
      ? guardCell(cell, false)
      : String(cell ?? '').replace(/^-?[1-9]\d{0,2}\.\d{3}$/, '$&0');
  const cellsOf = (row: Cell[]) => {
    const cells = row.map(text);
    return looksLikeRows(cells, delimiter)
      ? cells.map((cell, place) => (cell.includes('\n') ? asJsonCell(String(row[place])) : cell))
      : cells;
  };
  const config = { delimiter, quotes: (cell: string) => /[,;\t]/.test(cell) };
  const batches = inBatches(rows, (batch) => `${Papa.unparse(batch.map(cellsOf), config)}\r\n`);
  // Without a byte-order mark, Excel reads UTF-8 in the system's code page.
  return Buffer.concat([Buffer.from('\ufeff'), ...batches]);
}

function jsonLines(head: string[], rows: Cell[][]): Buffer {
  // In a check on JSON, null is a value.
  const record = (row: Cell[]) =>
    Object.fromEntries(
      head.map((name, place) => [name, row[place] ?? (/^(not )?json\./.test(name) ? undefined : null)]),
    );
  return Buffer.concat(
    inBatches(rows, (batch) => batch.map((row) => `${JSON.stringify(record(row))}\n`).join('')),
  );
}
