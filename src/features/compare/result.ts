import type { ComparisonInContext } from '../../core/comparison.ts';
import type { Concluded } from '../../core/overall.ts';
import type { Ranking } from '../../core/ranking.ts';
import { rank } from '../../core/ranking.ts';
import type { SideSummary } from '../../core/summary.ts';
import type { Spending } from '../../project/session.ts';
import { nextStep } from '../../report/verdict/next-step.ts';
import { overallWords } from '../../report/verdict/overall.ts';
import { verdictSentences } from '../../report/verdict/words.ts';
import type { ErrorName } from '../../tasks/common/assertions.ts';
import type { Change } from '../../verdict/change.ts';
import type { Sides } from '../../verdict/pairs.ts';
import type { Reasons } from '../../verdict/verdict.ts';

/** Each verdict, with the reasons that it can have. */
type Tagged = { [Name in keyof Reasons]: { verdict: Name; reason: Reasons[Name] } }[keyof Reasons];

interface Figures<Name extends string>
  extends Omit<ComparisonInContext, 'verdict' | 'reason' | 'changes' | 'baseline' | 'candidate'>,
    Sides<Omit<SideSummary, ErrorName> & Record<Name, number>> {
  /** The answer in one sentence. */
  headline: string;
  /** The command to run next, if there is one. */
  next: string | null;
  /** A measure in which no case has anything to get wrong is absent. */
  changes: Partial<Record<Name, Change>>;
}

/** The answer on one candidate. `Name` is its measures, each of which is also a key of both sides' summaries. */
export type CandidateVerdict<Name extends string> = Tagged & Figures<Name>;

type UsualName = ErrorName | 'score';

/**
 * The result of any comparison.
 *
 * @example
 * const isGeneral = (result: Verdict) => result.verdict === 'adopt' && result.reason !== 'fixed-on-targets';
 */
export type AnyVerdict = CandidateVerdict<never> &
  Sides<Partial<Record<UsualName, number>>> & { changes: Partial<Record<UsualName, Change>> };

/** The comparison that answers the command, with `met`, `headline` and `next` speaking for all the candidates. */
export type RankedVerdict<Name extends string> = CandidateVerdict<Name> &
  Ranking & { comparisons: CandidateVerdict<Name>[] };

export interface CompareSpending extends Spending {
  /** Against fetching five repeats of each side afresh; zero when this took as many or more. */
  saved: { calls: number; cost: number | null };
}

export function candidateVerdict<Name extends string>(
  comparison: ComparisonInContext,
): CandidateVerdict<Name> {
  const [headline] = verdictSentences(comparison);
  // The rule's types cannot tie a reason to its verdict, nor know the measures' names.
  return { ...comparison, headline, next: nextStep(comparison)?.command ?? null } as CandidateVerdict<Name>;
}

export function rankedVerdict<Name extends string>(concluded: Concluded): RankedVerdict<Name> {
  const { judged, overall } = concluded;
  const comparisons = concluded.comparisons.map(candidateVerdict<Name>);
  return {
    ...(comparisons[overall.lead] as CandidateVerdict<Name>),
    met: overall.met,
    headline: overallWords(concluded.comparisons, overall).text,
    ...(overall.ranking ?? rank(judged)),
    comparisons,
  };
}
