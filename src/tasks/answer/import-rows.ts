import type { Fields, Message } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { headerKey } from '../../tables/columns.ts';
import { type FieldColumns, fieldColumns } from '../../tables/fields.ts';
import { cellOf, type Row } from '../../tables/read-table.ts';
import { type CaseCells, caseCellsOf, type SetTable, sliceColumns } from '../../tables/set-columns.ts';
import { clash, inRow, requiredCell } from '../../tables/values.ts';
import { formatExact } from '../../text/exact-json.ts';
import { lastNumberIn } from '../../text/last-number.ts';
import { compilePattern } from '../../text/pattern.ts';
import { clip, count, examples } from '../../text/phrases.ts';
import type { Check } from './case.ts';
import { type CheckKind, checkHeader, checkKindOf, classColumn } from './check-columns.ts';
import { caseOfConversation, conversationIn, responseIn } from './conversation.ts';
import { isRecord, structureIn } from './json-values.ts';
import { callsIn } from './tool-calls.ts';
import { typedChecks } from './typed-checks.ts';

export interface AnswerRows extends CaseCells {
  query: string;
  id?: string;

  fields?: Fields;
  messages?: Message[];
  reference?: string;
  checks: Check[];
  line: number;
}

type CheckColumn = { place: number; kind: CheckKind };

/** Reads a table's answer cases. Rows with one id, or else with one query and the same fields, are one case. */
export function readAnswerRows(table: SetTable): {
  fields: FieldColumns;
  checks: string[];
  cases: AnswerRows[];
  warnings: string[];
} {
  const named = (names: RegExp) =>
    table.head.findIndex((header, place) => place !== table.at.query && names.test(headerKey(header)));
  const at = {
    messages: table.head.findIndex(
      (header, place) =>
        place !== table.at.query &&
        (/^(messages|conversation)$/.test(headerKey(header)) ||
          (/^(request|body)$/.test(header) &&
            table.rows.some(({ cells }) => /"role"/.test(cells[place] ?? '')))),
    ),
    reference: named(/^reference(answer|output)?$/),
    tolerance: named(/^tolerance$/),
    response: named(/^(response|choices)$/),
  };
  const inputs = new Map(table.rows.map((row) => [row, inRow(table, row, () => inputIn(table, row, at))]));
  const isLog = [...inputs.values()].some(({ reply }) => reply);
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
      at.messages,
      at.reference,
      ...(columns.some(({ kind }) => kind.type === 'number') ? [at.tolerance] : []),
      ...(isLog ? [at.response] : []),
      ...sliceColumns(table),
      ...columns.map(({ place }) => place),
    ],
    (cells) => new Set(cells).size > 1 && table.rows.every((row, at) => cells[at] === row.cells[expected]),
  );
  const idOf = (row: Row) => row.cells[caseId ?? id ?? -1] || undefined;
  const inputOf = (row: Row) =>
    JSON.stringify([inputs.get(row)?.query, inputs.get(row)?.messages, fields.read(row)]);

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
  const cases = [...gathered.values()].map((rows): AnswerRows => {
    const { query, messages, reply } = inputs.get(rows[0]) as Input;
    return {
      query,
      messages,
      id: idOf(rows[0]),
      ...caseCellsOf(table, rows),
      fields: fields.read(rows[0]),
      reference: rows[0].cells[at.reference] || reply?.content || undefined,
      checks:
        columns.length === 0 && reply ? checksFromLog(reply) : checksOf(table, rows, columns, at.tolerance),
      line: rows[0].line,
    };
  });
  const checks = columns.map(({ place }) => table.head[place] ?? '');
  return { fields, checks, cases, warnings: warningsAbout(cases) };
}

type Input = ReturnType<typeof caseOfConversation>;

/** Beside an input, `messages` are the turns before it. */
function inputIn(table: SetTable, row: Row, at: { messages: number; response: number }): Input {
  const earlier = row.cells[at.messages] ? conversationIn(row.cells[at.messages] as string) : undefined;
  if (row.cells[at.messages] && !earlier && row.cells[at.messages] !== '[]')
    throw new InputError('the messages must be a list of {"role", "content"}.');
  const query = earlier ? cellOf(table, row, 'query') : requiredCell(table, row, 'query');
  const isNew = query !== '' && earlier?.findLast(({ role }) => role === 'user')?.content !== query;
  const turns = earlier
    ? [...earlier, ...(isNew ? [{ role: 'user', content: query } as const] : [])]
    : conversationIn(query);
  if (!turns) return { query };
  const response = responseIn(row.cells[at.response] ?? '');
  return caseOfConversation(response ? [...turns, response] : turns);
}

const MOST_WORDS_TO_EQUAL = 5;

/** A logged reply is a check where a right one would be the same. Longer text is only a reference. */
function checksFromLog({ content, toolCalls }: Message): Check[] {
  if (toolCalls) return [{ type: 'tool-calls', label: 'accept', value: formatExact(callsIn(toolCalls)) }];
  const isExact =
    structureIn(content) !== undefined || content.trim().split(/\s+/).length <= MOST_WORDS_TO_EQUAL;
  return isExact && content.trim() ? [{ type: 'equals', label: 'accept', value: content.trim() }] : [];
}

