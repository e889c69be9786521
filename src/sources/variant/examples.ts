import type { Case, Fields, Message } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { EXAMPLE_COLUMNS } from '../../tables/columns.ts';
import { fieldColumns } from '../../tables/fields.ts';
import { cellOf, readTable } from '../../tables/read-table.ts';
import { requiredCell } from '../../tables/values.ts';
import type { Item } from '../../tasks/common/items.ts';
import { TASKS, taskOf } from '../../tasks/index.ts';
import type { TextFile } from '../../text/liquid.ts';
import { parseJson } from '../../text/parse-json.ts';
import { clip } from '../../text/phrases.ts';

/** An input with its right reply. */
export interface Example {
  query: string;
  fields?: Fields;
  /** What it offers, in a task that picks items. */
  candidates?: Item[];
  reply: string;
}

export async function readExamples({ file, text }: TextFile): Promise<Example[]> {
  const table = await readTable(file, {
    text,
    columns: { ...EXAMPLE_COLUMNS, candidates: { optional: true } },
  });
  const { length } = table.rows;
  if (length === 0 || length > LIMITS.examples)
    throw new InputError(
      `it has ${length} examples, and needs from 1 to ${LIMITS.examples}, since all are sent with every call.`,
      { file },
    );
  const fields = fieldColumns(table, Object.values(table.at));
  return table.rows.map((row) => {
    const listed = cellOf(table, row, 'candidates');
    const candidates = listed === '' ? undefined : readItems(parseJson(listed));
    if (listed !== '' && !candidates)
      throw new InputError('"candidates" must be a JSON list of objects, each with an "id" and a "name".', {
        file,
        line: row.line,
      });
    return {
      query: requiredCell(table, row, 'query'),
      reply: requiredCell(table, row, 'reply'),
      fields: fields.read(row),
      candidates,
    };
  });
}

/** Examples are read before it is known what kind of case will be asked. */
function readItems(json: unknown): Item[] | undefined {
  return TASKS.find((task) => task.readItems)?.readItems?.(json);
}

/** The example as a case of the kind that is being asked. */
export function exampleCase({ query, fields, candidates }: Example, asked: Case, file: string): Case {
  const testCase = { ...asked, query, fields, messages: undefined, checks: [] };
  const { withItems } = taskOf(asked);
  if (!withItems) return testCase;
  if (!candidates)
    throw new InputError(`the example "${clip(query, 60)}" needs "candidates" to pick from.`, { file });
  return withItems(testCase, candidates);
}

/**
 * Examples as turns, from their rendered prompts. The first has the whole prompt. The others leave out the
 * lines that all begin with, so that a long list of classes is not paid for again with each.
 */
export function exampleTurns(shown: { prompt: string; reply: string }[]): Message[] {
  const lines = shown.map(({ prompt }) => prompt.split('\n'));
  const [first = []] = lines;
  const shared = Math.max(
    0,
    first.findIndex((line, at) => lines.some((own) => own[at] !== line)),
  );
  return shown.flatMap(({ reply }, at): Message[] => [
    { role: 'user', content: (lines[at] ?? []).slice(at === 0 ? 0 : shared).join('\n') },
    { role: 'assistant', content: reply },
  ]);
}
