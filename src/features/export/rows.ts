import type { Case } from '../../cases/case.ts';
import { headerKey, matchColumns } from '../../tables/columns.ts';
import { FIELD_PREFIX, fieldName, isTellingName } from '../../tables/fields.ts';
import { COLUMNS, isSliceHeader, type Key } from '../../tables/set-columns.ts';
import type { Cell } from '../../tables/write-table.ts';
import { checkKindOf } from '../../tasks/answer/check-columns.ts';
import type { ExportedRow } from '../../tasks/common/table.ts';
import { loadByKind } from '../../tasks/index.ts';

type Cells = ExportedRow & { slices?: string[] };

/** The cases as a table that `import` reads back. */
export async function tableOf(cases: Case[]): Promise<{ head: string[]; rows: (Cell | object)[][] }> {
  const layouts = await loadByKind((task) => task.table?.());
  // Rows are made twice, first to find the columns, so that they are never all held in two forms.
  const recordsOf = (testCase: Case): Cells[] => {
    const shared = caseCells(testCase);
    const rows = layouts.get(testCase.kind)?.rowsOf(testCase) ?? [];
    return rows.map((row) => Object.assign(row, shared));
  };
  const used = { keys: new Set<string>(), checks: new Set<string>(), fields: new Set<string>() };
  for (const testCase of cases) {
    for (const record of recordsOf(testCase)) {
      for (const key in record) if (record[key as Key] !== undefined) used.keys.add(key);
      for (const header in record.checks) used.checks.add(header);
      for (const name in record.fields) used.fields.add(name);
    }
  }
  const [checks, fields] = [[...used.checks], [...used.fields]];

  const inUse = [...new Set(cases.map(({ kind }) => kind))].flatMap((kind) => layouts.get(kind) ?? []);
  const wanted = (key: Key) => {
    if (key === 'case kind') return inUse.length > 1 || (inUse[0]?.isKnownByChecks && checks.length === 0);
    if (key === 'query' || inUse.some(({ alwaysWritten }) => alwaysWritten?.includes(key))) return true;
    return used.keys.has(key);
  };
  const keys = (Object.keys(COLUMNS) as Key[]).filter(wanted);
  const columns: Column[] = [
    ...keys.filter((key) => key !== 'case record').map(column),
    ...Array.from(
      { length: cases.reduce((most, { slices = [] }) => Math.max(most, slices.length), 0) },
      (_, at): Column => [at === 0 ? 'slice' : `slice ${at + 1}`, ({ slices }) => slices?.[at]],
    ),
    ...checks.map((header): Column => [header, (record) => record.checks?.[header]]),
    ...fields.map(
      (name): Column => [
        fieldHeader(name),
        ({ fields = {} }) => (Object.hasOwn(fields, name) ? fields[name] : undefined),
      ],
    ),
    ...keys.filter((key) => key === 'case record').map(column),
  ];
  return {
    head: columns.map(([header]) => header),
    rows: cases.flatMap((testCase) =>
      recordsOf(testCase).map((record) => columns.map(([, read]) => read(record))),
    ),
  };
}

type Column = [header: string, read: (record: Cells) => Cell | object];

function column(key: Key): Column {
  return [key, (record) => record[key]];
}

function caseCells({ query, id, kind, standing, split, slices, cluster }: Case): Cells {
  // A standing that nobody chose stays open, so that the file can come back after `split`.
  return {
    query,
    'case id': id,
    'case kind': kind,
    slices,
    cluster,
    split: split || standing !== 'train' ? standing : undefined,
  };
}

/** A field's name, marked as a field where `import` would take it for something else. */
function fieldHeader(name: string): string {
  const reserved = [...matchColumns([name], COLUMNS).values()].some((places) => places.length > 0);
  const mistaken =
    reserved ||
    isSliceHeader(name) ||
    isTellingName(name) ||
    checkKindOf(name) ||
    headerKey(name) === 'tolerance' ||
    name.startsWith(FIELD_PREFIX);
  return mistaken || fieldName(name) !== name ? FIELD_PREFIX + name : name;
}
