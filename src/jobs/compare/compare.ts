import { casesById, holdoutCases } from '../../cases/case.ts';
import { plannedOrders, runComparisons } from '../../engine/compare.ts';
import { factsOf } from '../../engine/repeats.ts';
import type { Session } from '../../engine/session.ts';
import { type Comparison, judgeEvidence } from '../../score/comparison.ts';
import { askedCase, type Evidence } from '../../score/evidence.ts';
import { sum } from '../../stats/descriptive.ts';
import type { ErrorName } from '../../tasks/common/assertions.ts';
import type { Change } from '../../verdict/change.ts';
import { SIDES } from '../../verdict/pairs.ts';
import { doubtOf, holdoutAnswer, verdictRecorder } from '../past-verdicts.ts';
import { prepareOpenRun, type Spending, spendingOf } from '../session.ts';
import type { VariantComparison } from './plan.ts';
import { type CompareJob, type CompareManyOptions, type CompareOptions, withCompareJob } from './prepare.ts';

/** What savings are counted against: the usual practice of five repeats of each side. */
const USUAL_REPEATS = 5;

export interface CompareSpending extends Spending {
  /** Against fetching five repeats of each side afresh; zero when this took as many or more. */
  saved: { calls: number; cost: number | null };
}

/** One candidate's result. `met` says whether `require` is met, when it was given. */
type CandidateResult = Omit<Comparison, 'changes'> & {
  changes: { [Name in ErrorName]?: Change };
  met?: boolean;
};

export type CompareResult = CandidateResult & CompareSpending;

export interface CompareManyResult extends CompareSpending {
  comparisons: CandidateResult[];
}

/**
 * Decides whether the candidate is really better than the baseline, and records the verdict.
 *
 * @example
 * const { verdict, changes } = await compare({ baseline: 'baseline', candidate: 'lookalikes' });
 */
export async function compare({ candidate, ...options }: CompareOptions): Promise<CompareResult> {
  const { comparisons, ...spending } = await compareMany({ ...options, candidates: [candidate] });
  return { ...(comparisons[0] as Comparison), ...spending };
}

/**
 * Compares several candidates with one baseline. The bar for a gain rises with their number.
 *
 * @example
 * const { comparisons } = await compareMany({ baseline: 'baseline', candidates: ['lookalikes', 'multipack'] });
 */
export function compareMany(options: CompareManyOptions): Promise<CompareManyResult> {
  return withCompareJob(options, async (job) => {
    const { project, session, set, cases, skipped, planned } = job;
    await prepareOpenRun(project, session, plannedOrders(session, planned), cases);
    const gathered = await gatherEvidence(session, planned);

    const record = verdictRecorder(project, session.store, cases, planned.length);
    const comparisons = gathered.map((evidence) => {
      const judged = judgeEvidence(evidence, casesById(cases));
      const holdout = holdoutAnswer(project, evidence);
      for (const side of SIDES) judged[side].calls = session.calls(judged[side].variant);
      const passed = options.require === 'adopt' ? judged.verdict === 'adopt' : judged.noHarm;
      return {
        ...judged,
        holdout,
        id: record(evidence, judged),
        doubt: doubtOf(judged, set, project),
        met: passed && holdout !== 'contradicted',
        skipped,
        holdoutCases: holdoutCases(set).length,
      };
    });
    return { comparisons, ...spendingOf(session), saved: savings(job, comparisons) };
  });
}

function savings(
  { session, cases, planned }: CompareJob,
  comparisons: Comparison[],
): CompareSpending['saved'] {
  const variants = planned.flatMap(({ main }) => [main.baseline, main.candidate]);
  const usual =
    USUAL_REPEATS *
    sum(variants.flatMap((variant) => cases.map((testCase) => variant.calls(testCase, 0).length)));
  const costs = comparisons
    .flatMap(({ baseline, candidate }) => [baseline, candidate])
    .map(({ cost, repeats }) => (cost === null ? Number.NaN : (cost / repeats) * USUAL_REPEATS));
  const cost = sum(costs) - (session.spent() ?? Number.NaN);
  return { calls: Math.max(0, usual - session.calls()), cost: Number.isNaN(cost) ? null : Math.max(0, cost) };
}

/** Runs the engine's loop, and gives what each comparison measured in the form that is stored. */
export async function gatherEvidence(
  session: Session,
  comparisons: VariantComparison[],
): Promise<Evidence[]> {
  const results = await runComparisons(session, comparisons);
  return Promise.all(
    comparisons.map(async ({ cases, plan, measured, main, shipped = main }, index) => {
      const stages = results[index] ?? {};
      const side = async (which: keyof typeof main) => {
        const { name, source, fingerprint } = main[which];
        const rows = (stages.main ?? []).map((pair) => pair[which]);
        return { name, source, fingerprint, facts: await factsOf(session, main[which], rows) };
      };
      const [baseline, candidate] = [await side('baseline'), await side('candidate')];
      const warnings = [...new Set(SIDES.flatMap((which) => shipped[which].warnings ?? []))];
      const evidence = { baseline, candidate, plan, measured, cases: cases.map(askedCase), stages };
      return warnings.length > 0 ? { ...evidence, warnings } : evidence;
    }),
  );
}
