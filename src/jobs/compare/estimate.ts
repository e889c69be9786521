import { ordersFor, plannedOrders } from '../../engine/compare.ts';
import { callsOf } from '../../engine/repeats.ts';
import type { Session } from '../../engine/session.ts';
import type { Variant } from '../../variants/variant.ts';
import { plannedNeeds } from '../../verdict/next-need.ts';
import type { Need } from '../../verdict/pairs.ts';
import { MOST_CHECKPOINTS, type Plan } from '../../verdict/plan.ts';
import { type DryRun, estimateOrders } from '../session.ts';
import { fetchShard, type ShardOptions, type ShardResult } from '../shard.ts';
import type { VariantComparison } from './plan.ts';
import { type CompareManyOptions, type CompareOptions, withCompareJob } from './prepare.ts';

/**
 * The calls, tokens and price of a comparison that runs to its planned repeats.
 *
 * @example
 * const { calls, most } = await estimateCompare({ baseline: 'baseline', candidate: 'lookalikes' });
 */
export function estimateCompare(options: CompareOptions | CompareManyOptions): Promise<DryRun> {
  const candidates = 'candidates' in options ? options.candidates : [options.candidate];
  return withCompareJob({ ...options, candidates }, async ({ session, planned }) => {
    const notes = NOTES.flatMap(([note, applies]) => (planned.some(applies) ? note : []));
    const estimate = await estimateOrders(session, plannedOrders(session, planned), notes);
    const most = planned.flatMap((each) =>
      mostNeeds(session, each).flatMap((need) => ordersFor(session, each, need)),
    );
    return {
      ...estimate,
      repeats: Math.max(...planned.map(({ plan }) => plan.repeats)),
      most: await session.estimate(callsOf(session, most)),
    };
  });
}

const NOTES: [note: string, applies: (planned: VariantComparison) => boolean][] = [
  ['It stops early if no gain shows.', ({ plan }) => !plan.fixed && plan.question === 'gain'],
  [
    `While it is undecided it runs on, to at most ${MOST_CHECKPOINTS} times these repeats.`,
    ({ plan }) => !plan.fixed,
  ],
  ['Before "adopt", both variants also run with their policies in.', ({ plan }) => plan.policiesLeftOut],
  [
    'Before it adopts or passes, replies stored by other commands are asked again where their age could matter.',
    ({ plan, main }) => plan.question !== 'probe' && !(main.baseline.pinned && main.candidate.pinned),
  ],
];

/** The planned stages, and the check that only a gain leads to. */
function needsToAdopt(plan: Plan): Need[] {
  const shipped: Need = { stage: 'shipped', repeats: plan.repeats };
  return [...plannedNeeds(plan), ...(plan.policiesLeftOut && plan.question === 'gain' ? [shipped] : [])];
}

/** Every stage at its last look, with all replies of a model that can drift asked again. */
function mostNeeds(session: Session, { plan, main, cases }: VariantComparison): Need[] {
  const isOld = (source: Variant) =>
    !source.pinned &&
    callsOf(session, [{ source, cases, repeats: 1 }]).some(
      (call) => (session.replies.get(call)?.origin ?? session.origin) !== session.origin,
    );
  const repeats = plan.repeats * (plan.fixed ? 1 : MOST_CHECKPOINTS);
  const needs = needsToAdopt({ ...plan, repeats });
  const fresh = { baseline: isOld(main.baseline), candidate: isOld(main.candidate) };
  return plan.question === 'probe' ? needs : [...needs, { stage: 'recheck', repeats, fresh }];
}

/**
 * Fetches one shard of a comparison's replies. After `mergeStores`, `compare` with the same repeats judges them.
 *
 * @example
 * await compareShard({ baseline: 'baseline', candidates: ['lookalikes'], shard: '1/4' });
 */
export function compareShard(options: CompareManyOptions & ShardOptions): Promise<ShardResult | DryRun> {
  return withCompareJob(options, ({ session, cases, planned }) => {
    // No shard can know whether a gain will show, and one machine would otherwise fetch all of the last check.
    const orders = planned.flatMap((each) =>
      needsToAdopt(each.plan).flatMap((need) => ordersFor(session, each, need)),
    );
    return fetchShard(session, options, cases, orders);
  });
}
