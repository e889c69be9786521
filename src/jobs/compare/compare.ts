import { caseId } from '../../golden/cases.ts';
import { recordRun } from '../../project/ledger.ts';
import { sum } from '../../stats/descriptive.ts';
import { type Assessment, assess } from '../../verdict/assess.ts';
import { doubtOf, holdoutWord } from '../verdict-context.ts';
import { conduct } from './conduct.ts';
import { plannedCalls } from './estimate.ts';
import { recordVerdicts } from './record.ts';
import type { CompareOptions } from './setup.ts';
import { type CompareManyOptions, type Setup, withContests } from './setup.ts';

/** What savings are counted against: the usual practice of five repeats of each side. */
const USUAL_REPEATS = 5;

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
      assessment: { ...assess(evidence, byId), holdout: holdoutWord(session.project, evidence) },
    }));
    const ids = recordVerdicts(session, cases, judged);
    const comparisons = judged.map(({ assessment }, index): Judged => {
      for (const side of [assessment.baseline, assessment.candidate])
        side.calls = session.calls(side.variant);
      const passes = options.require === 'adopt' ? assessment.verdict === 'adopt' : assessment.noHarm;
      const met = passes && assessment.holdout !== 'contradicted';
      const holdoutCases = set.cases.filter(({ standing }) => standing === 'holdout').length;
      return {
        ...assessment,
        doubt: doubtOf(assessment, set, session.project),
        id: ids[index] as string,
        met,
        skipped,
        holdoutCases,
      };
    });
    return {
      comparisons,
      calls: session.calls(),
      spent: session.spent(),
      saved: savings(setup, comparisons),
    };
  });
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
