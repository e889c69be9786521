import { mkdirSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { renderJunit } from '../../report/junit.ts';
import { renderMarkdown } from '../../report/markdown.ts';
import { describeForReview, sweepSuite, verdictSuite } from '../../report/measure/review.ts';
import { describeSweepTable } from '../../report/sweep/sweep.ts';
import { pastVerdict, pastVerdicts } from '../past-verdicts.ts';
import { pastSweeps } from '../sweep/past-sweeps.ts';
import { htmlReport } from '../workbench/html-report.ts';
import { sweepView } from '../workbench/sweeps-view.ts';
import { scoreVerdict } from '../workbench/verdict-view.ts';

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

/** Writes a recorded comparison or sweep, under today's labels, to a file. It calls no model. */
export async function report(options: ReportOptions): Promise<Reported> {
  const path = resolve(options.file);
  const ending = extname(path).toLowerCase();
  if (!['.html', '.md', '.xml'].includes(ending)) {
    throw new InputError('a report is an .html, .md or JUnit .xml file.', { file: options.file });
  }
  const project = openProject(options);
  const isTemplate = Object.values(project.settings.variants).some(({ prompt, system }) =>
    [prompt, system].some((template) => template && resolve(project.dir, template) === path),
  );
  if (isTemplate)
    throw new InputError('this is a prompt. Write the report elsewhere.', { file: options.file });

  const subject = subjectOf(project, options.id);
  const text =
    ending === '.html' ? await htmlReport(project, subject) : plainReport(project, subject, ending);
  mkdirSync(dirname(path), { recursive: true });
  await writeFileAtomic(path, text);
  return { file: shownPath(path), ...subject };
}

function subjectOf(project: Project, wanted: string | undefined): Omit<Reported, 'file'> {
  const latest = [
    ...pastVerdicts(project).map(({ id, at }) => ({ type: 'verdict' as const, id, at })),
    ...pastSweeps(project).map(({ id, at }) => ({ type: 'sweep' as const, id, at })),
  ]
    .sort((a, b) => a.at.localeCompare(b.at))
    .findLast(({ id }) => wanted === undefined || id === wanted);
  if (latest) return { type: latest.type, id: latest.id };
  throw new InputError(
    wanted === undefined
      ? 'There is nothing to report yet. Run `mihenk compare` or `mihenk sweep` first.'
      : `No verdict or sweep has the id "${wanted}". \`mihenk history\` lists the verdicts.`,
  );
}

function plainReport(project: Project, { type, id }: Omit<Reported, 'file'>, ending: string): string {
  const set = readSet(project);
  if (type === 'sweep') {
    const { table } = sweepView(project, set, id);
    return ending === '.md' ? renderMarkdown(describeSweepTable(table)) : renderJunit([sweepSuite(table)]);
  }
  const { view } = scoreVerdict(pastVerdict(project, id), set, project);
  return ending === '.md' ? renderMarkdown(describeForReview(view)) : renderJunit([verdictSuite(view)]);
}
