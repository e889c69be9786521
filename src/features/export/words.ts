import type { Document } from '../../report/document.ts';
import { sentences } from '../../report/document.ts';
import { describeTotals } from '../../report/set-totals.ts';
import { count, shellWord } from '../../text/phrases.ts';
import type { ExportResult } from './export-table.ts';
export function describeExport(result: ExportResult): Document {
  const { file, rows, labelsOnly, leftOut, holdoutCases } = result;
  const notes = [
    labelsOnly && 'Qrels hold no names, prices, groups or split. Use .csv, .xlsx or .jsonl to keep them.',
    leftOut > 0 && `Left out ${count(leftOut, 'case')} with no candidates.`,
    holdoutCases > 0 && "The file has the holdout's labels, so keep it away from whoever writes the prompt.",
  ];
  return [
    { type: 'heading', text: `Exported ${count(rows, 'row')} to ${file}` },
    { type: 'text', text: `${describeTotals(result)}.` },
    ...sentences(notes, 'warning'),
    {
      type: 'next',
      command: `mihenk import ${shellWord(file)} --overwrite`,
      why: 'after editing its labels',
    },
  ];
}
