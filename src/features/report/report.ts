import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { writeWhole } from '../../files/write.ts';
import { pastVerdict, pastVerdicts, storeToRead } from '../../project/past-verdicts.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { pageCode, renderHtml } from '../../report/html.ts';
import { renderJunit } from '../../report/junit.ts';
import { renderMarkdown } from '../../report/markdown.ts';
import { endingOf, reportPathOf } from '../../report/path.ts';
import { reopenCommand } from '../../report/verdict/past.ts';
import { verdictReport } from '../../report/verdict/write.ts';
import { pastSweeps, sweepView } from '../sweep/past-sweeps.ts';
import { describeSweepTable, sweepSuite } from '../sweep/words.ts';

export interface ReportOptions extends ProjectOptions {
  /** Its ending chooses the form: `.html`, `.md` or JUnit `.xml`. It starts from the current folder. */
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
  const project = openProject(options);
  const path = reportPathOf(options.file, project);
  const { type, id } = subjectOf(project, options.id);
  const written =
    type === 'sweep'
      ? await sweepText(project, id, endingOf(path))
      : await verdictText(project, id, endingOf(path), options.id === undefined);
  await writeWhole(path, written.text);
  return { file: shownPath(path), type, id: written.id };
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

interface Written {
  id: string;
  text: string;
}

async function sweepText(project: Project, id: string, ending: string): Promise<Written> {
  const data = sweepView(project, readSet(project), id);
  const document = describeSweepTable(data.table);
  if (ending === '.html') return { id, text: renderHtml({ ...(await pageCode('sweep')), data, document }) };
  return { id, text: ending === '.md' ? renderMarkdown(document) : renderJunit([sweepSuite(data.table)]) };
}

/** With `wholeCommand`, it is on whichever candidate answers the command today, and JUnit lists the others too. */
async function verdictText(
  project: Project,
  id: string,
  ending: string,
  wholeCommand: boolean,
): Promise<Written> {
  const command = reopenCommand(project, readSet(project), pastVerdict(project, id));
  const first = wholeCommand ? command.lead : id;
  const others = wholeCommand ? command.ids.filter((other) => other !== first) : [];
  const open = async (each: string) => {
    const opened = command.open(each);
    return { ...opened, view: { ...opened.view, ...(await opened.inFull()) } };
  };
  const store = storeToRead(project);
  try {
    return { id: first, text: await verdictReport(ending, [first, ...others], open, store) };
  } finally {
    store?.close();
  }
}
