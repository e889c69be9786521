import { setTimeout as sleep } from 'node:timers/promises';
import { IncompleteError, InputError } from '../errors.ts';
import { BATCH_SHARE } from '../score/reply-facts.ts';
import { fetchWithBatches } from './batch/fetch-batches.ts';
import { unbought } from './batch/pending.ts';
import { type Call, guessUsage } from './call.ts';
import { claimCalls } from './claims.ts';
import { createContextCheck } from './cramped.ts';
import { fetchCalls } from './fetch-calls.ts';
import type { Fetching } from './fetching.ts';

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
export interface Supply {
  estimate(calls: Call[]): Promise<Estimate>;
  /** Fails if a setting cannot take effect. */
  vet(calls: Call[]): Promise<void>;
  obtain(calls: Call[]): Promise<void>;
}

export function createSupply(fetching: Fetching): Supply {
  const { store, replies, scheduler, costs, givenLimit, signal, warn } = fetching;
  const vetted = new Map<string, Call['responder']>();
  const checkContext = createContextCheck(fetching);
  const firstRevision = store.revision();

  const vetMissing = async (missing: Call[]): Promise<void> => {
    for (const { responder, variant, body } of missing) {
      if (vetted.get(variant) === responder) continue;
      vetted.set(variant, responder);
      const objection = await (await scheduler.model(responder)).whyUnsupported?.(body);
      if (objection) throw new InputError(`The variant "${variant}" cannot run as written: ${objection}`);
      // Any other server may be free, or may tell the cost with its reply.
      if ((await costs.priceOf(responder)) || !(BILLING.test(responder.name) || givenLimit === 0)) continue;
      if (givenLimit !== undefined) throw new InputError(unknownPrice(responder.name));
      warn(unknownPrice(responder.name));
    }
  };

  const vet: Supply['vet'] = async (calls) => {
    await vetMissing(replies.missing(calls));
    if (!fetching.batch || calls.length === 0) return;
    const responders = [...new Set(calls.map(({ responder }) => responder))];
    if ((await Promise.all(responders.map(scheduler.model))).some((model) => model.batch)) return;
    throw new InputError(
      `--batch needs an openai: or anthropic: model, and ${responders[0]?.name} has no batch API.`,
    );
  };

  const fetch = async (missing: Call[]): Promise<void> => {
    await vetMissing(missing);
    for (let wanted = missing; wanted.length > 0; ) {
      const claim = claimCalls(store, wanted);
      try {
        const mine = store.revision() === firstRevision ? claim.mine : replies.reread(claim.mine);
        const batches = fetching.batch || store.unfinished.ids('batch:').length > 0;
        await (batches ? fetchWithBatches : fetchCalls)(mine, fetching);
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
    vet,
    async obtain(calls) {
      await checkContext(calls);
      await replies.obtain(calls, fetch);
    },
    async estimate(calls) {
      await vet(calls);
      const missing =
        fetching.batch === false ? replies.missing(calls) : unbought(store, replies.missing(calls));
      const estimate: Estimate = { calls: missing.length, tokens: { input: 0, output: 0 }, cost: 0 };
      for (const { responder, body } of missing) {
        const usage = guessUsage(body);
        const price = await costs.priceOf(responder);
        const share = fetching.batch && (await scheduler.model(responder)).batch ? BATCH_SHARE : 1;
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
