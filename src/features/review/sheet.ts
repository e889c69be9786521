import { existsSync } from 'node:fs';
import type { GoldenSet, Label } from '../../cases/case.ts';
import { casesById } from '../../cases/case.ts';
import type { Evidence } from '../../core/evidence.ts';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { isBlank } from '../../tables/numbers.ts';
import { cellOf, readTable } from '../../tables/read-table.ts';
import { clash, labelIn, requiredCell } from '../../tables/values.ts';
import { writeTable } from '../../tables/write-table.ts';
import { taskOf } from '../../tasks/index.ts';
import { termKey } from '../../text/term.ts';
import { findReply, type ReviewAnswer } from './answers.ts';
import type { ReviewQuestion } from './questions.ts';

/** One row a question, with an empty `label`. */
export function writeSheet(path: string, questions: ReviewQuestion[], ofItems: boolean): Promise<void> {
  const given = (key: keyof ReviewQuestion) =>
    questions.some((question) => question[key] !== undefined) ? [key] : [];
  const keys = (
    ofItems
      ? ['case', 'id', 'name', ...given('details'), ...given('context'), ...given('output')]
      : ['id', 'query', ...given('context'), ...given('reference'), 'output', ...given('name')]
  ) as (keyof ReviewQuestion)[];
  return writeTable(
    path,
    [...keys.map((key) => (key === 'case' ? 'query' : key)), 'label'],
    questions.map((question) => [...keys.map((key) => question[key] ?? ''), '']),
  );
}

const WORDS: Record<string, Label> = {
  good: 'accept',
  pass: 'accept',
  right: 'accept',
  correct: 'accept',
  bad: 'reject',
  fail: 'reject',
  wrong: 'reject',
  incorrect: 'reject',
};

/** What was typed for a question: yes or no in any of the usual words, or else a class. */
export function readAnswer(text: string): Pick<ReviewAnswer, 'label' | 'right' | 'word'> {
  const key = termKey(text);
  const label = labelIn(text) ?? (Object.hasOwn(WORDS, key) ? WORDS[key] : undefined);
  return label ? { label, word: text.trim() } : { label: null, right: text.trim() };
}

const HEADERS = ['id', 'query', 'name', 'details', 'context', 'reference', 'output', 'label'];

/** The rows that have an answer, and whether someone wrote beside one that has none. */
export async function readSheet(
  path: string,
  encoding?: string,
): Promise<{ answers: ReviewAnswer[]; blank: number; hasOtherCells: boolean }> {
  const table = await readTable(path, {
    encoding,
    columns: {
      id: {},
      query: {},
      label: { names: ['answer', 'grade'] },
      output: { optional: true },
      name: { optional: true },
    },
  });
  let hasOtherCells = false;
  const said = new Map<string, { value: string; line: number }>();
  const answers = table.rows.flatMap((row): ReviewAnswer | [] => {
    const text = cellOf(table, row, 'label');
    if (isBlank(text)) {
      hasOtherCells ||= row.cells.some(
        (cell, at) => cell !== '' && !HEADERS.includes(termKey(table.head[at] ?? '')),
      );
      return [];
    }
    const answer = {
      case: cellOf(table, row, 'query'),
      id: requiredCell(table, row, 'id'),
      ...readAnswer(text),
    };
    const [key, own] = [
      `${answer.id}\n${answer.case}`,
      { value: answer.label ? { accept: 'yes', reject: 'no' }[answer.label] : text, line: row.line },
    ];
    const earlier = said.get(key);
    if (earlier && earlier.value !== own.value)
      throw clash(table, `the label of "${answer.id}"`, earlier, own);
    said.set(key, own);
    const shown = { query: answer.case, text: cellOf(table, row, 'output') || cellOf(table, row, 'name') };
    return { ...answer, shown, place: { file: table.file, line: row.line } };
  });
  return { answers, blank: table.rows.length - answers.length, hasOtherCells };
}

/** A sheet may take the place of an earlier one, once the set has all of that one's answers. */
export async function refuseToLose(path: string, set: GoldenSet, comparisons: Evidence[]): Promise<void> {
  if (!existsSync(path)) return;
  const file = shownPath(path);
  const { answers, hasOtherCells } = await readSheet(path).catch((error) => {
    throw error instanceof InputError
      ? new InputError('this file is there already, and is no sheet of a review. Choose another name.', {
          file,
        })
      : error;
  });
  if (hasOtherCells)
    throw new InputError(
      'this file has text in a column of your own, in rows with no "label". Move any answers there, or choose another name.',
      { file },
    );
  const cases = casesById(set.cases);
  const isSaved = ({ id, case: named = '', label }: ReviewAnswer) => {
    const reply = findReply(comparisons, id);
    const testCase = cases.get(reply?.case ?? named);
    return testCase && taskOf(testCase).review?.isSaved(testCase, { id, label, output: reply?.output });
  };
  if (!answers.every(isSaved))
    throw new InputError(
      'this file has answers that are not saved. Read it with --answers first, or choose another name.',
      { file },
    );
}
