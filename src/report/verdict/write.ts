import type { Store } from '../../calls/store/store.ts';
import type { Concluded } from '../../core/overall.ts';
import { writeWhole } from '../../files/write.ts';
import { pageCode, renderHtml } from '../html.ts';
import { renderJunit } from '../junit.ts';
import { renderMarkdown } from '../markdown.ts';
import { endingOf } from '../path.ts';
import { type CaseView, caseView } from './case-view.ts';
import type { CaseRow } from './cases.ts';
import { describeForReview, describeInFull, verdictSuite } from './document.ts';
import { type OpenedVerdict, openVerdict, type VerdictWithCases } from './opened.ts';

/** Writes the report of a command that has just ended, from the very result that it prints. */
export async function writeVerdict(path: string, concluded: Concluded, store?: Store): Promise<void> {
  const { lead } = concluded.overall;
  const others = [...concluded.comparisons.keys()].filter((index) => index !== lead);
  const open = async (index: number) => openVerdict(concluded, index);
  await writeWhole(path, await verdictReport(endingOf(path), [lead, ...others], open, store));
}

/** The first of `candidates` is the one that the report is on. JUnit has a suite for each. */
export async function verdictReport<Key>(
  ending: string,
  candidates: [Key, ...Key[]],
  open: (candidate: Key) => Promise<OpenedVerdict>,
  store?: Store,
): Promise<string> {
  if (ending === '.xml') {
    const all = await Promise.all(candidates.map(open));
    return renderJunit(all.map(({ view }) => verdictSuite(view)));
  }
  const opened = await open(candidates[0]);
  const { view } = opened;
  if (ending === '.md') return renderMarkdown(describeForReview(view));
  const data: VerdictReport = { view, details: detailsOf(opened, store) };
  return renderHtml({ ...(await pageCode('verdict')), data, document: describeInFull(view) });
}

/** The room for cases in full, so that a report on a large set can still be mailed. */
const MOST_DETAIL_CHARACTERS = 6_000_000;

export interface VerdictReport {
  view: VerdictWithCases;
  details: CaseView[];
}

/** The cases that changed most, taking worse and better ones in turn, and then the rest. */
function detailsOf(opened: OpenedVerdict, store?: Store): CaseView[] {
  const having = (shift: CaseRow['shift']) => opened.view.cases.filter((row) => row.shift === shift);
  const changed = [having('worse'), having('better'), having('traded')]
    .flatMap((rows) => rows.map((row, rank) => ({ row, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ row }) => row);
  const details: CaseView[] = [];
  let room = MOST_DETAIL_CHARACTERS;
  for (const { id } of [...changed, ...having('same')]) {
    const detail = caseView(opened, id, store);
    room -= JSON.stringify(detail).length;
    if (room < 0) break;
    details.push(detail);
  }
  return details;
}
