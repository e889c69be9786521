import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { caseId, type GoldenSet } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { openProject, readSet } from '../../project/project.ts';
import { stampOf } from '../../project/stamp.ts';
import { writeTable } from '../../tables/write-table.ts';
import { type SelectCase, selectCases } from '../case.ts';
import { findSelectCase } from '../find-case.ts';
import { labelOfGroup, membersByLetter, openLetters } from '../groups.ts';
import { applyEdit } from './edit.ts';
import { answeredOf, type LabelResult } from './label.ts';
import { planRound, progressOf, type RoundOptions } from './round.ts';
import { changeSet } from './save-edit.ts';
import { putSecond, secondOf } from './second.ts';
import { readSheet, SHEET_HEAD, type SheetRow, sheetRows, versionOf } from './sheet-rows.ts';

export interface ExportQuestionsOptions extends RoundOptions {
  /** A .xlsx, .csv or .tsv file. */
  file: string;
  /** Replace the file if it is there. */
  overwrite?: boolean;
}

export interface QuestionsExported {
  file: string;
  cases: number;
  rows: number;
  second: boolean;
}

/** Writes the questions as a spreadsheet with one row a group, for someone without a terminal. */
export async function exportQuestions(options: ExportQuestionsOptions): Promise<QuestionsExported> {
  const { second = false } = options;
  const path = resolve(options.dir ?? '.', options.file);
  const file = shownPath(path);
  if (existsSync(path) && !options.overwrite) {
    throw new InputError('this file may hold answers. Choose another name, or add --overwrite.', { file });
  }
  const project = openProject(options);
  const questions = (set: GoldenSet) => {
    const round = planRound(project, set, options);
    if (round.cases.length === 0) {
      throw new InputError('No question is open. Run `mihenk group` first, or add --all for answered cases.');
    }
    return round.cases.map((testCase) => {
      const shown = round.copyToShow(testCase);
      if (!second) Object.assign(testCase, shown);
      return sheetRows(shown, round.asked(shown), second);
    });
  };
  // A facet's new groups need their letters saved before the sheet goes out.
  const rows = options.ask === undefined ? questions(readSet(project)) : await changeSet(project, questions);
  await writeTable(path, SHEET_HEAD, rows.flat());
  return { file, cases: rows.length, rows: rows.flat().length, second };
}

export interface ImportAnswersOptions extends Pick<RoundOptions, 'dir' | 'by' | 'reason' | 'second'> {
  file: string;
  /** Default: UTF-8. */
  encoding?: string;
  /** Let the sheet replace what changed after it was written. */
  overwrite?: boolean;
}

export interface AnswersImported extends LabelResult {
  /** Rows left without an answer. Their groups stay as they were. */
  blank: number;
  /** Rows that were not applied, because their group changed after the sheet was written. */
  stale: { line: number; case: string; group: string }[];
}

/** Reads a filled-in sheet. A row for a group that has changed since is reported and not applied. */
export async function importAnswers(options: ImportAnswersOptions): Promise<AnswersImported> {
  const { second = false, overwrite } = options;
  const project = openProject(options);
  const { by } = stampOf(project.dir, options);
  const { rows, blank } = await readSheet(
    resolve(options.dir ?? '.', options.file),
    options.encoding,
    second,
  );

  return changeSet(project, (set) => {
    const { copyToShow } = planRound(project, set, { by, second });
    const stale: AnswersImported['stale'] = [];
    const answered = [...byCase(set, rows)].flatMap(([testCase, own]) => {
      const shown = copyToShow(testCase);
      const [members, open] = [membersByLetter(shown), openLetters(shown)];
      const due = own.filter(({ letter, label, version, place }) => {
        const group = shown.groups?.find((one) => one.letter === letter);
        if (!group) throw new InputError(`"${caseId(testCase)}" has no group ${letter}.`, place);
        if (!open.includes(letter) && labelOfGroup(group, members.get(letter) ?? []) === label) return false;
        if ((overwrite && members.has(letter)) || version === versionOf(shown, letter, second)) return true;
        stale.push({ line: place.line, case: caseId(testCase), group: letter });
        return false;
      });
      if (due.length === 0) return [];
      for (const { letter, label, reason } of due) {
        const stamp = stampOf(project.dir, { by, reason: reason || options.reason });
        applyEdit(shown, { type: 'decide', letters: [letter], label }, stamp);
      }
      const outcome = answeredOf(testCase, shown, options);
      const reason = due.flatMap((row) => (row.reason ? `${row.letter}: ${row.reason}` : [])).join('; ');
      if (second) putSecond(testCase, by, secondOf(shown, stampOf(project.dir, { by, reason })));
      else Object.assign(testCase, shown);
      return [outcome];
    });
    return { answered, blank, stale, ...progressOf(set, options) };
  });
}

function byCase(set: GoldenSet, rows: SheetRow[]): Map<SelectCase, SheetRow[]> {
  const byId = new Map(selectCases(set).map((testCase) => [caseId(testCase), testCase]));
  const cases = new Map<SelectCase, SheetRow[]>();
  for (const row of rows) {
    try {
      const testCase = byId.get(row.case) ?? findSelectCase(set, row.case);
      byId.set(row.case, testCase);
      const own = cases.get(testCase) ?? [];
      const rival = own.find(({ letter, label }) => letter === row.letter && label !== row.label);
      if (rival) throw new InputError(`line ${rival.place.line} gives group ${row.letter} the other answer.`);
      cases.set(testCase, [...own, row]);
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.message, row.place) : error;
    }
  }
  return cases;
}
