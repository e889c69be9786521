import { planComparisons } from '../../core/plan.ts';
import type { Ranking } from '../../core/ranking.ts';
import type { Source } from '../../core/source.ts';
import { chooseScore } from '../../sources/results/chosen-score.ts';
import { type ResultSource, readSides } from '../../sources/results/sides.ts';
import { resultSources } from '../../sources/results/source.ts';
import { flagsOf, shellWord } from '../../text/phrases.ts';
import type { Sides } from '../../verdict/pairs.ts';
import { checkQuestion, type QuestionAsked, termsOf } from './question.ts';
import { type CandidateVerdict, candidateVerdict, rankedVerdict } from './result.ts';
import { compareAlone } from './standalone.ts';

export interface CompareResultsOptions extends QuestionAsked {
  /** Alone, its first variant is the baseline and the rest are candidates. */
  baseline: ResultSource;
  candidate?: ResultSource;
  candidates?: ResultSource[];
  /** Where the files' paths start. Default: the current folder. */
  dir?: string;
  /** Default: the first that the files share. */
  score?: string;
  lowerIsBetter?: boolean;
}

/** A verdict on one score, whose `mean` each side has. */
export type ScoreVerdict = CandidateVerdict<'score'> & Sides<{ mean: number }>;

/** With several candidates it has their ranking too. */
export type ResultsVerdict = ScoreVerdict & Partial<Ranking & { comparisons: ScoreVerdict[] }>;

/**
 * Judges results that promptfoo, Inspect, lm-evaluation-harness or your own code has recorded. It needs no project.
 *
 * @example
 * const { verdict } = await compareResults({ baseline: 'main.json', candidate: 'pull-request.json' });
 */
export async function compareResults(options: CompareResultsOptions): Promise<ResultsVerdict> {
  checkQuestion(options);
  const { baseline, candidate, candidates = [], score, lowerIsBetter, margin, report } = options;
  const given = [baseline, ...(candidate ? [candidate] : []), ...candidates];
  const sides = await readSides(given, options);
  const { scale, others } = chooseScore(sides, options);
  const { cases, sources } = resultSources(sides, scale);
  const planned = planComparisons(sources[0] as Source, sources.slice(1), cases, termsOf(options, cases));

  const flags = flagsOf({ '--score': score, '--lower-is-better': lowerIsBetter, '--margin': margin });
  const files = given.every((each) => typeof each === 'string')
    ? [...given.map(shellWord), ...flags].join(' ')
    : null;
  const concluded = await compareAlone(planned, { report }, { arguments: files, otherScores: others });
  const [only, second] = concluded.comparisons;
  return (only && !second ? candidateVerdict(only) : rankedVerdict(concluded)) as ResultsVerdict;
}
