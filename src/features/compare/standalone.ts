import { compareSources } from '../../core/compare.ts';
import type { ComparisonContext } from '../../core/comparison.ts';
import { type Concluded, concludeStandalone } from '../../core/overall.ts';
import type { PlannedComparison } from '../../core/plan.ts';
import { blankProject } from '../../project/project.ts';
import { type CallOptions, withSession } from '../../project/session.ts';
import { reportPathOf } from '../../report/path.ts';
import type { QuestionAsked } from './question.ts';

/** Runs comparisons that read no project and write nothing but their report. */
export async function compareAlone(
  planned: PlannedComparison[],
  options: Pick<QuestionAsked, 'report'> & Pick<CallOptions, 'concurrency'>,
  standalone: Omit<NonNullable<ComparisonContext['standalone']>, 'hasReport'>,
): Promise<Concluded> {
  const project = blankProject();
  const reportPath = options.report && reportPathOf(options.report, project);
  const judged = await withSession(project, { ...options, storesNothing: true }, 'standalone', (session) =>
    compareSources(session, planned),
  );
  const concluded = concludeStandalone(judged, { ...standalone, hasReport: Boolean(reportPath) });
  if (reportPath) {
    const { writeVerdict } = await import('../../report/verdict/write.ts');
    await writeVerdict(reportPath, concluded);
  }
  return concluded;
}
