import { readFile } from 'node:fs/promises';
import { builtPath } from '../../files/built-path.ts';
import { type Project, readSet } from '../../project/project.ts';
import { renderHtml } from '../../report/html.ts';
import { describeAssessment } from '../../report/measure/comparison.ts';
import { describeSweepTable } from '../../report/sweep/sweep.ts';
import type { Store } from '../../run/store.ts';
import { fromStore, pastVerdict } from '../past-verdicts.ts';
import { type CaseView, caseView } from './case-view.ts';
import { sweepView } from './sweeps-view.ts';
import { type CaseRow, type ScoredVerdict, scoreVerdict, type VerdictView } from './verdict-view.ts';

/** The room for cases in full, so that a report on a large set can still be mailed. */
const MOST_DETAIL_CHARACTERS = 6_000_000;

export interface VerdictReport {
  view: VerdictView;
  details: CaseView[];
}

/** A recorded verdict or sweep, under today's labels, as one HTML file that needs nothing else. */
export async function htmlReport(
  project: Project,
  { type, id }: { type: 'verdict' | 'sweep'; id: string },
): Promise<string> {
  const set = readSet(project);
  const built = (ending: string) => readFile(builtPath('web', `${type}-report`, `report.${ending}`), 'utf8');
  const code = { script: await built('js'), style: await built('css') };
  if (type === 'sweep') {
    const data = sweepView(project, set, id);
    return renderHtml({ ...code, data, document: describeSweepTable(data.table) });
  }
  const scored = scoreVerdict(pastVerdict(project, id), set, project);
  const details = fromStore(project, (store) => detailsOf(scored, store)) ?? [];
  const data: VerdictReport = { view: scored.view, details };
  return renderHtml({ ...code, data, document: describeAssessment(scored.view.assessment) });
}

/** The cases that changed most, taking worse and better ones in turn, and then the rest. */
function detailsOf(scored: ScoredVerdict, store: Store): CaseView[] {
  const having = (shift: CaseRow['shift']) => scored.view.cases.filter((row) => row.shift === shift);
  const changed = [having('worse'), having('better')]
    .flatMap((rows) => rows.map((row, rank) => ({ row, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ row }) => row);
  const details: CaseView[] = [];
  let room = MOST_DETAIL_CHARACTERS;
  for (const { id } of [...changed, ...having('same')]) {
    const detail = caseView(scored, id, store);
    room -= JSON.stringify(detail).length;
    if (room < 0) break;
    details.push(detail);
  }
  return details;
}
