import { readFile } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import type { Store } from '../../calls/store/store.ts';
import { InputError } from '../../errors.ts';
import { builtPath } from '../../files/built-path.ts';
import { shownPath } from '../../files/read-text.ts';
import { writeWhole } from '../../files/write.ts';
import { pastVerdict, pastVerdicts, storeToRead } from '../../project/past-verdicts.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { renderHtml } from '../../report/html.ts';
import { renderJunit } from '../../report/junit.ts';
import { renderMarkdown } from '../../report/markdown.ts';
import { type CaseView, caseView } from '../../report/verdict/case-view.ts';
import {
  type CaseRow,
  type OpenedVerdict,
  openVerdict,
  type PastVerdictView,
} from '../../report/verdict/cases.ts';
import { describeForReview, describeVerdict, verdictSuite } from '../../report/verdict/document.ts';
import { pastSweeps, sweepView } from '../sweep/past-sweeps.ts';
import { describeSweepTable, sweepSuite } from '../sweep/words.ts';

export interface ReportOptions extends ProjectOptions {
  /** Its ending chooses the form: `.html`, `.md` or JUnit `.xml`. */
  file: string;
  /** A verdict's or sweep's id. Default: the latest. */
  id?: string;
}

export interface Reported {
  file: string;
  type: 'verdict' | 'sweep';
  id: string;
}

/**
 * Writes a recorded comparison or sweep, under today's labels, to a file. It calls no model.
 *
 * @example
 * await report({ file: 'verdict.html' });
 */
export async function report(options: ReportOptions): Promise<Reported> {
  const path = resolve(options.file);
  const ending = endingOf(options.file);
  const project = openProject(options);
  const isTemplate = Object.values(project.settings.variants).some(({ prompt, system }) =>
    [prompt, system].some((template) => template && resolve(project.dir, template) === path),
  );
  if (isTemplate)
    throw new InputError('this is a prompt. Write the report elsewhere.', { file: options.file });

  const subject = subjectOf(project, options.id);

  await writeWhole(path, await reportText(project, subject, ending, options.id === undefined));
  return { file: shownPath(path), ...subject };
}

function subjectOf(project: Project, wanted: string | undefined): Omit<Reported, 'file'> {
  const latest = [
    ...pastVerdicts(project).map(({ id, order }) => ({ type: 'verdict' as const, id, order })),
    ...pastSweeps(project).map(({ id, order }) => ({ type: 'sweep' as const, id, order })),
  ]
    .sort((a, b) => a.order - b.order)
    .findLast(({ id }) => wanted === undefined || id === wanted);
  if (latest) return { type: latest.type, id: latest.id };
  throw new InputError(
    wanted === undefined
      ? 'There is nothing to report yet. Run `mihenk compare` or `mihenk sweep` first.'
      : `No verdict or sweep has the id "${wanted}". \`mihenk history\` lists the verdicts.`,
  );
}

export function endingOf(file: string): string {
  const ending = extname(file).toLowerCase();
  if (['.html', '.md', '.xml'].includes(ending)) return ending;
  throw new InputError('a report is an .html, .md or JUnit .xml file.', { file });
}

/** With `wholeCommand`, JUnit lists every candidate that was compared along with this one. */
async function reportText(
  project: Project,
  { type, id }: Omit<Reported, 'file'>,
  ending: string,
  wholeCommand: boolean,
): Promise<string> {
  const set = readSet(project);
  if (type === 'sweep') {
    const data = sweepView(project, set, id);
    const document = describeSweepTable(data.table);
    if (ending === '.html') return renderHtml({ ...(await pageCode(type)), data, document });
    return ending === '.md' ? renderMarkdown(document) : renderJunit([sweepSuite(data.table)]);
  }
  const past = pastVerdict(project, id);
  const all = (ending === '.xml' &&
    wholeCommand &&
    past.entry.among?.map((each) => pastVerdict(project, each))) || [past];
  // JUnit shows no ranking, which would judge every candidate again for each suite.
  const opened = all.map(({ entry, evidence }) =>
    openVerdict(project, set, {
      entry: ending === '.xml' ? { ...entry, among: undefined } : entry,
      evidence,
    }),
  );
  const store = storeToRead(project);
  try {
    return await verdictReport(ending, opened[0] as OpenedVerdict, opened, store);
  } finally {
    store?.close();
  }
}

/** JUnit has a suite for each of `all`. The other forms are on `lead`. */
export async function verdictReport(
  ending: string,
  lead: OpenedVerdict,
  all: OpenedVerdict[],
  store?: Store,
): Promise<string> {
  if (ending === '.xml') return renderJunit((await Promise.all(all.map(fullView))).map(verdictSuite));
  const view = await fullView(lead);
  if (ending === '.md') return renderMarkdown(describeForReview(view));
  const data: VerdictReport = { view, details: detailsOf(lead, store) };
  return renderHtml({
    ...(await pageCode('verdict')),
    data,
    document: [...describeVerdict(view), ...view.footnotes],
  });
}

async function pageCode(type: Reported['type']): Promise<{ script: string; style: string }> {
  const built = (ending: string) => readFile(builtPath('web', `${type}-report`, `report.${ending}`), 'utf8');
  return { script: await built('js'), style: await built('css') };
}

/** The room for cases in full, so that a report on a large set can still be mailed. */
const MOST_DETAIL_CHARACTERS = 6_000_000;

export interface VerdictReport {
  view: PastVerdictView;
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

async function fullView({ view, inFull }: OpenedVerdict): Promise<PastVerdictView> {
  return { ...view, ...(await inFull()) };
}
