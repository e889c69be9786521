import { isDeepStrictEqual } from 'node:util';
import type { Session } from '../calls/session.ts';
import { type Case, caseId, casesById } from '../cases/case.ts';
import { nextNeed, plannedNeeds } from '../verdict/assess.ts';
import { judge } from '../verdict/judge.ts';
import { bySide, type Need, type Stage, type Stages } from '../verdict/pairs.ts';
import type { Plan } from '../verdict/plan.ts';
import { remembered } from '../verdict/remembered.ts';
import { scoreStages } from './evidence.ts';
import { affords, type Order } from './orders.ts';
import { pairUp } from './pair-up.ts';
import type { RepeatPair } from './pairs.ts';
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
  /** What its latest round measured. */
  latest?: Need;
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
      if (isDeepStrictEqual(need, state.latest))
        throw new Error(
          `A source did not give the ${need.stage} stage what was asked. Its calls must keep their repeat and series.`,
        );
      const orders = ordersFor(session, state.planned, need);
      return state.decided.main && !affords(session, orders) ? [] : { state, at, need, orders };
    });
    if (round.length === 0) return states;

    const epoch = session.replies.epoch();
    const repeats = await getRepeats(
      session,
      round.flatMap(({ orders }) => orders),
    );
    // A model moved to another version, so the earlier rounds no longer count.
    if (session.replies.epoch() !== epoch) return runComparisons(session, comparisons);

    for (const [index, { state, at, need, orders }] of round.entries()) {
      const [baseline, candidate] = orders;
      const sources = { baseline: baseline.source, candidate: candidate.source };
      const sides = { baseline: repeats[2 * index] ?? [], candidate: repeats[2 * index + 1] ?? [] };
      const pairs = await pairUp(session, state.planned, sources, baseline.cases, sides);
      states[at] = withStage(state, need, pairs);
    }
    states = onOneScale(states).map(withAllScored);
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

/** The stage is left unscored, since this round's results may yet move its scale. */
function withStage(state: Measured, need: Need, pairs: RepeatPair[]): Measured {
  return {
    ...state,
    decided: { ...state.decided, [need.stage]: pairs },
    scored: { ...state.scored, [need.stage]: undefined },
    latest: need,
  };
}

/** Named scores have the scale that all of a command's results show so far, so that its candidates can be ranked. */
function onOneScale(states: Measured[]): Measured[] {
  const { rescale, cases: asked = [] } = states[0]?.planned ?? {};
  if (!rescale) return states;
  const pairs = states.flatMap(({ decided }) => Object.values(decided).flat());
  const rescaled = rescale(
    asked,
    bySide((side) => pairs.flatMap((pair) => pair[side].map(({ decision }) => decision))),
  );
  const cases = casesById(rescaled);
  return states.map((state) => ({ ...state, plan: withMarginOf(rescaled, state.plan), cases, scored: {} }));
}

/** Scores the stages that are new, or whose scale is. */
function withAllScored(state: Measured): Measured {
  const unscored = Object.entries(state.decided).filter(([stage]) => !state.scored[stage as Stage]);
  return { ...state, scored: { ...state.scored, ...scoreStages(Object.fromEntries(unscored), state.cases) } };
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
