import { columnsOf, type SetTable } from '../../tables/set-columns.ts';
import type { Cell } from '../../tables/write-table.ts';
import type { ExportedRow, RowsRead, TableLayout } from '../common/table.ts';
import type { AnswerCase } from './case.ts';
import { checkHeader } from './check-columns.ts';
import { identifyAnswers, mergeAnswer, newAnswerCase } from './import-merge.ts';
import { readAnswerRows } from './import-rows.ts';

/** A row for each case, and a column for each kind of check. */
export const answerLayout: TableLayout<AnswerCase> = {
  // Any column of inputs makes answer cases, so this takes the tables that no other task does.
  recognises: () => true,
  read: async (own) => (own ? readAnswers(own) : {}),
  rowsOf: (testCase) => [answerRow(testCase)],
  isKnownByChecks: true,
};

function readAnswers(table: SetTable): RowsRead<AnswerCase> {
  const { fields, checks, cases, warnings } = readAnswerRows(table);
  return {
    cases: (inSet) =>
      identifyAnswers(cases, inSet).map((rows) => ({
        ...rows,
        blank: (serial) => newAnswerCase(rows, serial),
        layOver: (testCase, tally) => mergeAnswer(testCase, rows, tally),
      })),
    columns: columnsOf(table, [...fields.names, ...fields.withheld, ...checks]),
    checks,
    fields: fields.names,
    withheld: fields.withheld,
    warnings,
  };
}

function answerRow(testCase: AnswerCase): ExportedRow {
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
  return { checks, fields: testCase.fields };
}
