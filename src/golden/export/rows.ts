import { COLUMNS, type Key } from '../import/columns.ts';
import type { AnswerCase, Case, Fields, SelectCase } from '../schema.ts';
import { formatCaseRecord } from '../table/case-record.ts';
import { checkHeader, checkKindOf } from '../table/check-columns.ts';
import { matchColumns } from '../table/columns.ts';
import { FIELD_PREFIX, fieldName, isTellingName } from '../table/fields.ts';
import type { Cell } from '../table/write-table.ts';

type Cells = Partial<Record<Key, Cell>> & { checks?: Record<string, Cell>; fields?: Fields };

/** The cases as a table that `import` reads back: a row for each candidate and each answer case. */
export function tableOf(cases: Case[]): { head: string[]; rows: Cell[][] } {
  const records = cases.flatMap((found) =>
    found.kind === 'select' ? candidateRows(found) : answerRow(found),
  );
  const checks = [...new Set(records.flatMap(({ checks = {} }) => Object.keys(checks)))];
  const fields = [...new Set(records.flatMap(({ fields = {} }) => Object.keys(fields)))];

  const selects = cases.some(({ kind }) => kind === 'select');
  const answers = cases.some(({ kind }) => kind === 'answer');
  const wanted = (key: Key) => {
    if (key === 'case kind') return answers && (selects || checks.length === 0);
    if (key === 'query' || (selects && (key === 'id' || key === 'label'))) return true;
    return records.some((record) => record[key] !== undefined);
  };
  const keys = (Object.keys(COLUMNS) as Key[]).filter(wanted);
  const [front, back] = [
    keys.filter((key) => key !== 'case record'),
    keys.filter((key) => key === 'case record'),
  ];
  return {
    head: [...front, ...checks, ...fields.map(fieldHeader), ...back],
    rows: records.map((record) => [
      ...front.map((key) => record[key]),
      ...checks.map((header) => record.checks?.[header]),
      ...fields.map((name) =>
        record.fields && Object.hasOwn(record.fields, name) ? record.fields[name] : undefined,
      ),
      ...back.map((key) => record[key]),
    ]),
  };
}

function caseCells({ query, id, kind, standing, split }: Case): Cells {
  // A standing that nobody chose stays open, so that the file can come back after `split`.
  return {
    query,
    'case id': id,
    'case kind': kind,
    split: split || standing !== 'train' ? standing : undefined,
  };
}

function candidateRows(found: SelectCase): Cells[] {
  const names = new Map(found.groups?.map(({ letter, name }) => [letter, name]));
  const shared = caseCells(found);
  const rows: Cells[] = found.candidates.map(({ id, name, price, label, group, fields }) => ({
    id,
    name,
    price,
    label,
    group,
    'group name': names.get(group ?? ''),
    fields,
    ...shared,
  }));
  rows[0] = { ...(rows[0] ?? shared), 'case record': formatCaseRecord(found) };
  return rows;
}

function answerRow(found: AnswerCase): Cells {
  const checks: Record<string, Cell> = {};
  for (const check of found.checks) {
    let copy = 1;
    while (checkHeader(check, copy) in checks) copy++;
    checks[checkHeader(check, copy)] = check.value;
  }
  return { ...caseCells(found), checks, fields: found.fields };
}

/** A field's name, marked as a field where `import` would take it for something else. */
function fieldHeader(name: string): string {
  const reserved = [...matchColumns([name], COLUMNS).values()].some((places) => places.length > 0);
  const mistaken = reserved || isTellingName(name) || checkKindOf(name) || name.startsWith(FIELD_PREFIX);
  return mistaken || fieldName(name) !== name ? FIELD_PREFIX + name : name;
}
