import type { Label } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { type Columns, ID, LABEL, QUERY } from '../tables/columns.ts';
import { cellOf, readTable } from '../tables/read-table.ts';
import { firstSpellings } from '../tables/spellings.ts';
import { type AcceptOptions, clash, idOf, labelReader, requiredCell } from '../tables/values.ts';
import { withItemId } from './table/item-id.ts';

export interface Judgment {
  query: string;
  id: string;
  /** Missing when the cell is empty. */
  label?: Label;
  line: number;
}

export interface JudgmentOptions extends AcceptOptions {
  encoding?: string;
  column?: string;
  /** The set's queries. A query of the file that differs from one only in spelling is given as that one. */
  queries?: string[];
}

/** A file may hold the labels too, so a column that is plainly the decision wins over `label`. */
const COLUMNS: Columns<'query' | 'id' | 'decision' | 'label'> = {
  query: QUERY,
  id: ID,
  decision: { names: ['prediction', 'predicted', 'pred'], optional: true, exclusive: true },
  label: { optional: true, exclusive: true, names: LABEL.names },
};

/** The recorded decisions in TREC qrels or any table, one for each query and id. */
export async function readJudgments(path: string, options: JudgmentOptions = {}): Promise<Judgment[]> {
  const { encoding, queries } = options;
  const table = withItemId(
    await readTable(path, {
      columns: {
        ...COLUMNS,
        decision: { ...COLUMNS.decision, chosen: options.column },
        label: options.column ? { optional: true, exclusive: false } : COLUMNS.label,
      },
      encoding,
      encodingSetting: '`encoding`',
    }),
    'Remove one of them.',
  );
  table.at.label = table.at.decision ?? table.at.label;
  if (table.at.label === undefined) {
    throw new InputError('the header must have the column "decision".', {
      file: table.file,
      line: table.headLine,
    });
  }
  const labelOf = labelReader(table, options, {
    acceptFrom: '`acceptFrom` in the variant',
    accept: '`accept` in the variant',
  });
  const spelling = firstSpellings(
    table.rows.map((row) => cellOf(table, row, 'query')),
    queries,
  );

  const judgments = new Map<string, Judgment>();
  for (const row of table.rows) {
    const query = spelling.get(requiredCell(table, row, 'query')) ?? '';
    const [id, label, line] = [idOf(table, row), labelOf(row), row.line];
    const key = `${query.length}:${query}${id}`;
    const earlier = judgments.get(key);
    if (!earlier?.label) judgments.set(key, { query, id, label, line });
    else if (label && label !== earlier.label) {
      const what = `the decision on "${id}" for "${query}"`;
      throw clash(table, what, { value: earlier.label, line: earlier.line }, { value: label, line });
    }
  }
  return [...judgments.values()];
}
