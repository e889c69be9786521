import type { Label } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { type FieldColumns, fieldColumns, mergeFields } from '../../tables/fields.ts';
import type { DecimalMark } from '../../tables/numbers.ts';
import { cellOf, type Row } from '../../tables/read-table.ts';
import { type CaseCells, caseCellsOf, type SetTable, sliceColumns } from '../../tables/set-columns.ts';
import { firstSpellings } from '../../tables/spellings.ts';
import {
  type AcceptOptions,
  amountReader,
  clash,
  idOf,
  inRow,
  labelReader,
  requiredCell,
} from '../../tables/values.ts';
import { examples } from '../../text/phrases.ts';
import type { Catalog, Product } from '../catalog.ts';
import { type CaseRecord, parseCaseRecord } from './case-record.ts';

export interface ItemRow extends Product {
  label?: Label;
  /** A letter or a name. */
  group?: string;
  groupName?: string;
  line: number;
}

export interface SelectRows extends CaseCells {
  query: string;
  id?: string;

  record?: CaseRecord;
  /** Read when the case is merged, so that a large file is not held twice. */
  candidates: () => ItemRow[];
  line: number;
}

export interface SelectOptions extends AcceptOptions {
  decimal?: DecimalMark;
}

/** Reads a table's candidates. The result gathers them into cases, given the queries that the set already has. */
export function readSelectRows(
  table: SetTable,
  options: SelectOptions,
): { fields: FieldColumns; cases: (known: string[]) => SelectRows[] } {
  if (table.at.id === undefined) {
    throw new InputError('the header must have the column "id".', { file: table.file, line: table.headLine });
  }
  const labelOf = labelReader(table, options, { acceptFrom: '--accept-from', accept: '--accept' });
  const priceOf = amountReader(table, 'price', options.decimal);
  const labels = table.rows.map(labelOf);
  const fields = fieldColumns(table, [...Object.values(table.at), ...sliceColumns(table)], (cells) =>
    predictsLabels(cells, labels),
  );

  const itemOf = (row: Row): ItemRow => ({
    id: idOf(table, row),
    name: cellOf(table, row, 'name') || undefined,
    price: priceOf(row),
    fields: fields.read(row),
    label: labelOf(row),
    group: cellOf(table, row, 'group') || cellOf(table, row, 'group name') || undefined,
    groupName: cellOf(table, row, 'group name') || undefined,
    line: row.line,
  });
  const caseOf = ({ query, id, rows }: Gathered): SelectRows => {
    const recorded = rows.find((row) => cellOf(table, row, 'case record'));
    const listed = rows.filter((row) => row !== recorded || cellOf(table, row, 'id'));
    return {
      query,
      id,
      ...caseCellsOf(table, rows),
      record:
        recorded && inRow(table, recorded, () => parseCaseRecord(cellOf(table, recorded, 'case record'))),
      candidates: () => withoutRepeats(table, query, listed.map(itemOf)),
      line: rows[0]?.line ?? 0,
    };
  };
  return { fields, cases: (known) => gather(table, known).map(caseOf) };
}

interface Gathered {
  query: string;
  id?: string;
  rows: Row[];
}

function gather(table: SetTable, known: string[]): Gathered[] {
  const queries = table.rows.map((row) => requiredCell(table, row, 'query'));
  const spelling = firstSpellings(queries, known);
  const cases = new Map<string, Gathered>();
  for (const [index, row] of table.rows.entries()) {
    const query = spelling.get(queries[index] ?? '') ?? '';
    const id = cellOf(table, row, 'case id') || undefined;
    const found = cases.get(id ?? query) ?? { query, id, rows: [] };
    if (found.query !== query) {
      const first = { value: found.query, line: found.rows[0]?.line ?? 0 };
      throw clash(table, `the query of the case "${id ?? query}"`, first, { value: query, line: row.line });
    }
    if (found.rows.push(row) === 1) cases.set(id ?? query, found);
  }
  return [...cases.values()];
}

/** A candidate may be listed twice, as long as the rows agree. */
function withoutRepeats(table: SetTable, query: string, candidates: ItemRow[]): ItemRow[] {
  const byId = new Map<string, ItemRow[]>();
  for (const item of candidates) {
    const rows = byId.get(item.id);
    if (rows) rows.push(item);
    else byId.set(item.id, [item]);
  }
  if (byId.size === candidates.length) return candidates;
  return [...byId].map(([id, rows]) => {
    for (const key of ['label', 'price', 'group'] as const) {
      const said = rows.flatMap(({ line, [key]: value }) => (value === undefined ? [] : { value, line }));
      const other = said.find(({ value }) => value !== said[0]?.value);
      if (said[0] && other) throw clash(table, `the ${key} of "${id}" for "${query}"`, said[0], other);
    }
    const given = rows
      .toReversed()
      .flatMap((row) => Object.entries(row).filter(([, value]) => value !== undefined));
    return Object.fromEntries(given) as ItemRow;
  });
}

/** A few values that each go with one label, over many rows, are the label under another name. */
function predictsLabels(cells: string[], labels: (Label | undefined)[]): boolean {
  const tallies = new Map<string, Record<Label, number>>();
  for (const [index, label] of labels.entries()) {
    if (!label) continue;
    const tally = tallies.get(cells[index] ?? '') ?? { accept: 0, reject: 0 };
    tally[label]++;
    if (tallies.set(cells[index] ?? '', tally).size > 6) return false;
  }
  const sum = (part: (tally: Record<Label, number>) => number) =>
    [...tallies.values()].reduce((total, tally) => total + part(tally), 0);
  const rarer = Math.min(
    sum(({ accept }) => accept),
    sum(({ reject }) => reject),
  );
  return rarer >= 10 && sum(({ accept, reject }) => Math.min(accept, reject)) <= 0.05 * rarer;
}

/** The cases, with the catalogue filling in the names, prices and fields that their rows lack. */
export function withCatalog(cases: SelectRows[], { products }: Catalog): SelectRows[] {
  const filled = (row: ItemRow): ItemRow => {
    const { name, price, fields } = products.get(row.id) ?? {};
    return {
      ...row,
      name: row.name ?? name,
      price: row.price ?? price,
      fields: mergeFields(fields, row.fields),
    };
  };
  return cases.map((testCase) => ({ ...testCase, candidates: () => testCase.candidates().map(filled) }));
}

/** How many of the table's ids the catalogue lacks. If it has none of them, it is the wrong catalogue. */
export function countNotInCatalog(table: SetTable, { products }: Catalog): number {
  const ids = [...new Set(table.rows.map((row) => cellOf(table, row, 'id')))].filter(Boolean);
  const missing = ids.filter((id) => !products.has(id));
  if (missing.length < ids.length) return missing.length;
  const some = (list: string[]) => examples(list.slice(0, 2)) || 'none';
  throw new InputError(
    `none of its ids (${some(ids)}) is in the catalogue (${some([...products.keys()])}).`,
    { file: table.file },
  );
}
