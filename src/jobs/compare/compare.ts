import { doubtAbout } from '../../diagnose/facet-findings.ts';
import { caseId } from '../../golden/cases.ts';
import { recordRun } from '../../project/ledger.ts';
import { sum } from '../../stats/descriptive.ts';
import { type Assessment, assess } from '../../verdict/assess.ts';
import { pairsPerTarget } from '../../verdict/targets.ts';
import type { Need } from '../../verdict/trial.ts';
import type { DryRun } from '../dry-run.ts';
import { callsOf } from '../measure.ts';
import { conduct, ordersFor } from './conduct.ts';
import { recordVerdicts } from './record.ts';
import { type CompareManyOptions, type Setup, withContests } from './setup.ts';

/** What savings are counted against: the usual practice of five repeats of each side. */
const USUAL_REPEATS = 5;

export interface CompareOptions extends Omit<CompareManyOptions, 'candidates'> {
  candidate: string;
}

export interface Spending {
  /** Replies newly fetched by this command. */
  calls: number;
  /** US dollars for them; null when a price is unknown. */
  spent: number | null;
  /** Against fetching five repeats of each side afresh; zero when this took as many or more. */
  saved: { calls: number; cost: number | null };
}

export interface Judged extends Assessment {
  /** Names the verdict in the ledger. */
  id: string;
  /** Set when the harm lies in a case whose labels go against the rest of the set. */
  doubt?: string;
  /** Whether `require` is met, when it was given. */
  met?: boolean;
  /** Cases with no candidate or no label. */
  skipped: string[];
  /** How many cases are held out. */
  holdoutCases: number;
}

export type Comparison = Judged & Spending;

export interface Comparisons extends Spending {
  comparisons: Judged[];
}

/** Decides whether the candidate is really better than the baseline, and records the verdict. */
export async function compare({ candidate, ...options }: CompareOptions): Promise<Comparison> {
  const { comparisons, ...spending } = await compareMany({ ...options, candidates: [candidate] });
  return { ...(comparisons[0] as Judged), ...spending };
}

/** Compares several candidates with one baseline. The bar for a gain rises with their number. */
export function compareMany(options: CompareManyOptions): Promise<Comparisons> {
  return withContests(options, async (setup) => {
    const { session, set, cases, skipped, contests } = setup;
    await session.prepare(plannedCalls(setup));
    recordRun(session.project.ledgerPath, cases);
    const byId = new Map(cases.map((found) => [caseId(found), found]));
    const judged = (await conduct(session, contests)).map((evidence) => ({
      evidence,
      assessment: assess(evidence, byId),
    }));
    const ids = recordVerdicts(session, cases, judged);
    const comparisons = judged.map(({ assessment }, index): Judged => {
      for (const side of [assessment.baseline, assessment.candidate])
        side.calls = session.calls(side.variant);
      const met = options.require === 'adopt' ? assessment.verdict === 'adopt' : assessment.noHarm;
      const holdoutCases = set.cases.filter(({ standing }) => standing === 'holdout').length;
      const worse = Object.values(assessment.changes).flatMap((change) =>
        change.worse ? change.worseCases : [],
      );
      const doubt = worse.length > 0 ? doubtAbout(set, session.project.settings.facets, worse) : undefined;
      return { ...assessment, doubt, id: ids[index] as string, met, skipped, holdoutCases };
    });
    return {
      comparisons,
      calls: session.calls(),
      spent: session.spent(),
      saved: savings(setup, comparisons),
    };
  });
}

/** The calls, tokens and price of a comparison that runs to its planned repeats. */
export function estimateCompare(options: CompareOptions | CompareManyOptions): Promise<DryRun> {
  const candidates = 'candidates' in options ? options.candidates : [options.candidate];
  return withContests({ ...options, candidates }, async (setup) => {
    const { session, cases, contests } = setup;
    const some = (test: (contest: (typeof contests)[number]) => boolean, note: string) =>
      contests.some(test) ? [note] : [];
    return {
      dryRun: true,
      cases: cases.length,
      repeats: Math.max(...contests.map(({ plan }) => plan.repeats)),
      ...(await session.estimate(plannedCalls(setup))),
      notes: [
        ...some(({ plan }) => !plan.fixed && plan.question === 'gain', 'It stops early if no gain shows.'),
        ...some(
          ({ plan }) => !plan.fixed,
          'While it is undecided it runs on, to at most 4 times these repeats.',
        ),
        ...some(
          ({ plan }) => plan.policiesLeftOut,
          'Before "adopt", both variants also run with their policies in.',
        ),
        ...some(
          ({ plan, main }) => plan.question === 'gain' && !main.baseline.variant.pinned,
          'Before "adopt", older stored replies of the baseline are asked again where the variants differ.',
        ),
      ],
    };
  });
}

function plannedCalls({ session, contests }: Setup) {
  return callsOf(
    session,
    contests.flatMap((contest) => {
      const { repeats, targets } = contest.plan;
      const needs: Need[] = [{ stage: 'main', repeats }];
      if (targets) needs.push({ stage: 'target', repeats: pairsPerTarget(targets.length), cases: targets });
      return needs.flatMap((need) => ordersFor(session, contest, need));
    }),
  );
}

function savings({ session, cases, contests }: Setup, comparisons: Judged[]): Spending['saved'] {
  const samplers = contests.flatMap(({ main }) => [main.baseline, main.candidate]);
  const usual =
    USUAL_REPEATS * sum(samplers.flatMap(({ parts }) => cases.map((found) => parts(found, 0).length)));
  const costs = comparisons
    .flatMap(({ baseline, candidate }) => [baseline, candidate])
    .map(({ cost, repeats }) => (cost === null ? Number.NaN : (cost / repeats) * USUAL_REPEATS));
  const cost = sum(costs) - (session.spent() ?? Number.NaN);
  return { calls: Math.max(0, usual - session.calls()), cost: Number.isNaN(cost) ? null : Math.max(0, cost) };
}
