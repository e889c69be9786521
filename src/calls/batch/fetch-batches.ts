import { IncompleteError, InputError, messageOf } from '../../errors.ts';
import type { Batches } from '../../models/batch/batches.ts';
import { count } from '../../text/phrases.ts';
import type { Call } from '../call.ts';
import { type FetchContext, fetchCalls } from '../fetch-calls.ts';
import { collectBatch } from './collect.ts';
import { batchesHolding, unbought } from './pending.ts';
import { withinRoom } from './room.ts';
import { payForBatches, submitBatches } from './submit.ts';

/** Like `fetchCalls`, where batches are asked for or are pending. It fails while one is still running. */
export async function fetchWithBatches(calls: Call[], context: FetchContext): Promise<void> {
  const { store, replies, batch: asked } = context;
  const running = await collectEnded(calls, context);
  const missing = replies.reread(calls);
  const fresh = unbought(store, missing);
  const bought = count(missing.length - fresh.length, 'call');

  if (!asked) {
    if (fresh.length < missing.length) {
      const held = `A pending batch has already bought ${bought} of this command.`;
      if (asked === undefined) {
        throw new IncompleteError(
          `${[held, ...running].join('\n')}\nRun the command again later to collect the replies. ` +
            'To buy them a second time now, add --no-batch to run, compare or sweep.',
        );
      }
      context.warn(`${held} They are bought again.`);
    }
    return fetchCalls(missing, context);
  }

  const { byModel, live } = await sortCalls(fresh, context);
  for (const group of byModel.values()) {
    const all = group.calls.length;
    group.calls = withinRoom(store, group.calls, running.length > 0);
    if (group.calls.length < all)
      running.push(`Left for a later batch: ${count(all - group.calls.length, 'call')}.`);
  }
  await payForBatches(
    [...byModel.values()].flatMap((group) => group.calls),
    context,
  );
  for (const { api, calls: group } of byModel.values()) {
    for (const { id, ticket } of await submitBatches(api, group, context).catch(failure(context))) {
      running.push(`Submitted ${count(ticket.size, 'call')} to ${group[0]?.modelRef.name} as batch ${id}.`);
    }
  }
  await fetchCalls(live, context);
  if (byModel.size === 0 && fresh.length === missing.length) return;
  throw new IncompleteError(
    `${running.join('\n')}\nThere are no totals yet. A batch takes up to 24 hours: run the same command later ` +
      'to collect it. Nothing is submitted twice.',
  );
}

/** Gives a sentence for each batch that is still running. */
async function collectEnded(calls: Call[], context: FetchContext): Promise<string[]> {
  const running: string[] = [];
  for (const { batch, held } of batchesHolding(context.store, calls)) {
    const state = await collectBatch(batch, (held[0] as Call).modelRef, context).catch((error: unknown) =>
      // A batch that the provider no longer knows must not stand in the way of buying live.
      context.batch === false ? undefined : failure(context, batch.id)(error),
    );
    if (state) running.push(state);
  }
  return running;
}

async function sortCalls(calls: Call[], { scheduler, warn }: FetchContext) {
  const byModel = new Map<string, { api: Batches; calls: Call[] }>();
  const live: Call[] = [];
  for (const call of calls) {
    const { identity, name, builtin } = call.modelRef;
    const api = (await scheduler.model(call.modelRef)).batch;
    if (api && !byModel.has(identity)) byModel.set(identity, { api, calls: [] });
    (byModel.get(identity)?.calls ?? live).push(call);
    if (!api && !builtin) warn(`${name} has no batch API, so it is called live.`);
  }
  return { byModel, live };
}

function failure({ errorText, signal }: FetchContext, id?: string) {
  return (error: unknown): never => {
    if (error instanceof IncompleteError) throw error;
    const why = signal?.aborted ? 'Stopped on request.' : errorText(new Error(messageOf(error)));
    const message = id ? `Batch ${id}: ${why}` : why;
    if (error instanceof InputError) {
      throw new InputError(`${message}${id ? '\nTo buy its calls live instead, use --no-batch.' : ''}`);
    }
    throw new IncompleteError(`${message}\nRun the same command to go on. Nothing is submitted twice.`);
  };
}
