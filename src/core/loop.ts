import type { Session } from '../calls/session.ts';
import { type Case, caseId, casesById } from '../cases/case.ts';
import { nextNeed, plannedNeeds } from '../verdict/assess.ts';
import { judge } from '../verdict/judge.ts';
import { bySide, currentPairs, type Need, type Stage, type Stages } from '../verdict/pairs.ts';
import type { Plan } from '../verdict/plan.ts';
import { remembered } from '../verdict/remembered.ts';
import { scoreStages } from './evidence.ts';
import { affords, type Order } from './orders.ts';
import { pairUp } from './pair-up.ts';
import { type RepeatPair, scorePairs } from './pairs.ts';
import { type PlannedComparison, withMarginOf } from './plan.ts';
import { getRepeats } from './repeats.ts';
import { canAge, isSameRequest, type Source } from './source.ts';

/** Fresh pairs on a target start here, so that a seeded variant does not repeat the replies that prompted the fix. */
const FIRST_FRESH_REPEAT = 100;

/** One comparison, as far as it has been measured. */
export interface Measured {
  planned: PlannedComparison;
  /** The plan and the cases, by id, that it is scored with. They differ from the planned ones only in the scales of named scores. */
  plan: Plan;
  cases: Map<string, Case>;
  decided: Stages<RepeatPair>;
  scored: Stages;
}

/**
 * The one loop. It asks the rule what each comparison needs next, measures that for all of them in one
 * round, and scores it, until none needs more or the call limit allows no more.
 */
export async function runComparisons(
  session: Session,
  comparisons: PlannedComparison[],
): Promise<Measured[]> {
  let states = comparisons.map((planned) => unmeasured(planned.tryFirst ?? planned));
  for (;;) {
    states = states.map((state, at) =>
      hasFailedFirstTry(state, comparisons[at]) ? unmeasured(comparisons[at] as PlannedComparison) : state,
    );
    const round = states.flatMap((state, at) => {
      const need = nextNeed(state.plan, state.scored);
      if (!need) return [];
      const orders = ordersFor(session, state.planned, need);
      return state.decided.main && !affords(session, orders) ? [] : { state, at, stage: need.stage, orders };
    });
    if (round.length === 0) return states;

    const epoch = session.replies.epoch();
    const repeats = await getRepeats(
      session,
      round.flatMap(({ orders }) => orders),
    );
    // A model moved to another version, so the earlier rounds no longer count.
    if (session.replies.epoch() !== epoch) return runComparisons(session, comparisons);

    for (const [index, { state, at, stage, orders }] of round.entries()) {
      const [baseline, candidate] = orders;
      const sources = { baseline: baseline.source, candidate: candidate.source };
      const measured = { baseline: repeats[2 * index] ?? [], candidate: repeats[2 * index + 1] ?? [] };
      states[at] = withStage(
        state,
        stage,
        await pairUp(session, state.planned, sources, baseline.cases, measured),
      );
    }
  }
}

/** The candidates of one command share their cases. */
const byId = remembered(casesById);

function unmeasured(planned: PlannedComparison): Measured {
  return { planned, plan: planned.plan, cases: byId(planned.cases), decided: {}, scored: {} };
}

function hasFailedFirstTry(
  { planned, plan, scored }: Measured,
  asked: PlannedComparison | undefined,
): boolean {
  return planned === asked?.tryFirst && !nextNeed(plan, scored) && judge(plan, scored).verdict !== 'adopt';
}

function withStage(state: Measured, stage: Stage, pairs: RepeatPair[]): Measured {
  const { planned } = state;
  const decided = { ...state.decided, [stage]: pairs };
  if (!planned.rescale)
    return { ...state, decided, scored: { ...state.scored, [stage]: scorePairs(pairs, state.cases) } };

  const current = currentPairs(decided);
  const decisions = bySide((side) => current.flatMap((pair) => pair[side].map(({ decision }) => decision)));
  const rescaled = planned.rescale(planned.cases, decisions);
  const cases = casesById(rescaled);
  return {
    planned,
    plan: withMarginOf(rescaled, planned.plan),
    cases,
    decided,
    scored: scoreStages(decided, cases),
  };
}

/** What comparisons that run to their planned repeats measure before their last checks. */
export function plannedOrders(session: Pick<Session, 'origin'>, comparisons: PlannedComparison[]): Order[] {
  return comparisons.flatMap((planned) =>
    plannedNeeds(planned.plan).flatMap((need) => ordersFor(session, planned, need)),
  );
}

/** The baseline's order and the candidate's. */
export function ordersFor(
  { origin }: Pick<Session, 'origin'>,
  planned: PlannedComparison,
  need: Need,
): [Order, Order] {
  const { stage, repeats, size } = need;
  const ids = need.cases ?? (size === undefined ? undefined : planned.drawn?.slice(0, size).map(caseId));
  const wanted = ids && new Set(ids);
  const cases = wanted ? planned.cases.filter((testCase) => wanted.has(caseId(testCase))) : planned.cases;
  const isSecond = stage === planned.plan.secondStage;
  const sources = (isSecond && planned.second) || planned.main;
  const series = `${stage}:${origin}`;
  // The last checks come before a claim, which old replies cannot make. Where both sides share a reply, its age favours neither.
  const renew = (stage === 'recheck' || isSecond) && {
    series,
    cases: new Set(cases.filter((testCase) => !isSameRequest(testCase, sources))),
  };
  const order = (source: Source): Order => ({
    source,
    cases,
    repeats,
    timed: planned.plan.saving === 'latency',
    ...(stage === 'target' ? { series, firstRepeat: FIRST_FRESH_REPEAT } : { series: planned.series }),
    ...(renew && canAge(source) && { renew }),
  });
  return [order(sources.baseline), order(sources.candidate)];
}
