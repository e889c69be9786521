import { resolve } from 'node:path';
import type { Ranking } from '../../core/ranking.ts';
import { writeWhole } from '../../files/write.ts';
import type { Document } from '../../report/document.ts';
import { caseRows, type OpenedVerdict } from '../../report/verdict/cases.ts';
import { describeVerdict } from '../../report/verdict/document.ts';
import { describeRanking } from '../../report/verdict/ranking.ts';
import { verdictView } from '../../report/verdict/view.ts';
import { endingOf, verdictReport } from '../report/report.ts';
import { type CompareResultsOptions, judgeSources, type ResultsVerdict } from './results.ts';
import { describeComparisons } from './words.ts';

export interface ResultsReportOptions {
  /** A file to write the verdict to: `.html`, `.md` or JUnit `.xml`. */
  report?: string;
}

/**
 * Judges results that promptfoo, Inspect, lm-evaluation-harness or your own code has recorded. It needs no project.
 *
 * @example
 * const { verdict } = await compareResults({ baseline: 'main.json', candidate: 'pull-request.json' });
 */
export async function compareResults(
  options: CompareResultsOptions & ResultsReportOptions,
): Promise<ResultsVerdict> {
  const { report: file } = options;
  if (file !== undefined) endingOf(file);
  const { result, judged, cases } = await judgeSources(options);
  if (file === undefined) return result;
  const { comparisons, standings } = result;
  const ranking = comparisons && standings ? describeRanking(result as Ranking, comparisons) : [];
  const opened = judged.map(({ comparison, evidence }): OpenedVerdict => {
    const pairs = evidence.stages.main ?? [];
    const view = {
      ...verdictView(comparison),
      at: new Date().toISOString(),
      cases: caseRows(pairs, cases, comparison),
      ranking,
    };
    return { view, cases, pairs: new Map(pairs.map((pair) => [pair.id, pair])), inFull: async () => view };
  });
  const lead = opened.find(({ view }) => view.candidate === result.candidate.variant) as OpenedVerdict;
  await writeWhole(resolve(options.dir ?? '.', file), await verdictReport(endingOf(file), lead, opened));
  return result;
}

export function describeResults(result: ResultsVerdict): Document {
  const { comparisons } = result;
  if (comparisons) return describeComparisons({ ...(result as Ranking), comparisons });
  const view = verdictView(result);
  return [...describeVerdict(view), ...view.footnotes, ...view.next];
}
