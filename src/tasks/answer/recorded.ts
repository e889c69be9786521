import { basename } from 'node:path';
import { type Case, caseId, casesById } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { cellOf, readTable } from '../../tables/read-table.ts';
import { COLUMNS } from '../../tables/set-columns.ts';
import { clash } from '../../tables/values.ts';
import { digest } from '../../text/digest.ts';
import { formatExact, parseKeepingDigits } from '../../text/exact-json.ts';
import { count, examples } from '../../text/phrases.ts';
import { withoutThinking } from '../../text/reply-text.ts';
import type { Recording, RecordingOptions } from '../common/recording.ts';
import { type AnswerCase, checksCalls } from './case.ts';
import { conversationIn } from './conversation.ts';
import { structureIn } from './json-values.ts';
import { answerTask } from './task.ts';
import { callsIn } from './tool-calls.ts';

/** A table of outputs: one repeat, or one for each value of its `run` column. */
export async function readRecordings(
  path: string,
  { cases, encoding, column, pick, variant }: RecordingOptions,
): Promise<Recording[]> {
  const table = await readTable(path, {
    encoding,
    encodingSetting: '`encoding`',
    columns: {
      output: {
        names: ['prediction', 'predicted', 'pred', 'response', 'reply', 'completion', 'decision'],
        chosen: column,
        exclusive: true,
      },
      case: { optional: true, names: ['case id', 'id', 'test id'] },
      query: { ...COLUMNS.query, optional: true },
      variant: { optional: true },
      run: { optional: true, names: ['repeat', 'epoch'] },
    },
  });
  const { file } = table;
  const variants = [...new Set(table.rows.map((row) => cellOf(table, row, 'variant')))];
  if (pick === undefined ? variants.length > 1 : !variants.includes(pick)) {
    throw new InputError(
      `its variants are ${examples(variants, 12)}. Name one after the file, as in "${basename(path)}#${variants[0]}".`,
      { file },
    );
  }
  const caseOf = caseFinder(cases);
  const runs = new Map<string, Map<string, { value: string; line: number }>>();
  for (const row of table.rows.filter(
    (each) => pick === undefined || cellOf(table, each, 'variant') === pick,
  )) {
    const id = caseOf(cellOf(table, row, 'case'), cellOf(table, row, 'query'));
    if (id === undefined) continue;
    const outputs = runs.get(cellOf(table, row, 'run')) ?? new Map();
    const [said, earlier] = [{ value: cellOf(table, row, 'output'), line: row.line }, outputs.get(id)];
    if (earlier && earlier.value !== said.value)
      throw clash(table, `the output for ${examples([id])}`, earlier, said);
    runs.set(cellOf(table, row, 'run'), outputs.set(id, said));
  }
  if (runs.size === 0)
    throw new InputError('none of its rows has the "case" id or the "input" of a case in the set.', { file });
  return [...runs].map(([run, outputs]) => ({
    // Two runs of a steady model are still two.
    digest: digest([run, [...outputs].map(([id, { value }]) => [id, value]).sort()]),
    check(wanted) {
      const lacking = wanted.filter((testCase) => !outputs.has(caseId(testCase)));
      if (lacking.length === 0) return;
      throw new InputError(
        `"${variant}" has no output${run && ` in run ${run}`} for ${count(lacking.length, 'case')}: ${examples(lacking.map(caseId))}.`,
        { file },
      );
    },
    decide(testCase) {
      const text = withoutThinking(outputs.get(caseId(testCase))?.value ?? '');
      const calls = checksCalls(testCase as AnswerCase) ? callsIn(structureIn(text) ?? []) : undefined;
      return answerTask.read(
        text,
        { input: { query: testCase.query, candidates: [], policy: null } },
        {
          calls: calls?.map(({ name, arguments: input = {} }) => ({
            name,
            input: parseKeepingDigits(formatExact(input)),
          })),
        },
      );
    },
  }));
}

/** A row's input says which case it is, unless several share that. A bare id may be a row number of another table. */
function caseFinder(cases: Case[]): (id: string, query: string) => string | undefined {
  const byId = casesById(cases);
  const byQuery = new Map<string, Case[]>();
  const keyOf = (query: string) => query.normalize('NFKC').trim();
  for (const testCase of cases)
    if (!byQuery.get(keyOf(testCase.query))?.push(testCase)) byQuery.set(keyOf(testCase.query), [testCase]);
  return (id, written) => {
    const query = conversationIn(written)?.findLast(({ role }) => role === 'user')?.content ?? written;
    const alike = query === '' ? [byId.get(id)] : (byQuery.get(keyOf(query)) ?? []);
    const found = alike.length > 1 ? alike.find((testCase) => testCase && caseId(testCase) === id) : alike[0];
    return found && caseId(found);
  };
}