function warningsAbout(cases: AnswerRows[]): string[] {
  const unchecked = cases.filter(({ checks }) => checks.length === 0).length;
  const systems = new Set(
    cases.map(({ messages }) => messages?.find(({ role }) => role === 'system')?.content),
  );
  return [
    unchecked > 0 &&
      `${count(unchecked, 'row has', 'rows have')} no check. Add a column such as "expected", "contains" or "rubric", or let people grade the replies with \`mihenk review\`.`,
    cases.length > 1 &&
      systems.size === 1 &&
      !systems.has(undefined) &&
      "Every conversation has the same system message, which is sent after a variant's own. If it is the prompt that you are testing, take it out of the file.",
  ].filter((text) => text !== false);
}

function checkColumns({ head, at }: SetTable): CheckColumn[] {
  const columns = head.flatMap((header, place) => {
    const kind = place === at.query ? undefined : checkKindOf(header);
    return kind ? { place, kind } : [];
  });
  if (columns.length > 0 || at['case kind'] !== undefined) return columns;
  const place = at.label ?? classColumn(head);
  return place === undefined ? [] : [{ place, kind: { type: 'equals', label: 'accept' } }];
}

/** What one cell asks for. */
function checksIn(kind: CheckKind, cell: string, typed: unknown, tolerance: string): Check[] {
  const { type, label, path } = kind;
  const check = (value: string, more?: Partial<Check>): Check => ({ type, label, value, path, ...more });
  if (type === 'field' && typed === null) return [check('null')];
  if (cell === '') return [];
  const list = structureIn(cell);
  const isTexts =
    Array.isArray(list) && list.length > 0 && list.every((each) => !isRecord(each) && !Array.isArray(each));
  if (
    type === 'one-of' ||
    (type === 'equals' && label === 'accept' && isTexts && list.every((each) => typeof each === 'string'))
  ) {
    const texts = isTexts
      ? list.map(String)
      : cell
          .split([/\n/, /\|/, /;/].find((mark) => mark.test(cell)) ?? ',')
          .map((each) => each.trim())
          .filter(Boolean);
    return [
      texts.length === 1 && type === 'equals'
        ? check(texts[0] as string)
        : check(JSON.stringify(texts), { type: 'one-of' }),
    ];
  }
  // As JavaScript writes a pattern. Every pattern ignores letter case.
  if (type === 'pattern' && !Array.isArray(typed)) return [check(cell.replace(/^\/(.+)\/[giu]+$/s, '$1'))];
  if (type === 'number') {
    const value = numberIn(cell, 'number');
    const allowed =
      tolerance &&
      Math.abs(
        Number(numberIn(tolerance, 'tolerance')) * (tolerance.includes('%') ? Number(value) / 100 : 1),
      );
    return [check(value, { tolerance: allowed || undefined })];
  }
  if (type === 'tool-calls') {
    const calls = callsIn(list ?? (/^[\w., -]+$/.test(cell) ? cell.split(/\s*,\s*/) : undefined));
    if (!calls)
      throw new InputError('the tool calls must be a list of {"name", "arguments"}, or [] for none.');
    return [check(formatExact(calls))];
  }
  return Array.isArray(typed) && (label === 'reject' || !isSingle(type))
    ? typed
        .map(String)
        .filter(Boolean)
        .map((value) => check(value))
    : [check(cell)];
}

function numberIn(cell: string, what: string): string {
  const number = /^[^\p{L}\d]*[\d.,/]+(e[+-]?\d+)?[^\d]*$/iu.test(cell) ? lastNumberIn(cell) : undefined;
  if (number === undefined)
    throw new InputError(
      `the ${what} ${examples([cell])} is not a number. If the column is a field, call it "fields.${what}".`,
    );
  return number;
}

function checksOf(
  table: SetTable,
  rows: [Row, ...Row[]],
  columns: CheckColumn[],
  toleranceAt: number,
): Check[] {
  const said = rows.flatMap((row) =>
    columns.flatMap(({ place, kind }) =>
      inRow(table, row, () => {
        const cell = row.cells[place] ?? '';
        const checks =
          cell && table.head[place]?.startsWith('__')
            ? typedChecks(cell)
            : checksIn(kind, cell, row.values?.[place], row.cells[toleranceAt] ?? '');
        for (const { type, value } of checks) if (type === 'pattern') compilePattern(value);
        return checks.map((check) => ({ check, line: row.line }));
      }),
    ),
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
  return ['equals', 'field', 'number', 'tool-calls'].includes(type);
}

export function oppositeCheck(check: Check): Check {
  return { ...check, label: check.label === 'accept' ? 'reject' : 'accept' };
}

/** Such as `not contains: sorry`. Two checks are the same when this is. */
export function checkCell(check: Check): string {
  return `${checkHeader(check)}: ${check.value}${check.tolerance ? ` ± ${check.tolerance}` : ''}`;
}
