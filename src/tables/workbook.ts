import readXlsxFile from 'read-excel-file/node';
import { InputError, messageOf } from '../errors.ts';
import { readBytes, shownPath } from '../files/read-text.ts';
import { LIMITS, megabytes } from '../limits.ts';
import { columnLetters, examples } from '../text/phrases.ts';
import { unguardCell } from './cell-guard.ts';
import { type Columns, missingColumns } from './columns.ts';
import { type Grid, likeliestHeader, TITLE_LINES } from './grid.ts';
import { shownCells } from './shown-cells.ts';

/** The named sheet of an xlsx file, or else the only one that has the wanted columns. */
export async function readWorkbook(
  path: string,
  columns: Columns<string>,
  wanted?: string,
): Promise<Grid | undefined> {
  const place = { file: shownPath(path) };
  const bytes = readBytes(path);
  if (unpackedSize(bytes) > LIMITS.fileBytes) {
    throw new InputError(
      `unpacked, the workbook is over the limit of ${megabytes(LIMITS.fileBytes)}.`,
      place,
    );
  }
  const sheets = await readXlsxFile(bytes, { trim: false }).catch((error) => {
    throw new InputError(`this is not a readable xlsx workbook: ${messageOf(error)}`, place);
  });
  const chosen = sheets.filter(({ sheet }) => wanted === undefined || sheet === wanted);
  if (chosen.length === 0) {
    const names = sheets.map(({ sheet }) => sheet);
    throw new InputError(`there is no sheet "${wanted}". It has ${examples(names, 9)}.`, place);
  }
  const grids = chosen.flatMap(({ sheet, data }) => {
    const rows = data.map((values, index) => ({
      line: index + 1,
      cells: values.map(asText),
      values: values.map((value) => value ?? undefined),
    }));
    const header = likeliestHeader(rows.slice(0, TITLE_LINES), columns);
    return header ? { sheet, header, rows: rows.slice(header.line) } : [];
  });
  const fitting = grids.filter(({ header }) => missingColumns(header.cells, columns).length === 0);
  if (fitting.length > 1) {
    const names = examples(fitting.map(({ sheet }) => sheet));
    throw new InputError(`the sheets ${names} each hold a table. Keep one, or import with --sheet.`, place);
  }
  const grid = fitting[0] ?? grids[0];
  const shown = grid && shownCells(bytes, grid.sheet);
  for (const row of shown?.size ? (grid?.rows ?? []) : []) {
    row.cells = row.cells.map((text, place) => shown?.get(`${columnLetters(place + 1)}${row.line}`) ?? text);
  }
  return grid;
}

/** The sum of the sizes in a zip file's directory. 0xffffffff means that the size is kept elsewhere. */
function unpackedSize(zip: Buffer): number {
  const end = zip.lastIndexOf('PK\x05\x06');
  let at = end === -1 || end + 20 > zip.length ? zip.length : zip.readUInt32LE(end + 16);
  let total = 0;
  while (at + 46 <= zip.length && zip.toString('latin1', at, at + 4) === 'PK\x01\x02') {
    total += zip.readUInt32LE(at + 24) % 0xffffffff;
    at += 46 + zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return total;
}

function asText(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  return typeof value === 'string'
    ? unguardCell(value.replace(/\r\n?/g, '\n'))
    : typeof value === 'number'
      ? String(Number.isInteger(value) ? value : Number(value.toPrecision(15)))
      : String(value ?? '');
}
