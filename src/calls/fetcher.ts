import { setTimeout as sleep } from 'node:timers/promises';
import { IncompleteError, InputError } from '../errors.ts';
import { sum } from '../stats/descriptive.ts';
import { fetchWithBatches } from './batch/fetch-batches.ts';
import { unbought } from './batch/pending.ts';
import type { Call } from './call.ts';
import { claimCalls } from './claims.ts';
import { createContextCheck } from './context-check.ts';
import type { Estimate } from './estimate.ts';
import { estimateOf } from './estimate.ts';
import { type FetchContext, fetchCalls } from './fetch-calls.ts';
import { BATCH_SHARE } from './reply-facts.ts';

const LOOK_AGAIN_MS = 100;

/** Gets replies from the store, another command, a batch or the model, whichever buys least. */
export interface Fetcher {
  estimate(calls: Call[]): Promise<Estimate>;
  /** Fails if a setting cannot take effect. */
  validate(calls: Call[]): Promise<void>;
  /** What the calls that are not stored yet would count for against the cost limit. */
  counted(calls: Call[]): number;
  obtain(calls: Call[]): Promise<void>;
}

export function createFetcher(context: FetchContext): Fetcher {
  const { store, replies, scheduler, costs, givenLimit, signal, warn } = context;
  const validated = new Map<string, Call['modelRef']>();
  const checkContext = createContextCheck(context);
  const firstRevision = store.revision();

  const validateMissing = async (missing: Call[]): Promise<void> => {
    for (const { modelRef, variant, body } of missing) {
      if (validated.get(variant) === modelRef) continue;
      validated.set(variant, modelRef);
      const why = await (await scheduler.model(modelRef)).whyUnsupported?.(body);
      if (why) throw new InputError(`The variant "${variant}" cannot run as written: ${why}`);
      if (await costs.priceOf(modelRef)) continue;
      // A server that takes no key, or the user's own system, may still tell a cost with its reply.
      const unknown = `The price of ${modelRef.name} is unknown, so the cost limit counts only what it reports. Give it a "price".`;
      if (givenLimit === 0)
        throw new InputError(`--max-cost 0 sends nothing that might be billed. ${unknown}`);
      if (modelRef.billed || givenLimit !== undefined) warn((modelRef.billed && costs.assumed()) || unknown);
    }
  };

  const validate: Fetcher['validate'] = async (calls) => {
    await validateMissing(replies.missing(calls));
    if (!context.batch || calls.length === 0) return;
    const modelRefs = [...new Set(calls.map(({ modelRef }) => modelRef))];
    if ((await Promise.all(modelRefs.map(scheduler.model))).some((model) => model.batch)) return;
    throw new InputError(
      `--batch needs an openai: or anthropic: model, and ${modelRefs[0]?.name} has no batch API.`,
    );
  };

  const fetch = async (missing: Call[]): Promise<void> => {
    await validateMissing(missing);
    for (let wanted = missing; wanted.length > 0; ) {
      const claim = claimCalls(store, wanted);
      try {
        const mine = store.revision() === firstRevision ? claim.mine : replies.reread(claim.mine);
        const batches = context.batch || store.unfinished.ids('batch:').length > 0;
        await (batches ? fetchWithBatches : fetchCalls)(mine, context);
      } finally {
        claim.release();
      }
      if (claim.theirs.length > 0)
        warn('Another command is making some of the same calls. This one waits for them.');
      while (claim.taken()) {
        if (signal?.aborted) throw new IncompleteError('Stopped on request. Run the same command to go on.');
        await sleep(LOOK_AGAIN_MS);
      }
      wanted = replies.reread(claim.theirs);
    }
  };

  const toBuy = (calls: Call[]) =>
    context.batch === false ? replies.missing(calls) : unbought(store, replies.missing(calls));
  return {
    validate,
    counted: (calls) => (context.batch ? BATCH_SHARE : 1) * sum(toBuy(calls).map(costs.likely)),
    async obtain(calls) {
      await checkContext(calls);
      await replies.obtain(calls, fetch);
    },
    async estimate(calls) {
      await validate(calls);
      return estimateOf(toBuy(calls), async (modelRef) => {
        const price = await costs.priceOf(modelRef);
        const isBatched = context.batch && (await scheduler.model(modelRef)).batch;
        return price && isBatched ? (usage) => BATCH_SHARE * price(usage) : price;
      });
    },
  };
}
