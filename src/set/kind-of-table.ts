import type { Case } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { headerKey } from '../tables/columns.ts';
import { cellOf } from '../tables/read-table.ts';
import type { SetTable } from '../tables/set-columns.ts';
import { isLabelText } from '../tables/values.ts';
import { checkKindOf } from '../tasks/answer/check-columns.ts';
import { examples } from '../text/phrases.ts';

/** The rows of each kind of case. Only an export of a mixed set has both. */
export function tablesByKind(table: SetTable, kind?: Case['kind']): [Case['kind'], SetTable][] {
  if (table.at['case kind'] === undefined) return [[kind ?? guessKind(table), table]];
  const kinds = ['select', 'answer'] as const;
  const odd = table.rows.find((row) => !kinds.some((name) => name === cellOf(table, row, 'case kind')));
  if (odd)
    throw new InputError('the case kind must be select or answer.', { file: table.file, line: odd.line });
  return kinds.flatMap((name) => {
    const rows = table.rows.filter((row) => cellOf(table, row, 'case kind') === name);
    return rows.length > 0 ? [[name, { ...table, rows }]] : [];
  });
}

function guessKind(table: SetTable): Case['kind'] {
  const { at, head, rows, file, headLine: line } = table;
  const checks = head.filter((header) => checkKindOf(header));
  const classes = () =>
    at.name === undefined &&
    rows.filter((row) => !isLabelText(cellOf(table, row, 'label'))).length >= rows.length / 2;
  if (at.id === undefined) {
    if (checks.length > 0 || classes()) return 'answer';
    throw new InputError(
      `the header has ${examples(head.filter(Boolean), 12)}, but no "id" for candidates and no check such as ` +
        '"expected" or "contains" for replies. Rename a column, or point at one with --column id=HEADER. ' +
        'If each row is a text and its class, add --kind answer.',
      { file, line },
    );
  }
  // A text has a class, while a query has candidates.
  if (/^(text|message|input)$/.test(headerKey(head[at.query ?? 0] ?? '')) && classes()) return 'answer';
  const queries = new Set(rows.map((row) => cellOf(table, row, 'query')));
  const isText = /^(text|message|input)$/.test(headerKey(head[at.query ?? 0] ?? ''));
  if (isText && at.name === undefined && at.label !== undefined && queries.size === rows.length) {
    throw new InputError(
      'each text has one row, so the labels may be its class. Say which with --kind answer, or --kind select for candidates.',
      { file, line },
    );
  }
  // A shirt has a "pattern" too, so check columns alone do not make a table of answer cases.
  if (checks.length === 0 || at.label !== undefined) return 'select';
  const productLike =
    headerKey(head[at.id] ?? '') !== 'id' || (at.name ?? at.price ?? at.group) !== undefined;
  const cells = (place = -1) => rows.map((row) => row.cells[place] ?? '');
  const labelLike =
    new Set(cells(at.query)).size < rows.length &&
    checks.every((header) => cells(head.indexOf(header)).every(isLabelText));
  if (!productLike && !labelLike) return 'answer';
  throw new InputError(
    `the rows could be candidates, or answer cases checked by ${examples(checks)}. ` +
      'Say which with --kind select or --kind answer, or name the labels with --column label=HEADER.',
    { file, line },
  );
}
