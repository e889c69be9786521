import { isDeepStrictEqual } from 'node:util';
import { type Case, caseId, casesById } from '../cases/case.ts';
import { nextNeed, plannedNeeds } from '../verdict/next-need.ts';
import type { Need, Sides, Stages } from '../verdict/pairs.ts';
import type { Plan } from '../verdict/plan.ts';
import { getRepeats, type Order, type Source } from './repeats.ts';
import { type Repeat, type RepeatPair, scorePairs } from './score.ts';
import type { Session } from './session.ts';

/** Fresh pairs on a target start here, so that a seeded variant does not repeat the replies that prompted the fix. */
const FIRST_FRESH_REPEAT = 100;

/** One candidate against a baseline, before anything is measured. */
export interface PlannedComparison<S extends Source = Source> {
  cases: Case[];
  plan: Plan;
  /** What the comparison measures. */
  main: Sides<S>;
  /** The two as they ship, where that differs. */
  shipped?: Sides<S>;
  /** Both sides answer afresh under this name, whatever is stored. */
  series?: string;
}

/**
 * The one loop. It asks the rule what each comparison needs next, measures that for all of them in one
 * round, and scores it, until none needs more. It gives each comparison's decisions.
 */
export async function runComparisons(
  session: Session,
  comparisons: PlannedComparison[],
): Promise<Stages<RepeatPair>[]> {
  const states = comparisons.map((planned) => ({
    planned,
    cases: casesById(planned.cases),
    decided: {} as Stages<RepeatPair>,
    scored: {} as Stages,
  }));
  for (;;) {
    const round = states.flatMap((state) => {
      const need = nextNeed(state.planned.plan, state.scored);
      return need ? { state, stage: need.stage, orders: ordersFor(session, state.planned, need) } : [];
    });
    if (round.length === 0) return states.map(({ decided }) => decided);

    const epoch = session.replies.epoch();
    const measured = await getRepeats(
      session,
      round.flatMap(({ orders }) => orders),
    );
    // A model moved to another version, so the earlier rounds no longer count.
    if (session.replies.epoch() !== epoch) return runComparisons(session, comparisons);

    for (const [index, { state, stage, orders }] of round.entries()) {
      const [baseline = [], candidate = []] = measured.slice(2 * index);
      state.decided[stage] = pairUp(session, orders, { baseline, candidate });
      state.scored[stage] = scorePairs(session.scorerOf, state.decided[stage], state.cases);
    }
  }
}

/** What comparisons that run to their planned repeats measure before their last checks. */
export function plannedOrders(session: Session, comparisons: PlannedComparison[]): Order[] {
  return comparisons.flatMap((planned) =>
    plannedNeeds(planned.plan).flatMap((need) => ordersFor(session, planned, need)),
  );
}

/** The baseline's order and the candidate's. */
export function ordersFor({ origin }: Session, planned: PlannedComparison, need: Need): [Order, Order] {
  const { stage, repeats } = need;
  const wanted = need.cases && new Set(need.cases);
  const cases = wanted ? planned.cases.filter((testCase) => wanted.has(caseId(testCase))) : planned.cases;
  const sources = (stage === 'shipped' && planned.shipped) || planned.main;
  const fresh = { series: `${stage}:${origin}`, firstRepeat: stage === 'target' ? FIRST_FRESH_REPEAT : 0 };
  const order = (side: keyof Sides<Order>): Order => ({
    source: sources[side],
    cases,
    repeats,
    ...(stage === 'target' || need.fresh?.[side] ? fresh : { series: planned.series }),
  });
  return [order('baseline'), order('candidate')];
}

export function isSameRequest(testCase: Case, { baseline, candidate }: Sides<Source>): boolean {
  return baseline.signature(testCase) === candidate.signature(testCase);
}

function pairUp(session: Session, [a, b]: [Order, Order], measured: Sides<Repeat[][]>): RepeatPair[] {
  const decisions = (repeats: Repeat[]) => repeats.map(({ decision }) => decision);
  return a.cases.map((testCase, index) => {
    const [baseline, candidate] = [measured.baseline[index] ?? [], measured.candidate[index] ?? []];
    const origins = [
      originsOf(session, a.source, baseline),
      originsOf(session, b.source, candidate),
    ] as const;
    // Replies that one earlier command fetched side by side are old together, which favours neither.
    const together = origins.every(({ length }) => length > 0) && new Set(origins.flat()).size === 1;
    const isAged = (side: string[]) => !together && side.some((origin) => origin !== session.origin);
    return {
      id: caseId(testCase),
      // Parsers that read alike may import different code, so the decisions have the last word.
      identical:
        isSameRequest(testCase, { baseline: a.source, candidate: b.source }) &&
        isDeepStrictEqual(decisions(baseline), decisions(candidate)),
      aged: isAged(origins[0]),
      agedCandidate: isAged(origins[1]),
      baseline,
      candidate,
    };
  });
}

/** The commands that fetched these replies; none for a source whose replies do not age. */
function originsOf(session: Session, source: Source, repeats: Repeat[]): string[] {
  if (source.pinned || source.changesUnseen) return [];
  return repeats.flatMap(({ replies }) => replies.map((key) => session.replies.byKey(key).origin));
}
