import type { Case, Fields } from '../../cases/case.ts';
import type { DecimalMark } from '../../tables/numbers.ts';
import type { CaseCells, Key, SetTable } from '../../tables/set-columns.ts';
import type { AcceptOptions } from '../../tables/values.ts';
import type { Cell } from '../../tables/write-table.ts';

/** What a task adds for `import` and `export`: how its cases are laid out in a table. */
export interface TableLayout<C extends Case = Case> {
  /** Whether a table that does not name its kind holds this task's cases. Tasks are asked in their order. */
  recognises(table: SetTable, options: ReadingOptions): boolean;
  /** `own` has the rows of its kind. It is asked even if there are none, because some options are its to check. */
  read(own: SetTable | undefined, options: ReadingOptions, whole: SetTable): Promise<RowsRead<C>>;
  /** A case as rows that `read` takes back, without the cells that cases of every kind have. */
  rowsOf(testCase: C): ExportedRow[];
  /** Columns that are written even when they are empty. */
  alwaysWritten?: Key[];
  /** Whether `recognises` needs a column of checks, so that a table without one must name its kind. */
  isKnownByChecks?: boolean;
}

/** The options of `import` that tasks read. */
export interface ReadingOptions extends AcceptOptions {
  /** Headers for columns with unusual names, by the column's usual name. */
  columns?: Record<string, string>;
  decimal?: DecimalMark;
  /** The whole path of the file that `--catalog` names. */
  catalog?: string;
  catalogEncoding?: string;
}

/** What a task made of its rows. It leaves out what does not apply. */
export interface RowsRead<C extends Case = Case> {
  /** Its cases, matched up with those that the set has. */
  cases?(inSet: Case[]): IncomingCase<C>[];
  /** The header that was read as each column. */
  columns?: Record<string, string>;
  checks?: string[];
  fields?: string[];
  /** Columns left out because they look like labels. */
  withheld?: string[];
  /** Where no column was read as the label: one that looks like it. */
  likelyLabels?: string;
  /** The catalogue's columns, and how many of the table's ids it lacks. */
  catalog?: { fields: string[]; withheld: string[]; lacking: number };
  warnings?: string[];
}

/** One case as a table has it. */
export interface IncomingCase<C extends Case = Case> extends CaseCells {
  query: string;
  id?: string;
  line: number;
  /** The empty case to lay it over, if the set does not have one. */
  blank(serial: number): C;
  layOver(testCase: C, tally: Tally): void;
}

export type ExportedRow = Partial<Record<Key, Cell>> & {
  /** By header. */
  checks?: Record<string, Cell | object>;
  fields?: Fields;
};

/** What an import did to the set. */
export interface Tally {
  /** The file's rows, without repeats. */
  listed: number;
  /** Items and checks that the set did not have. */
  added: number;
  /** Items already in the set that got their first label. */
  labelled: number;
  /** Items and answer cases whose name, price, fields or group changed. */
  updated: number;
  /** Each label or check that the file contradicts, in words. The merge replaces them. */
  replaced: string[];
}
