import { type Columns, matchColumns, missingColumns } from './columns.ts';

export interface Row {
  /** The line of the file, or the row of the sheet, on which it starts. */
  line: number;
  cells: string[];
  /** The cells as a workbook or JSON typed them. A number here needs no guess at its decimal mark. */
  values?: unknown[];
}

/** A file's header and the rows below it, before any column has a meaning. */
export interface Grid {
  header: Row;
  rows: Row[];
}

/** How far down a header may be. */
export const TITLE_LINES = 50;

/** The row most like a header: it has every required column, then the most wanted ones, then the most cells. */
export function likeliestHeader<Found extends Row>(
  rows: Found[],
  columns: Columns<string>,
): Found | undefined {
  const rank = ({ cells }: Row) => {
    const matched = [...matchColumns(cells, columns).values()].filter((places) => places.length > 0).length;
    const complete = missingColumns(cells, columns).length === 0 ? 1e9 : 0;
    return complete + matched * 1e5 + Math.min(cells.filter(Boolean).length, matched > 0 ? 1e4 : 2);
  };
  const ranks = rows.map(rank);
  return rows[ranks.indexOf(Math.max(...ranks))];
}
