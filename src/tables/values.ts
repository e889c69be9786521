import type { Label } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { clip, examples } from '../text/phrases.ts';
import { termKey } from '../text/term.ts';
import { type DecimalMark, isBlank, numberReader } from './numbers.ts';
import { cellOf, type Row, type Table } from './read-table.ts';

// Excel writes TRUE and FALSE in the language of the person who saves the file.
const WORDS = {
  accept:
    'accept, accepted, yes, y, true, t, relevant, evet, kabul, doğru, ja, wahr, oui, vrai, sí, verdadero',
  reject:
    'reject, rejected, no, n, false, f, irrelevant, not relevant, hayır, ret, yanlış, nein, falsch, non, faux, falso',
};
const LABELS = new Map(
  (['accept', 'reject'] as const).flatMap((label) =>
    WORDS[label].split(', ').map((word) => [termKey(word), label]),
  ),
);

/** Whether a text is something that the label column could hold. */
export function isLabelText(text: string): boolean {
  return isBlank(text) || LABELS.has(termKey(text)) || !Number.isNaN(gradeOf(text));
}

/** The label that a plain word, a 1 or a 0 stands for. */
export function labelIn(text: string): Label | undefined {
  const grade = gradeOf(text);
  return grade === 1 ? 'accept' : grade === 0 ? 'reject' : LABELS.get(termKey(text));
}

/** No grade has a thousands separator, so a comma is a decimal mark. */
function gradeOf(text: string): number {
  return /^\s*[+-]?[\d.,]+(e-?\d+)?\s*$/i.test(text) ? Number(text.replace(',', '.')) : Number.NaN;
}

/** Runs `read`, and gives its error the row's place. */
export function inRow<T>(table: { file: string }, row: Row, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError) || error.place) throw error;
    throw new InputError(error.message, { file: table.file, line: row.line });
  }
}

export function requiredCell<Key extends string>(table: Table<Key>, row: Row, key: Key): string {
  const text = cellOf(table, row, key);
  if (text.trim() !== '') return text;
  throw new InputError(`this row has no ${key}.`, { file: table.file, line: row.line });
}

export function idOf<Key extends string>(table: Table<Key | 'id'>, row: Row): string {
  const id = requiredCell(table, row, 'id');
  const typed = row.values?.[table.at.id ?? -1];
  // A spreadsheet keeps 15 digits of a number, and writes even fewer to CSV.
  const rounded =
    typeof typed === 'number' ? typed >= 1e15 && typed % 10 === 0 : /^\d([.,]\d+)?E\+\d\d$/.test(id);
  // A data frame writes whole numbers as 123.0 once its column has a gap.
  if (!rounded) return typeof typed === 'number' ? id.replace(/\.0+$/, '') : id;
  throw new InputError(
    `a spreadsheet has rounded the id to "${id}". Format the column as text and enter the ids again.`,
    { file: table.file, line: row.line },
  );
}

/** Reads a column of amounts, row by row. */
export function amountReader<Key extends string>(
  table: Table<Key>,
  key: Key,
  decimal?: DecimalMark,
): (row: Row) => number | undefined {
  const typed = (row: Row) => row.values?.[table.at[key] ?? -1];
  const written = table.rows.filter((row) => typeof typed(row) !== 'number');
  const read = numberReader(
    written.map((row) => cellOf(table, row, key)),
    { decimal, what: key },
  );
  return (row) => {
    const [text, value] = [cellOf(table, row, key), typed(row)];
    // A workbook keeps sums such as 12.299999999999999, and shows 15 digits of them.
    if (typeof value === 'number') return Number(value.toPrecision(15));
    return isBlank(text) ? undefined : inRow(table, row, () => read(text));
  };
}

export interface AcceptOptions {
  /** The lowest grade that counts as an accept. */
  acceptFrom?: number;
  /** The words that count as an accept, such as `['Exact', 'Partial']`. Any other word is a reject. */
  accept?: string[];
}

/** Reads the label column, row by row: a word, 1 or 0, a grade, or nothing. */
export function labelReader<Key extends string>(
  table: Table<Key | 'label'>,
  { acceptFrom, accept }: AcceptOptions = {},
  /** What an error calls each option, where they can be given. */
  settings?: Record<keyof AcceptOptions, string>,
): (row: Row) => Label | undefined {
  if (accept && acceptFrom !== undefined)
    throw new InputError(`Use ${settings?.accept} or ${settings?.acceptFrom}, not both.`);
  const accepted = new Set(accept?.map(termKey));
  const textOf = (row: Row) => {
    const typed = row.values?.[table.at.label ?? -1];
    return typeof typed === 'number' ? String(typed) : cellOf(table, row, 'label');
  };
  const meaning = (text: string): Label | undefined => {
    if (accept) return accepted.has(termKey(text)) ? 'accept' : 'reject';
    const grade = gradeOf(text);
    if (acceptFrom === undefined || Number.isNaN(grade)) return labelIn(text);
    return grade >= acceptFrom ? 'accept' : 'reject';
  };
  const texts = [...new Set(table.rows.map(textOf))].filter((text) => !isBlank(text));
  const labels = new Map(texts.map((text) => [text, meaning(text)]));

  const column = `the column "${table.head[table.at.label ?? 0]}"`;
  // A misspelt word would silently turn its rows into rejects.
  const absent = accept?.find((word) => !texts.some((text) => termKey(text) === termKey(word)));
  if (absent !== undefined) {
    throw new InputError(
      `${settings?.accept} names "${absent}", but ${column} holds ${examples(texts, 8)}.`,
      {
        file: table.file,
      },
    );
  }
  return (row) => {
    const text = textOf(row);
    const label = labels.get(text);
    if (label || !labels.has(text)) return label;
    if (!settings)
      throw new InputError(`"${clip(text, 40)}" is no answer. Write yes or no.`, {
        file: table.file,
        line: row.line,
      });
    const grades = texts
      .filter((other) => !Number.isNaN(gradeOf(other)))
      .sort((a, b) => gradeOf(a) - gradeOf(b));
    throw new InputError(
      grades.includes(text)
        ? `${column} holds grades (${examples(grades, 8)}). ` +
            `Give the lowest grade that counts as an accept with ${settings?.acceptFrom}.`
        : `"${clip(text, 40)}" is not a label. Use accept or reject, yes or no, true or false, 1 or 0, a grade, or nothing. ` +
            `Or name which of ${examples(texts, 8)} count as an accept with ${settings?.accept}. ` +
            'If it is the reply that a model should give, call the column "expected".',
      { file: table.file, line: row.line },
    );
  };
}

/** The error for two rows that say different things about one thing. */
export function clash(table: { file: string }, what: string, ...sides: [Said, Said]): InputError {
  const [first, second] = sides.map(({ value, line }) => `"${clip(String(value), 60)}" on line ${line}`);
  return new InputError(`${what} is ${first} and ${second}. Keep one.`, {
    file: table.file,
    line: sides[1].line,
  });
}

interface Said {
  value: unknown;
  line: number;
}
