import { ordersFor, plannedOrders } from '../../core/loop.ts';
import { callsOf } from '../../core/orders.ts';
import type { PlannedComparison } from '../../core/plan.ts';
import { canAge } from '../../core/source.ts';
import { type DryRun, estimateOrders } from '../../project/session.ts';
import { fetchShard, type ShardOptions, type ShardResult } from '../../project/shard.ts';
import { plannedNeeds } from '../../verdict/assess.ts';
import type { Need } from '../../verdict/pairs.ts';
import { checkpoints, type Plan, secondGate } from '../../verdict/plan.ts';
import type { CompareManyOptions, CompareOptions } from './options.ts';
import { withCompareJob } from './prepare.ts';

/**
 * The calls, tokens and price of a comparison that runs to its planned repeats.
 *
 * @example
 * const { calls, most } = await estimateCompare({ baseline: 'baseline', candidate: 'lookalikes' });
 */
export function estimateCompare<
  Input = string,
  Output = string,
  Expected = unknown,
  Name extends string = never,
>(
  options: CompareOptions<Input, Output, Expected, Name> | CompareManyOptions<Input, Output, Expected, Name>,
): Promise<DryRun> {
  const candidates = 'candidates' in options ? options.candidates : [options.candidate];
  return withCompareJob({ ...options, candidates }, async ({ session, planned }) => {
    const notes = NOTES.flatMap(([note, applies]) => (planned.some(applies) ? note : []));
    const estimate = await estimateOrders(session, plannedOrders(session, planned), notes);
    const most = planned.flatMap((each) => mostNeeds(each).flatMap((need) => ordersFor(session, each, need)));
    return {
      ...estimate,
      repeats: Math.max(...planned.map(({ plan }) => plan.repeats)),
      most: await session.estimate(callsOf(session, most)),
    };
  });
}

const NOTES: [note: string, applies: (planned: PlannedComparison) => boolean][] = [
  [
    'It stops early once a gain is clear, or clearly absent.',
    ({ plan }) => !plan.fixed && plan.question === 'gain',
  ],
  [
    'While it is undecided it runs on, to 4 times these repeats or 8 repeats, whichever is more.',
    ({ plan }) => !plan.fixed,
  ],
  [
    'Before it adopts, both variants also run with their policies in.',
    ({ plan }) => plan.secondStage === 'shipped',
  ],
  [
    'Before it passes, both variants also run without their policies.',
    ({ plan }) => plan.secondStage === 'general',
  ],
  [
    'Before it gives credit or blame, replies that other commands stored are asked again.',
    ({ main }) => canAge(main.baseline) || canAge(main.candidate),
  ],
];

/** The planned stages, and the second one, which only a yes leads to. */
function needsToAdopt(plan: Plan): Need[] {
  const stage = plan.secondStage;
  return [...plannedNeeds(plan), ...(stage ? [{ stage, repeats: secondGate(plan).repeats }] : [])];
}

/** Every stage at its last checkpoint, with all old replies of a model that can drift asked again. */
function mostNeeds({ plan }: PlannedComparison): Need[] {
  const last = (some: Plan) => checkpoints(some).at(-1)?.repeats ?? 0;
  const needs = [
    ...plannedNeeds({ ...plan, repeats: last(plan) }),
    { stage: 'recheck' as const, repeats: last(plan) },
  ];
  const stage = plan.secondStage;
  return stage ? [...needs, { stage, repeats: last(secondGate(plan)) }] : needs;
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
