import { basename, resolve } from 'node:path';
import { type Case, caseId, casesById } from '../cases/case.ts';
import type { Source } from '../core/source.ts';
import { InputError } from '../errors.ts';
import { clash } from '../tables/values.ts';
import { conversationIn } from '../tasks/answer/conversation.ts';
import type { Recording, RecordingOptions } from '../tasks/common/recording.ts';
import { tasksOf } from '../tasks/index.ts';
import { digest } from '../text/digest.ts';
import { count, examples } from '../text/phrases.ts';
import { withoutThinking } from '../text/reply-text.ts';
import { termKey } from '../text/term.ts';
import { readOutput } from './read-output.ts';
import { readRecordedRows } from './results/table.ts';
import type { VariantFiles } from './variant/files.ts';
import { listOf, recordingsOf } from './variant/settings.ts';

/** A variant whose `decisions` were saved elsewhere. `cases` are all of the set's, which its rows are matched to. */
export async function recordingSource({ name, dir, settings }: VariantFiles, cases: Case[]): Promise<Source> {
  const read = tasksOf(cases).find((task) => task.readRecordings)?.readRecordings ?? readOutputs;
  const files = recordingsOf(settings).map(({ path, pick }) =>
    read(resolve(dir, path), { ...settings, pick, variant: name, cases }),
  );
  const listed = (await Promise.all(files)).flat();
  const recordings = [...new Map(listed.map((recording) => [recording.digest, recording])).values()];
  const copies = listed.length - recordings.length;
  const copiesWarning = `"${name}" lists ${count(copies, 'copy', 'copies')} of a file that it already has. Copies count as one repeat.`;
  return {
    name,
    description: listOf(settings.decisions).join(', '),
    fingerprint: digest(listed.map((recording) => recording.digest)),
    warnings: copies > 0 ? [copiesWarning] : [],
    deterministic: settings.deterministic,
    recorded: recordings.length,
    pinned: true,
    check(asked) {
      for (const recording of recordings) recording.check(asked);
    },
    decide: (testCase, repeat) => (recordings[repeat] as Recording).decide(testCase),
  };
}

/** A table of outputs: one repeat, or one for each value of its `run` column. */
async function readOutputs(path: string, options: RecordingOptions): Promise<Recording[]> {
  const { cases, pick, variant } = options;
  const { table, rows } = await readRecordedRows(path, { of: 'output', ...options });
  const { file } = table;
  const variants = [...new Set(rows.map((row) => row.variant))];
  const picked = pick === undefined ? variants : variants.filter((name) => termKey(name) === termKey(pick));
  if (picked.length > 1 || (pick !== undefined && picked.length === 0)) {
    throw new InputError(
      `its variants are ${examples(variants, 12)}. Name one after the file, as in "${basename(path)}#${variants[0]}".`,
      { file },
    );
  }

  const caseOf = caseFinder(cases);
  const runs = new Map<string, Map<string, { value: string; line: number }>>();
  for (const { case: given, input, run, output, line } of rows.filter((row) => row.variant === picked[0])) {
    const id = caseOf(given, input);
    if (id === undefined) continue;
    const outputs = runs.get(run) ?? new Map();
    const earlier = outputs.get(id);
    const said = { value: output, line };
    if (earlier && earlier.value !== output)
      throw clash(table, `the output for ${examples([id])}`, earlier, said);
    runs.set(run, outputs.set(id, said));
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
    decide: (testCase) => readOutput(testCase, withoutThinking(outputs.get(caseId(testCase))?.value ?? '')),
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
