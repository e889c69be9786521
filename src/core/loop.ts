import { isDeepStrictEqual } from 'node:util';
import { spentOn } from '../calls/reply-facts.ts';
import type { Session } from '../calls/session.ts';
import { type Case, caseId, casesById } from '../cases/case.ts';
import { nextNeed, plannedNeeds } from '../verdict/judge.ts';
import { bySide, type Need, type Sides, type Stages, swapped } from '../verdict/pairs.ts';
import { type Plan, secondStage } from '../verdict/plan.ts';
import { type Repeat, type RepeatPair, scorePairs } from './pairs.ts';
import { canAge, getRepeats, type Order, type Source } from './repeats.ts';

/** Fresh pairs on a target start here, so that a seeded variant does not repeat the replies that prompted the fix. */
const FIRST_FRESH_REPEAT = 100;

/** One candidate against a baseline, before anything is measured. */
export interface PlannedComparison<S extends Source = Source> {
  cases: Case[];
  plan: Plan;
  /** What the comparison measures. */
  main: Sides<S>;
  /** What the plan's second stage measures. */
  second?: Sides<S>;
  /** Both sides answer afresh under this name, whatever is stored. */
  series?: string;
  /** The cases in the random order that `plan.sizes` counts in. */
  order?: Case[];
  /** The cases that the candidate's new text names. */
  named?: Set<Case>;
  /** Whether a round can be paid for. If not, the comparison ends on what it has. */
  affords?(orders: Order[]): boolean;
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
      if (!need) return [];
      const orders = ordersFor(session, state.planned, need);
      return state.planned.affords?.(orders) === false ? [] : { state, stage: need.stage, orders };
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
      state.decided[stage] = await pairUp(session, state.planned, orders, { baseline, candidate });
      state.scored[stage] = scorePairs(state.decided[stage], state.cases);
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
  const { stage, repeats, size } = need;
  const ids = need.cases ?? (size === undefined ? undefined : planned.order?.slice(0, size).map(caseId));
  const wanted = ids && new Set(ids);
  const cases = wanted ? planned.cases.filter((testCase) => wanted.has(caseId(testCase))) : planned.cases;
  const isSecond = stage === secondStage(planned.plan);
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

export function isSameRequest(testCase: Case, { baseline, candidate }: Sides<Source>): boolean {
  return baseline.signature(testCase) === candidate.signature(testCase);
}

async function pairUp(
  session: Session,
  { plan, named }: PlannedComparison,
  [baseline, candidate]: [Order, Order],
  measured: Sides<Repeat[][]>,
): Promise<RepeatPair[]> {
  const sources = { baseline: baseline.source, candidate: candidate.source };
  const priceOf = ({ modelRef }: Source) => plan.saving && modelRef && session.priceOf(modelRef);
  const prices = { baseline: await priceOf(sources.baseline), candidate: await priceOf(sources.candidate) };

  return baseline.cases.map((testCase, index) => {
    const repeats = bySide((side) => measured[side][index] ?? []);
    const stored = bySide((side) => repeats[side].map(({ replies }) => replies.map(session.replies.byKey)));
    const sameRequest = isSameRequest(testCase, sources);
    const origins = bySide((side) =>
      canAge(sources[side])
        ? stored[side].map((some) => [...new Set(some.map(({ origin }) => origin))].join())
        : [],
    );
    // Replies that one earlier command fetched side by side are old together, which favours neither.
    const isAged = ({ baseline: own, candidate: other }: typeof origins) =>
      !sameRequest && own.some((origin, repeat) => origin !== session.origin && origin !== other[repeat]);
    const decisions = bySide((side) => repeats[side].map(({ decision }) => decision));
    const { saving } = plan;
    return {
      id: caseId(testCase),
      // Parsers that read alike may import different code, so the decisions have the last word.
      identical: sameRequest && isDeepStrictEqual(decisions.baseline, decisions.candidate),
      aged: isAged(origins),
      agedCandidate: isAged(swapped(origins)),
      ...repeats,
      ...(named?.has(testCase) && { named: true }),
      ...(saving && {
        spent: bySide((side) =>
          stored[side].map((some) =>
            spentOn(
              saving,
              some.map(({ reply }) => reply),
              prices[side],
            ),
          ),
        ),
      }),
    };
  });
}
