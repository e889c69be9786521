import { extname, resolve } from 'node:path';
import { type Case, caseId } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { writeWhole } from '../../files/write.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { type SetTotals, totalsOf } from '../../set/totals.ts';
import { formatQrels, UNJUDGED } from '../../tables/qrels.ts';
import { writeTable } from '../../tables/write-table.ts';
import { itemsOf } from '../../tasks/index.ts';
import { tableOf } from './rows.ts';

export interface ExportOptions extends ProjectOptions {
  /** Ends in .csv, .tsv, .xlsx, .jsonl, or .qrels or .txt for TREC qrels. The path starts from `dir`. */
  file: string;
}

export interface ExportResult extends SetTotals {
  file: string;
  rows: number;
  /** Qrels hold only queries, ids and labels. */
  labelsOnly: boolean;
  /** Cases that qrels cannot hold: answer cases, and those with no items. */
  leftOut: number;
}

const GRADES = { accept: 1, reject: 0, unlabelled: UNJUDGED };

/**
 * Writes the whole set as a table that `importTable` reads back.
 *
 * @example
 * await exportTable({ file: 'set.xlsx' });
 */
export async function exportTable(options: ExportOptions): Promise<ExportResult> {
  const project = openProject(options);
  const path = resolve(options.dir ?? '.', options.file);
  const file = shownPath(path);
  if (path === project.ledgerPath || path === project.setPath) {
    throw new InputError("this is one of the project's own files. Export under another name.", { file });
  }
  const { cases } = readSet(project);
  const extension = extname(path).toLowerCase();

  if (extension === '.qrels' || extension === '.txt') {
    const held = cases.filter((testCase) => itemsOf(testCase).length > 0);
    if (held.length === 0)
      throw new InputError('qrels hold candidates, and the set has none. Use .csv.', { file });
    const records = held.flatMap(qrelsOf);
    await writeWhole(path, formatQrels(records));
    return {
      file,
      ...totalsOf(held),
      rows: records.length,
      labelsOnly: true,
      leftOut: cases.length - held.length,
    };
  }
  const { head, rows } = await tableOf(cases);
  await writeTable(path, head, rows);
  return { file, ...totalsOf(cases), rows: rows.length, labelsOnly: false, leftOut: 0 };
}

function qrelsOf(testCase: Case) {
  return itemsOf(testCase).map(({ id, label }) => ({
    query: caseId(testCase),
    id,
    grade: GRADES[label ?? 'unlabelled'],
  }));
}
