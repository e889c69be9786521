import type { Case, Standing } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { clip, examples } from '../text/phrases.ts';
import { type Column, type Columns, headerKey, ID, LABEL, NAME, PRICE, QUERY } from './columns.ts';
import { fieldName } from './fields.ts';
import type { Row } from './grid.ts';
import { isBlank } from './numbers.ts';
import { cellOf, type Table } from './read-table.ts';
import { clash } from './values.ts';

/** The columns that mean something to `import`. `export` writes them under these keys. */
export const COLUMNS = {
  // In a classifier's table the input is often called text; beside a query, it is the candidate.
  query: {
    names: [
      ...(QUERY.names ?? []),
      'prompt',
      'message',
      'text',
      'sentence',
      'utterance',
      'messages',
      'conversation',
      'request',
      'body',
    ],
  },
  id: { ...ID, optional: true },
  name: NAME,
  price: PRICE,
  label: { ...LABEL, optional: true },
  group: { optional: true, names: ['grup'] },
  'group name': { optional: true },
  split: { optional: true, names: ['standing', 'data split'] },
  cluster: { optional: true },
  'case id': { optional: true, names: ['test id'] },
  'case kind': { optional: true },
  'case record': { optional: true },
} satisfies Record<string, Column>;

export type Key = keyof typeof COLUMNS;

export type SetTable = Table<Key>;

/** The usual columns, with those that the user pointed at another header. */
export function wantedColumns(chosen: Record<string, string>): Columns<Key> {
  const columns: Columns<Key> = { ...COLUMNS };
  for (const [key, header] of Object.entries(chosen)) {
    if (!Object.hasOwn(COLUMNS, key)) {
      const keys = examples([...Object.keys(COLUMNS).slice(0, 8), 'expected'], 9);
      throw new InputError(`--column cannot set "${key}". It sets ${keys}.`);
    }
    columns[key as Key] = { ...columns[key as Key], chosen: header };
  }
  return columns;
}

const STANDING_WORDS: [Standing, RegExp][] = [
  ['train', /^(train|training|dev|val|valid|validation)$/],
  ['holdout', /^(holdout|heldout|test)$/],
  ['seen', /^(seen|burned)$/],
];

/** The standing that a case's rows ask for. One row is enough, and they must agree. */
function standingOf(table: SetTable, rows: Row[]): Standing | undefined {
  const lines = new Map(rows.map(({ line, cells }) => [cells[table.at.split ?? -1] ?? '', line]));
  let said: { value: Standing; line: number } | undefined;
  for (const [text, line] of lines) {
    if (isBlank(text)) continue;
    const value = STANDING_WORDS.find(([, words]) => words.test(headerKey(text)))?.[0];
    if (!value) {
      throw new InputError(`the split "${clip(text, 40)}" must be train, holdout or empty.`, {
        file: table.file,
        line,
      });
    }
    if (said && said.value !== value && rows[0]) {
      throw clash(table, `the split of "${clip(cellOf(table, rows[0], 'query'), 60)}"`, said, {
        value,
        line,
      });
    }
    said = { value, line };
  }
  return said?.value;
}

/** What rows say about a case of any kind. */
export type CaseCells = Pick<Case, 'slices' | 'cluster'> & { standing?: Standing };

/** The places of the `slice` columns, of which there may be several: `slice`, `slice 2`. */
export function sliceColumns({ head }: SetTable): number[] {
  return head.flatMap((header, place) => (isSliceHeader(header) ? place : []));
}

export function isSliceHeader(header: string): boolean {
  return /^slices?\d*$/.test(headerKey(header));
}

/** One row is enough to give a case a side, a slice or its cluster. */
export function caseCellsOf(table: SetTable, rows: Row[]): CaseCells {
  const tags = sliceColumns(table).flatMap((place) =>
    rows.flatMap(({ cells, values }) =>
      Array.isArray(values?.[place]) ? values[place].map(String) : (cells[place] ?? ''),
    ),
  );
  const slices = [...new Set(tags.map((tag) => tag.trim()))].filter((tag) => !isBlank(tag)).sort();
  const said = rows
    .map((row) => ({ value: cellOf(table, row, 'cluster').trim(), line: row.line }))
    .filter(({ value }) => !isBlank(value));
  const other = said.find(({ value }) => value !== said[0]?.value);
  if (rows[0] && said[0] && other)
    throw clash(table, `the cluster of "${clip(cellOf(table, rows[0], 'query'), 60)}"`, said[0], other);
  return {
    standing: standingOf(table, rows),
    slices: slices.length > 0 ? slices : undefined,
    cluster: said[0]?.value,
  };
}

/** The table with the column that the user pointed at as its `expected` one. */
export function withExpected(table: SetTable, header: string | undefined): SetTable {
  if (header === undefined) return table;
  const place = table.head.findIndex((other) => headerKey(other) === headerKey(header));
  if (place < 0) {
    throw new InputError(
      `there is no column "${header}". It has ${examples(table.head.filter(Boolean), 12)}.`,
      { file: table.file, line: table.headLine },
    );
  }
  const at = Object.fromEntries(Object.entries(table.at).filter(([, other]) => other !== place));
  return { ...table, head: table.head.with(place, 'expected'), at };
}

/** The header that was read as each column, leaving out those that `others` names. */
export function columnsOf({ at, head }: SetTable, others: string[] = []): Record<string, string> {
  const pairs = Object.entries(at).map(([key, place]) => [key, head[place] ?? ''] as const);
  if (head.some(isSliceHeader)) pairs.push(['slice', head.filter(isSliceHeader).join(', ')]);
  return Object.fromEntries(
    pairs.filter(([, header]) => !others.includes(header) && !others.includes(fieldName(header))),
  );
}
