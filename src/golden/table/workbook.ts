import readXlsxFile from 'read-excel-file/node';
import { InputError, messageOf } from '../../errors.ts';
import { readBytes, shownPath } from '../../files/read-text.ts';
import { examples } from '../../text/phrases.ts';
import { unguardCell } from './cell-guard.ts';
import { type Columns, missingColumns } from './columns.ts';
import { type Grid, likeliestHeader, TITLE_LINES } from './grid.ts';

/** The named sheet of an xlsx file, or else the only one that has the wanted columns. */
export async function readWorkbook(
  path: string,
  columns: Columns<string>,
  wanted?: string,
): Promise<Grid | undefined> {
  const place = { file: shownPath(path) };
  const sheets = await readXlsxFile(readBytes(path), { trim: false }).catch((error) => {
    throw new InputError(`this is not a readable xlsx workbook: ${messageOf(error)}`, place);
  });
  const chosen = sheets.filter(({ sheet }) => wanted === undefined || sheet === wanted);
  if (chosen.length === 0) {
    const names = sheets.map(({ sheet }) => sheet);
    throw new InputError(`there is no sheet "${wanted}". It has ${examples(names, 9)}.`, place);
  }
  const grids = chosen.flatMap(({ sheet, data }) => {
    const rows = data.map((values, index) => ({ line: index + 1, cells: values.map(asText), values }));
    const header = likeliestHeader(rows.slice(0, TITLE_LINES), columns);
    return header ? { sheet, header, rows: rows.slice(header.line) } : [];
  });
  const fitting = grids.filter(({ header }) => missingColumns(header.cells, columns).length === 0);
  if (fitting.length > 1) {
    const names = examples(fitting.map(({ sheet }) => sheet));
    throw new InputError(`the sheets ${names} each hold a table. Keep one, or import with --sheet.`, place);
  }
  return fitting[0] ?? grids[0];
}

function asText(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  return typeof value === 'string' ? unguardCell(value.replace(/\r\n?/g, '\n')) : String(value ?? '');
}
