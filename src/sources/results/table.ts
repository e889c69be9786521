import { InputError } from '../../errors.ts';
import { cellOf, readTable } from '../../tables/read-table.ts';
import { isSliceHeader } from '../../tables/set-columns.ts';
import { firstSpellings } from '../../tables/spellings.ts';
import { clash, requiredCell } from '../../tables/values.ts';
import { clip, examples } from '../../text/phrases.ts';
import { type Result, type ResultFile, scoreIn } from './result.ts';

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
const COLUMNS = {
  case: {
    names: ['case id', 'id', 'test id', 'test', 'sample id', 'example id', 'question id'],
    optional: true,
  },
  variant: optional('system', 'model'),
  run: optional('repeat', 'epoch', 'trial'),
  cluster: optional(),
  cost: optional(),
  latency: optional('latency ms'),
  input: optional('question', 'query'),
  output: optional('response', 'prediction'),
  error: optional(),
};

export async function readResultTable(path: string, chosen: string | undefined): Promise<ResultFile> {
  const table = await readTable(path, {
    columns: { ...COLUMNS, score: { ...optional('pass', 'passed', 'correct', 'success'), chosen } },
  });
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
  const variants = firstSpellings(table.rows.map((row) => cellOf(table, row, 'variant')));
  const lines = new Map<string, { value: string; line: number }>();
  const slices = head.flatMap((header, place) => (isSliceHeader(header) ? place : []));
  const rows = table.rows.flatMap((row): ResultRow[] => {
    const cell = (key: keyof typeof at) => cellOf(table, row, key).trim() || undefined;
    const [id, written = ''] = [
      requiredCell(table, row, at.case === undefined ? 'input' : 'case').trim(),
      cell('score'),
    ];
    const variant = variants.get(cellOf(table, row, 'variant')) || undefined;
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
