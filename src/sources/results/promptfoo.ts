import { isObject } from '../../text/dotted-path.ts';
import { keyOf, type Result, type ResultFile, scoresIn, slicesIn, textOf } from './result.ts';

interface Grading {
  reason?: string;
  metadata?: { graderError?: boolean };
  componentResults?: Grading[];
}

interface Row {
  prompt?: { label?: string; display?: string; raw?: string };
  promptIdx?: number;
  provider?: { id?: string; label?: string };
  vars?: Record<string, unknown>;
  testCase?: {
    description?: string;
    vars?: Record<string, unknown>;
    assert?: { type?: string; value?: unknown; threshold?: number }[];
    threshold?: number;
    metadata?: unknown;
  };
  response?: { output?: unknown; error?: string; cached?: boolean };
  gradingResult?: Grading | null;
  error?: string | null;
  failureReason?: number;
  success: boolean;
  score?: number;
  namedScores?: Record<string, number>;
  cost?: number;
  latencyMs?: number;
}

/** promptfoo's number for a row that failed for another cause than an assertion. */
const ERROR = 2;
/** promptfoo counts these as failed assertions. */
const CHECK_BROKE =
  /^(Custom function threw error|(Python|Ruby) code execution failed|Error (running|executing|loading)|API (call )?error|Could not extract JSON|(llm-rubric|Model grader) (produced|returned)|Webhook error)/i;

export function isPromptfooRow(row: unknown): boolean {
  return isObject(row) && typeof row.success === 'boolean' && ('vars' in row || 'testCase' in row);
}

export function readPromptfoo(all: unknown[]): ResultFile {
  const rows = all as Row[];
  const nameOf = variantNamer(rows);
  const results = rows.map((row): Result => {
    const { testCase = {}, response, success, score, namedScores = {} } = row;
    const vars = Object.entries(testCase.vars ?? row.vars ?? {}).filter(
      ([name]) => !/^_|^sessionIds?$/.test(name),
    );
    const checks = testCase.assert?.map(({ type, value, threshold }) => [type, value, threshold]) ?? [];
    const input = vars
      .map(([name, value]) => (vars.length > 1 ? `${name}: ` : '') + textOf(value))
      .join('\n');
    return {
      variant: nameOf(row),
      key: keyOf([Object.fromEntries(vars), checks, testCase.threshold]),
      id: testCase.description,
      input: input || testCase.description,
      scores: scoresIn([['pass', success], ['score', score], ...Object.entries(namedScores)]),
      failed: failureOf(row),
      output: textOf(response?.output),
      slices: slicesIn(testCase.metadata),
      // A cached reply took neither.
      ...(!response?.cached && { cost: row.cost || undefined, latency: row.latencyMs }),
    };
  });
  const unchecked = rows.every(
    ({ testCase, gradingResult }) =>
      !testCase?.assert?.length && (gradingResult?.reason ?? 'No assertions') === 'No assertions',
  );
  return {
    tool: 'promptfoo',
    results,
    notes: unchecked ? ['Its tests have no assertions, so every reply passes.'] : [],
  };
}

function failureOf({ failureReason, response, error, gradingResult }: Row): string | undefined {
  if (
    failureReason === ERROR ||
    response?.error ||
    (error && !gradingResult && response?.output === undefined)
  )
    return response?.error ?? error ?? 'an error';
  const broken = (grading: Grading): Grading[] =>
    [grading, ...(grading.componentResults ?? []).flatMap(broken)].filter(
      ({ reason = '', metadata }) => metadata?.graderError || CHECK_BROKE.test(reason),
    );
  return gradingResult ? broken(gradingResult).map(({ reason = 'a check threw' }) => reason)[0] : undefined;
}

/** A variant is a prompt on a provider, named by whichever of them differ. */
function variantNamer(rows: Row[]): (row: Row) => string {
  const partsOf = ({ provider, prompt }: Row) => [
    provider?.label || provider?.id || '',
    prompt?.label ?? prompt?.display ?? '',
  ];
  const columnOf = (row: Row) => String(row.promptIdx ?? partsOf(row));
  const columns = [
    ...new Map(
      rows
        .toSorted((a, b) => (a.promptIdx ?? 0) - (b.promptIdx ?? 0))
        .map((row) => [columnOf(row), partsOf(row)]),
    ),
  ];
  const differing = [0, 1].filter((part) => new Set(columns.map(([, parts]) => parts[part])).size > 1);
  const prompts = [...new Set(columns.map(([, [, prompt]]) => prompt))];
  // A prompt is labelled with its text, or with its file's path and then its text.
  const short = (label = '') =>
    /^(\S+\.\w+): /.exec(label)?.[1] ??
    (label.length > 40 || /\{\{|\n/.test(label) ? `prompt ${prompts.indexOf(label) + 1}` : label);
  const names = columns.map(([, [provider, prompt]]) =>
    differing.map((part) => [provider, short(prompt)][part]).join(' / '),
  );
  const unique = new Set(names).size === names.length;
  const byColumn = new Map(
    columns.map(([column], at) => [
      column,
      unique ? (names[at] as string) : `${at + 1}. ${names[at]}`.trim(),
    ]),
  );
  return (row) => byColumn.get(columnOf(row)) as string;
}
