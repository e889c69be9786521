import { InputError } from '../../errors.ts';
import type { Columns } from '../../tables/columns.ts';
import type { Row } from '../../tables/grid.ts';
import type { Table } from '../../tables/read-table.ts';
import { cellOf, readTable } from '../../tables/read-table.ts';
import { COLUMNS, isSliceHeader } from '../../tables/set-columns.ts';
import { firstSpellings } from '../../tables/spellings.ts';
import { clash, requiredCell } from '../../tables/values.ts';
import { scoreIn } from '../../tasks/scored/score-in.ts';
import { clip, examples } from '../../text/phrases.ts';
import type { Result, ResultFile } from './result.ts';

/** One row of a plain table of results. */
export interface ResultRow {
  case: string | number;
  /** Null or absent where the call was lost. */
  score?: number | boolean | null;
  variant?: string;
  run?: string | number;
  slice?: string | string[];
  cluster?: string;
  /** US dollars, and milliseconds. */
  cost?: number;
  latency?: number;
  input?: string;
  output?: string;
  /** Why it has no score. */
  error?: string;
}

export function fromRows(rows: ResultRow[], scoreName = 'score'): ResultFile {
  const results = rows.map((row, index): Result => {
    if (row.case === undefined) throw new InputError(`Row ${index + 1} has no "case".`);
    const score = scoreIn(row.score);
    if (score === undefined && row.score !== undefined && row.score !== null && !Number.isNaN(row.score))
      throw new InputError(`Row ${index + 1} has a score that is no number.`);
    const { variant = '', input, output, cost, latency, cluster, slice = [], error } = row;
    return {
      variant,
      key: String(row.case),
      id: String(row.case),
      input,
      output,
      cost,
      latency,
      cluster,
      scores: score === undefined ? {} : { [scoreName]: score },
      failed: score === undefined ? error || 'it has no score' : undefined,
      slices: [slice].flat(),
    };
  });
  return { tool: TABLE, results };
}

export const TABLE = 'a table';

const optional = (...names: string[]) => ({ optional: true, names });
const OUTPUT_NAMES = ['prediction', 'predicted', 'pred', 'response', 'reply', 'completion', 'decision'];
const CASE_NAMES = ['case id', 'id', 'test id', 'test', 'sample id', 'example id', 'question id'];

/** `of` is what the table must hold: scores that were given elsewhere, or outputs for the set to score. */
interface RecordedOptions {
  of: 'score' | 'output';
  /** The header of that column, in place of the usual ones. */
  column?: string;
  encoding?: string;
}

function columnsFor({ of, column: chosen }: RecordedOptions) {
  const shared = { case: optional(...CASE_NAMES), run: optional('repeat', 'epoch', 'trial') };
  if (of === 'output') {
    const output = { names: OUTPUT_NAMES, chosen, exclusive: true };
    return {
      output,
      ...shared,
      input: { ...COLUMNS.query, names: ['query', ...(COLUMNS.query.names ?? [])], optional: true },
      variant: optional(),
    };
  }
  return {
    ...shared,
    variant: optional('system', 'model'),
    cluster: optional(),
    cost: optional(),
    latency: optional('latency ms'),
    input: optional('question', 'query'),
    output: optional('response', 'prediction'),
    error: optional(),
    score: { ...optional('pass', 'passed', 'correct', 'success'), chosen },
  };
}

/** One variant's one try at one case, as a table has it. A cell that is not there is empty. */
interface RecordedRow extends Row, Record<'case' | 'input' | 'variant' | 'run' | 'output', string> {}

/** The one reader of tables in which a row is a variant's try at a case. */
export async function readRecordedRows(
  path: string,
  options: RecordedOptions,
): Promise<{ table: Table; rows: RecordedRow[] }> {
  const table = await readTable<string>(path, {
    columns: columnsFor(options) as Columns<string>,
    encoding: options.encoding,
    encodingSetting: options.of === 'output' ? '`encoding`' : undefined,
  });
  const variants = firstSpellings(table.rows.map((row) => cellOf(table, row, 'variant')));
  const rows = table.rows.map((row) => ({
    ...row,
    case: cellOf(table, row, 'case'),
    input: cellOf(table, row, 'input'),
    variant: variants.get(cellOf(table, row, 'variant')) ?? '',
    run: cellOf(table, row, 'run'),
    output: cellOf(table, row, 'output'),
  }));
  return { table, rows };
}

export async function readResultTable(path: string, chosen: string | undefined): Promise<ResultFile> {
  const { table, rows: recorded } = await readRecordedRows(path, { of: 'score', column: chosen });
  const { file, head, at, headLine: line } = table;
  if (at.score === undefined || (at.case ?? at.input) === undefined) {
    throw new InputError(
      `this is no output of promptfoo, Inspect or lm-evaluation-harness, nor a table with the columns "case" and "score". It has ${examples(head.filter(Boolean), 12)}.${at.score === undefined ? ' If one of them is the score, name it with --score.' : ''}`,
      { file, line },
    );
  }
  const numberIn = (text = '') => scoreIn(text.replace(/^\$/, '').replace(/^(-?\d+),(\d+)$/, '$1.$2'));
  const mayBeThousands = (text: string) => /^-?[1-9]\d{0,2},\d{3}$/.test(text);
  const hasDecimalCommas = table.rows
    .map((row) => cellOf(table, row, 'score').trim())
    .some((text) => /^-?\d+,\d+$/.test(text) && !mayBeThousands(text));
  const lines = new Map<string, { value: string; line: number }>();
  const slices = head.flatMap((header, place) => (isSliceHeader(header) ? place : []));
  const rows = recorded.flatMap((row): ResultRow[] => {
    const cell = (key: string) => cellOf(table, row, key).trim() || undefined;
    const [id, written = ''] = [
      requiredCell(table, row, at.case === undefined ? 'input' : 'case').trim(),
      cell('score'),
    ];
    const variant = row.variant || undefined;
    const isLost = /^(|nan|n\/?a|null|none|error)$/i.test(written);
    const score = isLost ? undefined : numberIn(written);
    if (score === undefined && !isLost)
      throw new InputError(
        `the score "${clip(written, 40)}" is neither a number nor a word such as pass or fail.`,
        { file, line: row.line },
      );
    if (mayBeThousands(written) && !hasDecimalCommas)
      throw new InputError(
        `the score "${written}" could be ${score} or ${written.replace(',', '')}. Write the scores with a decimal point and no thousands separator.`,
        { file, line: row.line },
      );
    const slot = JSON.stringify([variant, id, cell('run')]);
    const earlier = at.run === undefined ? undefined : lines.get(slot);
    if (earlier && earlier.value !== written)
      throw clash(table, `the score of "${clip(id, 40)}" in run ${cell('run')}`, earlier, {
        value: written,
        line: row.line,
      });
    if (earlier) return [];
    if (at.run !== undefined) lines.set(slot, { value: written, line: row.line });
    const slice = slices.flatMap((place) =>
      Array.isArray(row.values?.[place])
        ? (row.values[place] as unknown[]).map(String)
        : row.cells[place]?.trim() || [],
    );
    return [
      {
        case: id,
        score,
        slice,
        variant,
        cluster: cell('cluster'),
        input: cell('input'),
        output: cell('output'),
        error: cell('error'),
        cost: numberIn(cell('cost')),
        latency: numberIn(cell('latency')),
      },
    ];
  });
  return fromRows(rows, head[at.score]);
}
