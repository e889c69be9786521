import { Zip, ZipDeflate } from 'fflate';
import { InputError } from '../errors.ts';
import { columnLetters, escapeMarkup, grouped } from '../text/phrases.ts';
import { guardCell } from './cell-guard.ts';
import type { Cell } from './write-table.ts';

const EXCEL = { rows: 1_048_576, cellLength: 32_767 };
const BATCH = 500;
const OFFICE = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${OFFICE}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${OFFICE}/officeDocument/2006/relationships`;

const relationships = (targets: Record<string, string>) =>
  `<Relationships xmlns="${OFFICE}/package/2006/relationships">${Object.entries(targets)
    .map(
      ([type, target]) => `<Relationship Id="${type}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
    )
    .join('')}</Relationships>`;
const contentType = (part: string, type: string) =>
  `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;

/** All of a workbook but its one sheet. Style 1 is Excel's Text format, in which an edited 00123 keeps its zeros. */
const FRAME = {
  '[Content_Types].xml':
    `<Types xmlns="${OFFICE}/package/2006/content-types">` +
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
    `${contentType('workbook', 'sheet.main')}${contentType('worksheets/sheet1', 'worksheet')}${contentType('styles', 'styles')}</Types>`,
  '_rels/.rels': relationships({ officeDocument: 'xl/workbook.xml' }),
  'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
  'xl/_rels/workbook.xml.rels': relationships({ worksheet: 'worksheets/sheet1.xml', styles: 'styles.xml' }),
  'xl/styles.xml':
    `<styleSheet ${MAIN}><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>' +
    '<cellXfs count="2"><xf numFmtId="0" xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/></cellXfs>' +
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
};

/** An xlsx file, packed a batch of rows at a time. The libraries that build one whole take a gigabyte on a large set. */
export function formatWorkbook(head: string[], rows: Cell[][]): Buffer {
  const tooLong = (cell: Cell) => typeof cell === 'string' && cell.length > EXCEL.cellLength;
  if (rows.length >= EXCEL.rows || rows.some((row) => row.some(tooLong))) {
    throw new InputError(
      `Excel holds ${grouped(EXCEL.rows)} rows and ${grouped(EXCEL.cellLength)} characters a cell. Use .csv or .jsonl instead.`,
    );
  }
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    packed.push(bytes);
  });
  const add = (name: string, pieces: Iterable<string>) => {
    const entry = new ZipDeflate(name, { level: 1 });
    zip.add(entry);
    entry.push(Buffer.from('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'));
    for (const piece of pieces) entry.push(Buffer.from(piece));
    entry.push(new Uint8Array(), true);
  };
  for (const [name, xml] of Object.entries(FRAME)) add(name, [xml]);
  add('xl/worksheets/sheet1.xml', sheetXml([head, ...rows]));
  zip.end();
  return Buffer.concat(packed);
}

function* sheetXml(rows: Cell[][]): Generator<string> {
  const letters = (rows[0] ?? []).map((_, place) => columnLetters(place + 1));
  const columns = letters.map((_, place) => {
    const width = Math.min(
      60,
      Math.max(8, ...rows.slice(0, 200).map((row) => String(row[place] ?? '').length + 2)),
    );
    return `<col min="${place + 1}" max="${place + 1}" width="${width}" customWidth="1"/>`;
  });
  const fixedHeader = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  yield `<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">${fixedHeader}</sheetView></sheetViews><cols>${columns.join('')}</cols><sheetData>`;
  const rowXml = (row: Cell[], line: number) =>
    `<row r="${line}">${row.map((cell, place) => cellXml(cell, `${letters[place]}${line}`)).join('')}</row>`;
  for (let start = 0; start < rows.length; start += BATCH) {
    yield rows
      .slice(start, start + BATCH)
      .map((row, index) => rowXml(row, start + index + 1))
      .join('');
  }
  yield '</sheetData></worksheet>';
}

function cellXml(cell: Cell, address: string): string {
  if (cell === undefined || cell === '') return '';
  if (typeof cell !== 'string')
    return `<c r="${address}"${typeof cell === 'boolean' ? ' t="b"' : ''}><v>${Number(cell)}</v></c>`;
  return `<c r="${address}" s="1" t="inlineStr"><is><t>${escapeMarkup(guardCell(cell, true))}</t></is></c>`;
}
