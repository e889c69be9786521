import type { Case } from '../../cases/case.ts';
import { cellOf } from '../../tables/read-table.ts';
import { columnsOf, type SetTable } from '../../tables/set-columns.ts';
import type {
  ExportedRow,
  IncomingCase,
  ReadingOptions,
  RowsRead,
  TableLayout,
} from '../../tasks/common/table.ts';
import { isSelect, type SelectCase } from '../case.ts';
import { type Catalog, readCatalog } from '../catalog.ts';
import { IMPORTED } from '../groups.ts';
import { formatCaseRecord } from './case-record.ts';
import { withItemId } from './item-id.ts';
import { mergeSelect, newSelectCase } from './merge.ts';
import { holdsCandidates, likelyLabels, requireLabels } from './recognise.ts';
import { countNotInCatalog, readSelectRows, withCatalog } from './rows.ts';

/** A row for each candidate. */
export const candidateLayout: TableLayout<SelectCase> = {
  recognises: (table, options) => saysWhatToAccept(options) || holdsCandidates(table),
  read: readCandidates,
  rowsOf: candidateRows,
  alwaysWritten: ['id', 'label'],
};

function saysWhatToAccept({ accept, acceptFrom }: ReadingOptions): boolean {
  return accept !== undefined || acceptFrom !== undefined;
}

async function readCandidates(
  own: SetTable | undefined,
  options: ReadingOptions,
  whole: SetTable,
): Promise<RowsRead<SelectCase>> {
  if (saysWhatToAccept(options)) requireLabels(whole);
  if (!own) {
    const catalog = options.catalog ? await readCatalog(options.catalog, options) : undefined;
    return { catalog: catalog && summaryOf(catalog, whole) };
  }

  const table = options.columns?.id
    ? own
    : withItemId(own, 'Say which with --column id=HEADER or --column id=id.');
  const { fields, cases } = readSelectRows(table, options);
  const catalog = options.catalog
    ? await readCatalog(options.catalog, { ...options, joinedOn: idColumnOf(table) })
    : undefined;
  const incoming = (inSet: Case[]): IncomingCase<SelectCase>[] => {
    const stamp = { by: IMPORTED, at: new Date().toISOString() };
    const listed = cases(inSet.filter(isSelect).map(({ query }) => query));
    return (catalog ? withCatalog(listed, catalog) : listed).map((rows) => ({
      ...rows,
      blank: (serial) => newSelectCase(rows, serial),
      layOver: (testCase, tally) => mergeSelect(testCase, rows, stamp, tally),
    }));
  };
  return {
    cases: incoming,
    columns: columnsOf(table),
    fields: fields.names,
    withheld: fields.withheld,
    likelyLabels: table.at.label === undefined ? likelyLabels(table)[0] : undefined,
    catalog: catalog && summaryOf(catalog, table),
  };
}

function idColumnOf(table: SetTable): { header: string; ids: string[] } {
  return {
    header: table.head[table.at.id ?? -1] ?? '',
    ids: table.rows.map((row) => cellOf(table, row, 'id')),
  };
}

function summaryOf(catalog: Catalog, table: SetTable): RowsRead['catalog'] {
  return { fields: catalog.fields, withheld: catalog.withheld, lacking: countNotInCatalog(table, catalog) };
}

/** A case with no candidates still has one row, for its record. */
function candidateRows(testCase: SelectCase): ExportedRow[] {
  const names = new Map(testCase.groups?.map(({ letter, name }) => [letter, name]));
  const rows: ExportedRow[] = testCase.candidates.map(({ id, name, price, label, group, fields }) => ({
    id,
    name,
    price,
    label,
    group,
    'group name': names.get(group ?? ''),
    fields,
  }));
  rows[0] = { ...rows[0], 'case record': formatCaseRecord(testCase) };
  return rows;
}
