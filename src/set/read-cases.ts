import type { GoldenSet } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { cellOf, readTable } from '../tables/read-table.ts';
import { type SetTable, wantedColumns, withExpected } from '../tables/set-columns.ts';
import type { ReadingOptions, RowsRead, TableLayout } from '../tasks/common/table.ts';
import { loadByKind } from '../tasks/index.ts';
import { emptySet } from './file.ts';
import { type Incoming, mergeCases } from './import.ts';

export interface ReadCasesOptions extends ReadingOptions {
  /** Default: UTF-8. */
  encoding?: string;
  /** The sheet of a workbook. Default: the only one with a table. */
  sheet?: string;
  /** Headers of columns to leave out. */
  ignore?: string[];
  /** The kind of case that the rows are. Default: as the header shows it. */
  kind?: string;
  /** Read in place of the file. */
  text?: string;
}

/** A table that has been read, and is ready to be merged into a set. */
export interface CaseTable extends Incoming {
  rows: number;
  /** What each task made of it. */
  parts: RowsRead[];
}

/** The set that importing this table into an empty project would give. It writes nothing. */
export async function readCases(
  path: string,
  options: ReadCasesOptions = {},
): Promise<{ set: GoldenSet; warnings: string[] }> {
  const table = await readCaseTable(path, options);
  const set = emptySet();
  mergeCases(set, table, { run: new Set(), burned: new Set() }, false);
  return { set, warnings: table.parts.flatMap(({ warnings = [] }) => warnings) };
}

export async function readCaseTable(path: string, options: ReadCasesOptions): Promise<CaseTable> {
  const { encoding, sheet, ignore, text } = options;
  // Outside product search, the query is known as the input.
  const { expected, input, ...others } = options.columns ?? {};
  const chosen = input === undefined ? others : { ...others, query: input };
  const written = await readTable(path, { columns: wantedColumns(chosen), encoding, sheet, ignore, text });
  const table = withExpected(written, expected);
  if (table.rows.length === 0) throw new InputError('there are no rows to import.', { file: table.file });

  const layouts = await loadByKind((task) => task.table?.());
  const byKind = rowsByKind(table, layouts, options);
  const parts: RowsRead[] = [];
  for (const [kind, layout] of layouts) parts.push(await layout.read(byKind.get(kind), options, table));
  return {
    file: table.file,
    rows: table.rows.length,
    parts,
    cases: (inSet) => parts.flatMap((part) => part.cases?.(inSet) ?? []).sort((a, b) => a.line - b.line),
  };
}

/** Only an export of a mixed set has rows of more than one kind. */
function rowsByKind(
  table: SetTable,
  layouts: Map<string, TableLayout>,
  options: ReadCasesOptions,
): Map<string | undefined, SetTable> {
  const kinds = [...layouts.keys()];
  if (table.at['case kind'] === undefined) {
    const kind = options.kind ?? kinds.find((each) => layouts.get(each)?.recognises(table, options));
    return new Map([[kind, table]]);
  }
  const odd = table.rows.find((row) => !layouts.has(cellOf(table, row, 'case kind')));
  if (odd)
    throw new InputError(`the case kind must be ${kinds.join(' or ')}.`, {
      file: table.file,
      line: odd.line,
    });
  const byKind = new Map<string, SetTable>();
  for (const kind of kinds) {
    const rows = table.rows.filter((row) => cellOf(table, row, 'case kind') === kind);
    if (rows.length > 0) byKind.set(kind, { ...table, rows });
  }
  return byKind;
}
