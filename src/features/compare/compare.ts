import type { Session } from '../../calls/session.ts';
import { caseId, casesById } from '../../cases/case.ts';
import { type Comparison, judgeEvidence } from '../../core/comparison.ts';
import { askedCase, type Evidence } from '../../core/evidence.ts';
import { plannedOrders, runComparisons } from '../../core/loop.ts';
import { leadOf, type Ranking, rank } from '../../core/ranking.ts';
import { factsOf } from '../../core/repeats.ts';
import { contextOf, doubtOf, recordVerdicts, type VerdictEntry } from '../../project/past-verdicts.ts';
import type { VariantComparison } from '../../project/plan.ts';
import { prepareOpenRun, type Spending, spendingOf } from '../../project/session.ts';
import { sum } from '../../stats/descriptive.ts';
import type { ErrorName } from '../../tasks/common/assertions.ts';
import type { Change } from '../../verdict/change.ts';
import { currentPairs, SIDES } from '../../verdict/pairs.ts';
import { meets } from './asked.ts';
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

export interface CompareManyResult extends CompareSpending, Ranking {
  comparisons: CandidateResult[];
}

/**
 * Decides whether the candidate is really better than the baseline, and records the verdict.
 *
 * @example
 * const { verdict, changes } = await compare({ baseline: 'baseline', candidate: 'lookalikes' });
 */
export async function compare({ candidate, ...options }: CompareOptions): Promise<CompareResult> {
  const { comparisons, calls, spent, saved } = await compareMany({ ...options, candidates: [candidate] });
  return { ...(comparisons[0] as CandidateResult), calls, spent, saved };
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

    const byId = casesById(cases);
    const judged = gathered.map((evidence) => judgeEvidence(evidence, byId));
    const ranking = rank(gathered, judged, byId);
    const lead = leadOf(ranking, judged);
    const entries = recordVerdicts(
      project,
      session.store,
      set,
      byId,
      gathered,
      judged,
      lead ? judged.indexOf(lead) : 0,
    );
    const comparisons = judged.map((each, index) => {
      const context = contextOf(project, set, entries[index] as VerdictEntry);
      for (const side of SIDES) each[side].calls = session.calls(each[side].variant);
      const met = options.require && meets(options.require, each) && context.holdout !== 'contradicted';
      return { ...each, ...context, skipped, doubt: doubtOf(each, set, project), met };
    });
    return {
      comparisons,
      ...ranking,
      ...spendingOf(session),
      saved: savings(job, comparisons),
    };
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
    .map(({ cost, repeats, cases: measured }) =>
      cost === null ? Number.NaN : (cost / repeats / measured) * cases.length * USUAL_REPEATS,
    );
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
    comparisons.map(async ({ cases, plan, measured, main, warnings, samePrompts }, index) => {
      const stages = results[index] ?? {};
      const pairs = currentPairs(stages);
      const side = async (which: keyof typeof main) => {
        const { name, source, fingerprint, gist } = main[which];
        const rows = pairs.map((pair) => pair[which]);
        return { name, source, fingerprint, gist, facts: await factsOf(session, main[which], rows) };
      };
      const [baseline, candidate] = [await side('baseline'), await side('candidate')];

      const ids = new Set(pairs.map(({ id }) => id));
      const asked = cases.filter((testCase) => ids.has(caseId(testCase))).map(askedCase);
      const evidence = { baseline, candidate, plan, measured, cases: asked, stages, samePrompts };
      return warnings.length > 0 ? { ...evidence, warnings } : evidence;
    }),
  );
}
