import type { DryRun } from '../dry-run.ts';
import { fetchShard, type ShardOptions, type ShardResult } from '../shard.ts';
import { ordersFor, plannedNeeds } from './conduct.ts';
import { type CompareManyOptions, withContests } from './setup.ts';

/** Fetches one shard of a comparison's replies. After `mergeStores`, `compare` with the same repeats judges them. */
export function compareShard(options: CompareManyOptions & ShardOptions): Promise<ShardResult | DryRun> {
  return withContests(options, ({ session, cases, contests }) => {
    const orders = contests.flatMap((contest) => {
      const { repeats, policiesLeftOut, question } = contest.plan;
      const needs = plannedNeeds(contest.plan);
      // No shard can know whether the gate will be reached, and without it one machine would fetch it all.
      if (policiesLeftOut && question === 'gain') needs.push({ stage: 'shipped', repeats });
      return needs.flatMap((need) => ordersFor(session, contest, need));
    });
    return fetchShard(session, options, cases, orders);
  });
}
