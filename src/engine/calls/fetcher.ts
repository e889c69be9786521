import { setTimeout as sleep } from 'node:timers/promises';
import { IncompleteError, InputError } from '../../errors.ts';
import { fetchWithBatches } from './batch/fetch-batches.ts';
import { unbought } from './batch/pending.ts';
import { type Call, guessUsage } from './call.ts';
import { claimCalls } from './claims.ts';
import { createContextCheck } from './context-check.ts';
import type { FetchContext } from './fetch-calls.ts';
import { fetchCalls } from './fetch-calls.ts';
import { BATCH_SHARE } from './reply-facts.ts';

const LOOK_AGAIN_MS = 100;
/** These bill every call and never say what it cost. */
const BILLING = /^(openai|anthropic|google|azure):/;

/** What the calls that are not stored yet would take. Tokens are guessed from the text's length. */
export interface Estimate {
  calls: number;
  tokens: { input: number; output: number };
  /** US dollars; null when a price is unknown. */
  cost: number | null;
}

/** Gets replies from the store, another command, a batch or the model, whichever buys least. */
export interface Fetcher {
  estimate(calls: Call[]): Promise<Estimate>;
  /** Fails if a setting cannot take effect. */
  validate(calls: Call[]): Promise<void>;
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
      // Any other server may be free, or may tell the cost with its reply.
      if ((await costs.priceOf(modelRef)) || !(BILLING.test(modelRef.name) || givenLimit === 0)) continue;
      if (givenLimit !== undefined) throw new InputError(unknownPrice(modelRef.name));
      warn(unknownPrice(modelRef.name));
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

  return {
    validate,
    async obtain(calls) {
      await checkContext(calls);
      await replies.obtain(calls, fetch);
    },
    async estimate(calls) {
      await validate(calls);
      const missing =
        context.batch === false ? replies.missing(calls) : unbought(store, replies.missing(calls));
      const estimate: Estimate = { calls: missing.length, tokens: { input: 0, output: 0 }, cost: 0 };
      for (const { modelRef, body } of missing) {
        const usage = guessUsage(body);
        const price = await costs.priceOf(modelRef);
        const share = context.batch && (await scheduler.model(modelRef)).batch ? BATCH_SHARE : 1;
        estimate.tokens.input += usage.input;
        estimate.tokens.output += usage.output;
        estimate.cost = price && estimate.cost !== null ? estimate.cost + share * price(usage) : null;
      }
      return estimate;
    },
  };
}

export function unknownPrice(name: string): string {
  return `The price of ${name} is unknown, so no cost limit can hold. Give it a "price".`;
}
