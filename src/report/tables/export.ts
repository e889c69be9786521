import type { ExportResult } from '../../jobs/tables/export-table.ts';
import { count, shellWord } from '../../text/phrases.ts';
import type { Block, Document } from '../document.ts';
import { describeTotals } from './totals.ts';

export function describeExport(result: ExportResult): Document {
  const { file, rows, labelsOnly, leftOut, holdoutCases } = result;
  const notes = [
    labelsOnly && 'Qrels hold no names, prices, groups or split. Use .csv, .xlsx or .jsonl to keep them.',
    leftOut > 0 && `Left out ${count(leftOut, 'case')} with no candidates.`,
    holdoutCases > 0 && "The file has the holdout's labels, so keep it away from whoever writes the prompt.",
  ].filter((text) => text !== false);
  return [
    { type: 'heading', text: `Exported ${count(rows, 'row')} to ${file}` },
    { type: 'text', text: `${describeTotals(result)}.` },
    ...notes.map((text): Block => ({ type: 'text', text, tone: 'warning' })),
    {
      type: 'next',
      command: `mihenk import ${shellWord(file)} --overwrite`,
      why: 'after editing its labels',
    },
  ];
}
