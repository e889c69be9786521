import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../errors.ts';
import type { Batches, BatchSearch } from '../../models/batch/batches.ts';
import type { ModelRef } from '../../models/model-ref.ts';
import { count, grouped } from '../../text/phrases.ts';
import type { FetchContext } from '../fetch-calls.ts';
import { forgetPending, type PendingBatch, savePending } from './pending.ts';
import { narrowRoom } from './room.ts';
import { timeoutSignal } from './submit.ts';

/** A submission that was cut off may take this long to show in the provider's list. */
const LISTING_MS = 10_000;
const QUESTION_MS = 60_000;

/** Stores the replies of a batch that has ended, and forgets it. Of any other, says how it stands. */
export async function collectBatch(
  batch: PendingBatch,
  modelRef: ModelRef,
  context: FetchContext,
): Promise<string | undefined> {
  const { store, signal } = context;
  const api = (await context.scheduler.model(modelRef)).batch as Batches;
  const size = count(batch.ticket.size, 'call');
  if (batch.id === undefined) {
    const search = await findBatch(api, batch, signal);
    if (search.state === 'unsure') {
      return `A batch of ${size} to ${modelRef.name} was cut off while being submitted, and seems to be running.`;
    }
    if (search.state === 'absent') return void forgetPending(store, batch);
    batch.id = search.id;
    savePending(store, batch);
  }

  const { ended, done, failure, tooLarge } = await api.poll(batch.id, timeoutSignal(signal, QUESTION_MS));
  if (!ended) return `Batch ${batch.id} at ${modelRef.name} has answered ${grouped(done)} of ${size}.`;
  const { stored, error } = await storeResults(api, batch, batch.id, modelRef, context);
  if (tooLarge) narrowRoom(store, modelRef, batch, failure);
  forgetPending(store, batch);
  // The replies are safe, and the provider deletes what is left behind in time.
  await api.discard(batch.id, timeoutSignal(signal, QUESTION_MS)).catch(() => {});

  if (error instanceof InputError) throw error;
  if (stored < batch.ticket.size) {
    const cause = failure === undefined ? error : new Error(failure);
    context.warn(
      `Batch ${batch.id} ended with no reply to ${grouped(batch.ticket.size - stored)} of ${size}, so those are ` +
        `asked again${tooLarge ? ', in smaller batches, one after another' : ''}.${cause ? ` The last error: ${context.errorText(cause)}` : ''}`,
    );
  }
  return undefined;
}

async function findBatch(api: Batches, { ticket }: PendingBatch, signal?: AbortSignal): Promise<BatchSearch> {
  const search = await api.find(ticket, timeoutSignal(signal, QUESTION_MS));
  if (search.state !== 'absent' || Date.now() - ticket.at >= LISTING_MS) return search;
  await sleep(Math.min(LISTING_MS, ticket.at + LISTING_MS - Date.now()), undefined, { signal });
  return api.find(ticket, timeoutSignal(signal, QUESTION_MS));
}

async function storeResults(
  api: Batches,
  batch: PendingBatch,
  id: string,
  modelRef: ModelRef,
  context: FetchContext,
) {
  const slots = new Map(Object.entries(batch.slots));
  const requestOf = (callId: string) => batch.requests[slots.get(callId)?.request ?? ''];
  const outcome: { stored: number; error?: Error } = { stored: 0 };
  for await (const result of api.collect(id, requestOf, timeoutSignal(context.signal))) {
    const [slot, body] = [slots.get(result.id), requestOf(result.id)];
    if ('error' in result) {
      outcome.error = result.error;
      if (slot) context.noteFailure(slot, result.error);
    }
    if ('error' in result || !slot || !body) continue;
    const { variant, ...place } = slot;
    context.save({ ...place, at: Date.now(), origin: batch.origin, reply: result.reply }, body);
    await context.costs.priceOf(modelRef);
    context.expect(1);
    context.arrived({ modelRef, variant }, result.reply);
    outcome.stored++;
  }
  return outcome;
}
