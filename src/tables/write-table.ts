import { mkdirSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import Papa from 'papaparse';
import writeFileAtomic from 'write-file-atomic';
import { InputError, messageOf } from '../errors.ts';
import { shownPath } from '../files/read-text.ts';
import { grouped } from '../text/phrases.ts';
import { guardCell } from './cell-guard.ts';

/** A string stays text in a spreadsheet, however much it looks like a number or a formula. */
export type Cell = string | number | boolean | undefined;

type Format = (head: string[], rows: Cell[][]) => Buffer | Promise<Buffer>;

const FORMATS: Record<string, Format> = {
  '.csv': (head, rows) => delimited([head, ...rows], ','),
  '.tsv': (head, rows) => delimited([head, ...rows], '\t'),
  '.xlsx': workbook,
  '.jsonl': jsonLines,
  '.ndjson': jsonLines,
};

const BATCH = 500;
const EXCEL = { rows: 1_048_576, cellLength: 32_767 };

/** Writes .csv, .tsv, .xlsx or .jsonl, so that a spreadsheet changes nothing and `readTable` gives it all back. */
export async function writeTable(path: string, head: string[], rows: Cell[][]): Promise<void> {
  const format = FORMATS[extname(path).toLowerCase()];
  if (!format) {
    throw new InputError('the name must end in .csv, .tsv, .xlsx or .jsonl.', { file: shownPath(path) });
  }
  await writeWhole(path, await format(head, rows));
}

/** Replaces a file in one step, so that a crash leaves the old one. */
export async function writeWhole(path: string, content: string | Buffer): Promise<void> {
  try {
    mkdirSync(dirname(path), { recursive: true });
    await writeFileAtomic(path, content);
  } catch (error) {
    throw new InputError(`cannot be written: ${messageOf(error)}`, { file: shownPath(path) });
  }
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
  const config = { delimiter, quotes: (cell: string) => /[,;\t]/.test(cell) };
  const batches = inBatches(
    rows,
    (batch) =>
      `${Papa.unparse(
        batch.map((row) => row.map(text)),
        config,
      )}\r\n`,
  );
  // Without a byte-order mark, Excel reads UTF-8 in the system's code page.
  return Buffer.concat([Buffer.from('\ufeff'), ...batches]);
}

function jsonLines(head: string[], rows: Cell[][]): Buffer {
  const record = (row: Cell[]) => Object.fromEntries(head.map((name, place) => [name, row[place] ?? null]));
  return Buffer.concat(
    inBatches(rows, (batch) => batch.map((row) => `${JSON.stringify(record(row))}\n`).join('')),
  );
}

async function workbook(head: string[], rows: Cell[][]): Promise<Buffer> {
  const tooLong = (cell: Cell) => typeof cell === 'string' && cell.length > EXCEL.cellLength;
  if (rows.length >= EXCEL.rows || rows.some((row) => row.some(tooLong))) {
    throw new InputError(
      `Excel holds ${grouped(EXCEL.rows)} rows and ${grouped(EXCEL.cellLength)} characters a cell. ` +
        'Use .csv or .jsonl instead.',
    );
  }
  const { default: writeXlsxFile } = await import('write-excel-file/node');
  const typed = (cell: Cell) =>
    typeof cell === 'string' ? { value: guardCell(cell, true), type: String, format: '@' } : cell;
  const sample = [head, ...rows.slice(0, 200)];
  const columns = head.map((_, place) => ({
    width: Math.min(60, Math.max(8, ...sample.map((row) => String(row[place] ?? '').length + 2))),
  }));
  const data = [head, ...rows].map((row) => row.map(typed));
  return writeXlsxFile(data, { columns, stickyRowsCount: 1 }).toBuffer();
}
