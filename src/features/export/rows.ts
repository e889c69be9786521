import type { Case, Fields } from '../../cases/case.ts';
import { isSelect, type SelectCase } from '../../search/case.ts';
import { formatCaseRecord } from '../../search/import/case-record.ts';
import { headerKey, matchColumns } from '../../tables/columns.ts';
import { FIELD_PREFIX, fieldName, isTellingName } from '../../tables/fields.ts';
import { COLUMNS, isSliceHeader, type Key } from '../../tables/set-columns.ts';
import type { Cell } from '../../tables/write-table.ts';
import { type AnswerCase, isAnswer } from '../../tasks/answer/case.ts';
import { checkHeader, checkKindOf } from '../../tasks/answer/check-columns.ts';

type Cells = Partial<Record<Key, Cell>> & {
  checks?: Record<string, Cell | object>;
  fields?: Fields;
  slices?: string[];
};

/** The cases as a table that `import` reads back: a row for each candidate and each answer case. */
export function tableOf(cases: Case[]): { head: string[]; rows: (Cell | object)[][] } {
  // Rows are made twice, first to find the columns, so that they are never all held in two forms.
  const recordsOf = (testCase: Case) =>
    isSelect(testCase) ? itemRows(testCase) : isAnswer(testCase) ? [answerRow(testCase)] : [];
  const used = { keys: new Set<string>(), checks: new Set<string>(), fields: new Set<string>() };
  for (const testCase of cases) {
    for (const record of recordsOf(testCase)) {
      for (const key in record) if (record[key as Key] !== undefined) used.keys.add(key);
      for (const header in record.checks) used.checks.add(header);
      for (const name in record.fields) used.fields.add(name);
    }
  }
  const [checks, fields] = [[...used.checks], [...used.fields]];

  const selects = cases.some(({ kind }) => kind === 'select');
  const answers = cases.some(({ kind }) => kind === 'answer');
  const wanted = (key: Key) => {
    if (key === 'case kind') return answers && (selects || checks.length === 0);
    if (key === 'query' || (selects && (key === 'id' || key === 'label'))) return true;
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

function itemRows(testCase: SelectCase): Cells[] {
  const names = new Map(testCase.groups?.map(({ letter, name }) => [letter, name]));
  const shared = caseCells(testCase);
  const rows: Cells[] = testCase.candidates.map(({ id, name, price, label, group, fields }) => ({
    id,
    name,
    price,
    label,
    group,
    'group name': names.get(group ?? ''),
    fields,
    ...shared,
  }));
  rows[0] = { ...(rows[0] ?? shared), 'case record': formatCaseRecord(testCase) };
  return rows;
}

function answerRow(testCase: AnswerCase): Cells {
  const { messages, reference } = testCase;
  const checks: Record<string, Cell | object> = {
    ...(messages && { messages }),
    ...(reference && { reference }),
  };
  for (const check of testCase.checks) {
    let copy = 1;
    while (checkHeader(check, copy) in checks) copy++;
    checks[checkHeader(check, copy)] = check.value;
    if (check.tolerance) checks.tolerance = check.tolerance;
  }
  return { ...caseCells(testCase), checks, fields: testCase.fields };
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
