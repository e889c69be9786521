import { InputError } from '../../errors.ts';
import { headerKey } from '../../tables/columns.ts';
import { FIELD_PREFIX, isTellingName } from '../../tables/fields.ts';
import type { Row } from '../../tables/grid.ts';
import { cellOf } from '../../tables/read-table.ts';
import { isSliceHeader, type SetTable } from '../../tables/set-columns.ts';
import { isLabelText } from '../../tables/values.ts';
import { checkKindOf, classColumn } from '../../tasks/answer/check-columns.ts';
import { conversationIn } from '../../tasks/answer/conversation.ts';
import { examples, shellWord } from '../../text/phrases.ts';

/** Whether the rows are a search's candidates, and not answer cases. It throws where they could be either. */
export function holdsCandidates(table: SetTable): boolean {
  const { at, head, rows, file, headLine: line } = table;
  const checks = head.filter((header) => checkKindOf(header));
  const classes = () =>
    at.name === undefined &&
    rows.filter((row) => !isLabelText(cellOf(table, row, 'label'))).length >= rows.length / 2;
  const isProduct = at.name !== undefined || (at.id !== undefined && headerKey(head[at.id] ?? '') !== 'id');
  if (
    head.some((header) => /^(messages|conversation)$/.test(headerKey(header))) ||
    conversationIn(cellOf(table, rows[0] as Row, 'query'))
  )
    return false;
  if (
    !isProduct &&
    at.label === undefined &&
    checks.length === 0 &&
    classColumn(head) !== undefined &&
    (at.id === undefined || new Set(rows.map((row) => cellOf(table, row, 'query'))).size > 0.9 * rows.length)
  )
    return false;
  const isInputsOnly =
    !isProduct &&
    (at.label ?? at.price) === undefined &&
    otherColumns(table).every(
      ({ header }) => headerKey(header) === 'reference' || header.startsWith(FIELD_PREFIX),
    ) &&
    // A search gives a query several candidates.
    (at.id === undefined ||
      new Set(rows.map((row) => cellOf(table, row, 'query'))).size >
        Math.max(0.9 * rows.length, headerKey(head[at.query ?? 0] ?? '') === 'query' ? 9 : 0));
  if (isInputsOnly) return false;
  if (at.id === undefined) {
    if (checks.length > 0 || classes()) return false;
    throw new InputError(
      `the header has ${examples(head.filter(Boolean), 12)}, but no "id" for candidates and no check such as ` +
        `"expected" or "contains" for replies. For candidates, add --column id=HEADER. ${answersHint(table)}`,
      { file, line },
    );
  }
  // A text has a class, while a query has candidates.
  if (/^(text|message|input)$/.test(headerKey(head[at.query ?? 0] ?? '')) && classes()) return false;
  const queries = new Set(rows.map((row) => cellOf(table, row, 'query')));
  const isText = /^(text|message|input)$/.test(headerKey(head[at.query ?? 0] ?? ''));
  if (isText && at.name === undefined && at.label !== undefined && queries.size === rows.length) {
    throw new InputError(
      'each text has one row, so the labels may be its class. Say which with --kind answer, or --kind select for candidates.',
      { file, line },
    );
  }
  const hasOneRowEach = queries.size === rows.length && rows.length > 1;
  if (
    hasOneRowEach &&
    checks.length === 0 &&
    (at.name ?? at.label) === undefined &&
    otherColumns(table).length > 0
  ) {
    throw new InputError(
      `each input has one row, but there is no label or check. ${answersHint(table)} For candidates, add --kind select.`,
      { file, line },
    );
  }
  // A shirt has a "pattern" too, so check columns alone do not make a table of answer cases.
  if (checks.length === 0 || at.label !== undefined) return true;
  const productLike =
    headerKey(head[at.id] ?? '') !== 'id' || (at.name ?? at.price ?? at.group) !== undefined;
  const cells = (place = -1) => rows.map((row) => row.cells[place] ?? '');
  const labelLike =
    new Set(cells(at.query)).size < rows.length &&
    checks.every((header) => cells(head.indexOf(header)).every(isLabelText));
  if (!productLike && !labelLike) return false;
  throw new InputError(
    `the rows could be candidates, or answer cases checked by ${examples(checks)}. ` +
      'Say which with --kind select or --kind answer, or name the labels with --column label=HEADER.',
    { file, line },
  );
}

export function requireLabels(table: SetTable): void {
  if (table.at.label !== undefined) return;
  const [likely = 'HEADER'] = [...likelyLabels(table), ...otherColumns(table).map(({ header }) => header)];
  throw new InputError(
    `there is no label column to accept from. Point at it: --column ${shellWord(`label=${likely}`)}`,
    { file: table.file, line: table.headLine },
  );
}

/** The unread columns whose name and cells both look like labels. */
export function likelyLabels(table: SetTable): string[] {
  return otherColumns(table).flatMap(({ header, values }) =>
    isTellingName(header) && values.size <= 12 ? header : [],
  );
}

function answersHint(table: SetTable): string {
  const columns = otherColumns(table);
  const likely =
    columns.find(({ header }) => isTellingName(header)) ??
    columns.findLast(({ values }) => values.size > 1) ??
    columns[0];
  const header = likely?.header ?? table.head[table.at.label ?? -1] ?? 'HEADER';
  return `If a column holds the right reply, point at it: --column ${shellWord(`expected=${header}`)}. If there are only inputs, add --kind answer.`;
}

/** The columns that have no meaning yet, with their distinct values. */
function otherColumns({ head, at, rows }: SetTable): { header: string; values: Set<string> }[] {
  return head.flatMap((header, place) =>
    header && !Object.values(at).includes(place) && !isSliceHeader(header)
      ? { header, values: new Set(rows.flatMap(({ cells }) => cells[place] || [])) }
      : [],
  );
}
