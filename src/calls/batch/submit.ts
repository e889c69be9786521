import { InputError } from '../../errors.ts';
import type { Batches } from '../../models/batch/batches.ts';
import { CallError } from '../../models/model.ts';
import { sum } from '../../stats/descriptive.ts';
import { type Call, sent } from '../call.ts';
import type { FetchContext } from '../fetch-calls.ts';
import { BATCH_SHARE } from '../reply-facts.ts';
import { forgetPending, type PendingBatch, savePending } from './pending.ts';

/** A batch cannot be stopped halfway, so all of it must fit the budget before any of it is sent. */
export async function payForBatches(
  calls: Call[],
  { budget, costs, givenLimit, warn }: FetchContext,
): Promise<void> {
  const likely = BATCH_SHARE * sum(calls.map(costs.likely));
  let amount = likely;
  if (givenLimit !== undefined) {
    const bounded = ({ body }: Call) => body.maxTokens !== undefined;
    amount =
      BATCH_SHARE *
      sum(calls.map((call) => (bounded(call) ? costs.costBound(call).most : costs.likely(call))));
    if (!calls.every(bounded)) {
      warn(
        'Without "maxTokens", a batch is held to the cost limit by its estimate, and long replies may pass it.',
      );
    }
  }
  const charge = await budget.reserve(
    () => ({ most: amount, needed: amount }),
    () => likely,
  );
  charge(amount);
}

/** Submits one model's calls. Each batch is on the disk before it is sent, so it is never sent twice. */
export async function submitBatches(
  api: Batches,
  calls: Call[],
  context: FetchContext,
): Promise<PendingBatch[]> {
  const { store, signal } = context;
  const submitted: PendingBatch[] = [];
  const numbered = calls.map((call, index) => ({ id: String(index), request: sent(call) }));
  for await (const { ticket, callIds, submit } of api.prepare(numbered)) {
    signal?.throwIfAborted();
    const batch: PendingBatch = { ticket, origin: context.origin, slots: {}, requests: {} };
    for (const id of callIds) {
      const { request, series, repeat, variant, body } = calls[Number(id)] as Call;
      batch.slots[id] = { request, series, repeat, variant };
      batch.requests[request] ??= {
        ...body,
        input: body.input && { query: body.input.query },
      };
    }
    savePending(store, batch);
    batch.id = await submit(timeoutSignal(signal)).catch((error: unknown) => {
      const refused =
        error instanceof InputError || (error instanceof CallError && error.failure !== 'passing');
      if (refused) forgetPending(store, batch);
      throw error;
    });
    savePending(store, batch);
    submitted.push(batch);
  }
  return submitted;
}

/** Half an hour, in which even the largest batch can be sent or fetched. */
export function timeoutSignal(signal?: AbortSignal, ms = 1_800_000): AbortSignal {
  return AbortSignal.any([AbortSignal.timeout(ms), ...(signal ? [signal] : [])]);
}
