import { shortDigest } from '../text/digest.ts';
import { failsRequirement, requirementOf } from '../verdict/decide.ts';
import type { Comparison, ComparisonContext, ComparisonInContext, Judged } from './comparison.ts';
import { type Ranking, rank } from './ranking.ts';

/** The one answer to a command, however many candidates it has. */
export interface Overall {
  /** The place, among the candidates, of the comparison that answers it. */
  lead: number;
  /** What was required must hold of every candidate. Where nothing was: whether there is one to adopt. */
  met: boolean;
  /** Absent with one candidate. */
  ranking?: Ranking;
}

/** The lead is a candidate that fails what was required, or else the adopted one that saves most or ranks first, or else the best. */
export function overallOf(judged: Judged[]): Overall {
  const comparisons = judged.map(({ comparison }) => comparison);
  const ranking = judged.length > 1 ? rank(judged) : undefined;
  const place = ({ candidate }: Comparison) => ranking?.ranking.indexOf(candidate.variant) ?? 0;
  const ordered = comparisons.toSorted(
    (a, b) => (b.saving?.share ?? 0) - (a.saving?.share ?? 0) || place(a) - place(b),
  );
  const adopted = ordered.find((each) => each.verdict === 'adopt' && !isGated(each));
  const lead = (ordered.find(failsRequirement) ?? adopted ?? ordered[0]) as Comparison;
  return { lead: comparisons.indexOf(lead), met: lead.met, ranking };
}

/** Whether the command asks which candidates are safe, and not which to ship. */
export function isGated({ plan }: Pick<Comparison, 'plan'>): boolean {
  return !plan.saving && requirementOf(plan) !== 'adopt';
}

/** All that a command has found. Its result and each of its reports are made from this. */
export interface Concluded {
  /** One a candidate, in the order in which they were given. */
  judged: Judged[];
  /** The same comparisons, with what else is known of each. */
  comparisons: ComparisonInContext[];
  overall: Overall;
}

/** Concludes a command that no ledger records. */
export function concludeStandalone(
  judged: Judged[],
  standalone: NonNullable<ComparisonContext['standalone']>,
  skipped: string[] = [],
): Concluded {
  const comparisons = judged.map(({ comparison }) => ({
    ...comparison,
    id: shortDigest([comparison.candidate.variant, comparison.changes]),
    skipped,
    holdoutCases: 0,
    standalone,
  }));
  return { judged, comparisons, overall: overallOf(judged) };
}
