import { MOST_LOOKS } from '../../verdict/looks.ts';
import type { Need } from '../../verdict/trial.ts';
import type { DryRun } from '../dry-run.ts';
import { callsOf } from '../measure.ts';
import type { Sampler } from '../sampler.ts';
import type { Session } from '../session.ts';
import { ordersFor, plannedNeeds } from './conduct.ts';
import type { Contest } from './contest.ts';
import { type CompareManyOptions, type CompareOptions, type Setup, withContests } from './setup.ts';

/** The calls, tokens and price of a comparison that runs to its planned repeats. */
export function estimateCompare(options: CompareOptions | CompareManyOptions): Promise<DryRun> {
  const candidates = 'candidates' in options ? options.candidates : [options.candidate];
  return withContests({ ...options, candidates }, async (setup) => {
    const { session, cases, contests } = setup;
    const some = (test: (contest: Contest) => boolean, note: string) => (contests.some(test) ? [note] : []);
    return {
      dryRun: true,
      cases: cases.length,
      repeats: Math.max(...contests.map(({ plan }) => plan.repeats)),
      ...(await session.estimate(plannedCalls(setup))),
      most: await session.estimate(mostCalls(setup)),
      notes: [
        ...some(({ plan }) => !plan.fixed && plan.question === 'gain', 'It stops early if no gain shows.'),
        ...some(
          ({ plan }) => !plan.fixed,
          `While it is undecided it runs on, to at most ${MOST_LOOKS} times these repeats.`,
        ),
        ...some(
          ({ plan }) => plan.policiesLeftOut,
          'Before "adopt", both variants also run with their policies in.',
        ),
        ...some(
          ({ plan, main }) =>
            plan.question !== 'probe' && !(main.baseline.variant.pinned && main.candidate.variant.pinned),
          'Before it adopts or passes, replies stored by other commands are asked again where their age could matter.',
        ),
      ],
    };
  });
}

export function plannedCalls({ session, contests }: Setup) {
  return callsOf(
    session,
    contests.flatMap((contest) =>
      plannedNeeds(contest.plan).flatMap((need) => ordersFor(session, contest, need)),
    ),
  );
}

/** Every stage at its last look, with all replies of a model that can drift asked again. */
function mostCalls({ session, contests }: Setup) {
  const orders = contests.flatMap((contest) => {
    const { plan, main } = contest;
    const repeats = plan.repeats * (plan.fixed ? 1 : MOST_LOOKS);
    const needs: Need[] = plannedNeeds({ ...plan, repeats });
    if (plan.policiesLeftOut && plan.question === 'gain') needs.push({ stage: 'shipped', repeats });
    const fresh = {
      baseline: isOld(session, main.baseline, contest),
      candidate: isOld(session, main.candidate, contest),
    };
    if (plan.question !== 'probe') needs.push({ stage: 'recheck', repeats, fresh });
    return needs.flatMap((need) => ordersFor(session, contest, need));
  });
  return callsOf(session, orders);
}

function isOld(session: Session, sampler: Sampler, { cases }: Contest): boolean {
  const calls = sampler.variant.pinned ? [] : callsOf(session, [{ sampler, cases, repeats: 1 }]);
  return calls.some((call) => (session.replies.get(call)?.origin ?? session.origin) !== session.origin);
}
