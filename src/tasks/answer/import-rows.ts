import type { Fields } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { type FieldColumns, fieldColumns } from '../../tables/fields.ts';
import { cellOf, type Row } from '../../tables/read-table.ts';
import { type CaseCells, caseCellsOf, type SetTable, sliceColumns } from '../../tables/set-columns.ts';
import { clash, inRow, requiredCell } from '../../tables/values.ts';
import { compilePattern } from '../../text/pattern.ts';
import { clip } from '../../text/phrases.ts';
import type { Check } from './case.ts';
import { type CheckKind, checkHeader, checkKindOf } from './check-columns.ts';

export interface AnswerRows extends CaseCells {
  query: string;
  id?: string;

  fields?: Fields;
  checks: Check[];
  line: number;
}

type CheckColumn = { place: number; kind: CheckKind };

/** Reads a table's answer cases. Rows with one id, or else with one query and the same fields, are one case. */
export function readAnswerRows(table: SetTable): {
  fields: FieldColumns;
  checks: string[];
  cases: AnswerRows[];
} {
  const columns = checkColumns(table);
  const { query, id, split, 'case id': caseId, 'case kind': kind, 'case record': record } = table.at;
  const expected = columns.find((column) => column.kind.type === 'equals')?.place ?? -1;
  const fields = fieldColumns(
    table,
    [
      query,
      caseId ?? id,
      split,
      kind,
      record,
      table.at.cluster,
      ...sliceColumns(table),
      ...columns.map(({ place }) => place),
    ],
    (cells) => new Set(cells).size > 1 && table.rows.every((row, at) => cells[at] === row.cells[expected]),
  );
  const idOf = (row: Row) => row.cells[caseId ?? id ?? -1] || undefined;
  const inputOf = (row: Row) => JSON.stringify([requiredCell(table, row, 'query'), fields.read(row)]);

  const gathered = new Map<string, [Row, ...Row[]]>();
  for (const row of table.rows) {
    const input = inputOf(row);
    const rows = gathered.get(idOf(row) ?? input);
    if (rows && inputOf(rows[0]) !== input) {
      throw new InputError(
        `lines ${rows[0].line} and ${row.line} have the id "${idOf(row)}" but different inputs. Give each case its own id.`,
        {
          file: table.file,
          line: row.line,
        },
      );
    }
    if (rows) rows.push(row);
    else gathered.set(idOf(row) ?? input, [row]);
  }
  const cases = [...gathered.values()].map((rows) => ({
    query: cellOf(table, rows[0], 'query'),
    id: idOf(rows[0]),
    ...caseCellsOf(table, rows),
    fields: fields.read(rows[0]),
    checks: checksOf(table, rows, columns),
    line: rows[0].line,
  }));
  return { fields, checks: columns.map(({ place }) => table.head[place] ?? ''), cases };
}

function checkColumns({ head, at, file, headLine }: SetTable): CheckColumn[] {
  const columns = head.flatMap((header, place) => {
    const kind = place === at.query ? undefined : checkKindOf(header);
    return kind ? { place, kind } : [];
  });
  if (columns.length > 0 || at['case kind'] !== undefined) return columns;
  if (at.label !== undefined) return [{ place: at.label, kind: { type: 'equals', label: 'accept' } }];
  throw new InputError('the header must have a check, such as "expected" or "contains".', {
    file,
    line: headLine,
  });
}

function checksOf(table: SetTable, rows: [Row, ...Row[]], columns: CheckColumn[]): Check[] {
  const said = rows.flatMap((row) =>
    columns.flatMap(({ place, kind: { type, label, path } }) => {
      const typed = row.values?.[place];
      const several = Array.isArray(typed) && (label === 'reject' || !isSingle(type));
      const values = several ? typed.map(String) : [row.cells[place] ?? ''];
      return values.filter(Boolean).map((value) => {
        if (type === 'pattern') inRow(table, row, () => compilePattern(value));
        return { check: { type, label, value, path }, line: row.line };
      });
    }),
  );
  const kept = new Map<string, (typeof said)[number]>();
  for (const { check, line } of said) {
    const opposite = kept.get(checkCell(oppositeCheck(check)));
    const slot = isSingle(check.type) && check.label === 'accept' ? checkHeader(check) : checkCell(check);
    const rival = opposite ?? kept.get(slot);
    if (rival && checkCell(rival.check) !== checkCell(check)) {
      const what = `the check on "${clip(cellOf(table, rows[0], 'query'), 60)}"`;
      throw clash(
        table,
        what,
        { value: checkCell(rival.check), line: rival.line },
        { value: checkCell(check), line },
      );
    }
    if (!rival) for (const key of [slot, checkCell(check)]) kept.set(key, { check, line });
  }
  return [...new Set([...kept.values()].map(({ check }) => check))];
}

/** A reply cannot equal two texts, so a case can require only one check of these types. */
function isSingle(type: Check['type']): boolean {
  return type === 'equals' || type === 'field';
}

export function oppositeCheck(check: Check): Check {
  return { ...check, label: check.label === 'accept' ? 'reject' : 'accept' };
}

/** Such as `not contains: sorry`. Two checks are the same when this is. */
export function checkCell(check: Check): string {
  return `${checkHeader(check)}: ${check.value}`;
}
