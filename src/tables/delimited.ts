import Papa from 'papaparse';
import { InputError } from '../errors.ts';
import { unguardCell } from './cell-guard.ts';
import type { Columns } from './columns.ts';
import { type Grid, likeliestHeader, type Row, TITLE_LINES } from './grid.ts';

const SEPARATORS = [',', ';', '\t', '|'];

/** CSV or TSV, with line breaks as \n. The separator is the one that yields the wanted header. */
export function parseDelimited(text: string, file: string, columns: Columns<string>): Grid | undefined {
  const lines = text.split('\n', TITLE_LINES);
  const readings = lines.flatMap((source, index) =>
    SEPARATORS.map((delimiter) => {
      const [cells = []] = Papa.parse<string[]>(source.slice(0, 100_000), { delimiter }).data;
      return { line: index + 1, cells: cells.map(unguardCell), delimiter };
    }),
  );
  const found = likeliestHeader(readings, columns);
  if (!found) return undefined;
  const { line, delimiter } = found;
  const body = text.slice(lines.slice(0, line - 1).reduce((sum, title) => sum + title.length + 1, 0));

  let parsed = parseRows(body, line, { delimiter });
  if ((parsed.badQuote ?? parsed.joined) !== undefined && delimiter === '\t') {
    // Many programs write TSV without quoting, where a quote is a letter like any other.
    const plain = parseRows(body, line, { delimiter, fastMode: true });
    if (plain.rows.every(({ cells }) => cells.length === found.cells.length || !cells.some(Boolean))) {
      parsed = plain;
    }
  }
  if (parsed.badQuote !== undefined) {
    throw new InputError(
      'a quoted cell is not closed properly. Put the whole cell in quotes, and double each quote inside it.',
      { file, line: parsed.badQuote },
    );
  }
  if (parsed.joined !== undefined) {
    throw new InputError(
      'a quote here joins lines that each look like a row into one cell. If they are rows, put the cell in quotes and ' +
        'double the quote inside it. If it is one cell, save the file as .xlsx or JSON Lines.',
      { file, line: parsed.joined },
    );
  }
  const [header, ...rows] = parsed.rows;
  return header && { header, rows };
}

function parseRows(body: string, firstLine: number, config: Papa.ParseConfig) {
  const rows: Row[] = [];
  let line = firstLine;
  let lineEnd = body.indexOf('\n');
  let badQuote: number | undefined;
  let joined: number | undefined;
  Papa.parse<string[]>(body, {
    ...config,
    newline: '\n',
    step: ({ data, errors, meta }, parser) => {
      if (errors.length > 0) {
        badQuote = line;
        return parser.abort();
      }
      if (rows.length > 0 && looksLikeRows(data, config.delimiter as string, rows[0]?.cells.length))
        joined ??= line;
      // A cell often repeats the one above it, and then one string serves both.
      const above = rows.at(-1)?.cells;
      const cells = data
        .map(unguardCell)
        .map((cell, place) => (cell === above?.[place] ? above[place] : cell));
      rows.push({ line, cells });
      for (; lineEnd !== -1 && lineEnd < meta.cursor; line++) lineEnd = body.indexOf('\n', lineEnd + 1);
    },
  });
  return { rows, badQuote, joined };
}

/**
 * Whether a row with a line break in it is rather several rows, as when one name starts with a quote and a later
 * one ends in inches. Each of its lines then has a whole row's cells, and unlike in prose no space follows a separator.
 */
export function looksLikeRows(cells: string[], delimiter: string, width = cells.length): boolean {
  const spanning = cells.filter((cell) => cell.includes('\n'));
  if (spanning.length === 0 || width < 2 || spanning.some((cell) => cell.includes(`${delimiter} `)))
    return false;
  const lines = cells
    .map((cell) => (spanning.includes(cell) ? cell : ''))
    .join(delimiter)
    .split('\n');
  return (
    lines.every((line) => line === '' || line.split(delimiter).length === width) &&
    spanning.some((cell) => cell.includes(delimiter))
  );
}
