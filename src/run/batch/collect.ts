import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../errors.ts';
import type { Batches, BatchSearch } from '../../models/batch/batches.ts';
import type { ModelRef } from '../../models/model-ref.ts';
import { count, grouped } from '../../text/phrases.ts';
import type { Fetching } from '../fetching.ts';
import { forgetPending, type PendingBatch, savePending } from './pending.ts';
import { patience } from './submit.ts';

/** A submission that was cut off may take this long to show in the provider's list. */
const LISTING_MS = 10_000;
const QUESTION_MS = 60_000;

/** Stores the replies of a batch that has ended, and forgets it. Of any other, says how it stands. */
export async function collectBatch(
  batch: PendingBatch,
  responder: ModelRef,
  fetching: Fetching,
): Promise<string | undefined> {
  const { store, signal } = fetching;
  const api = (await fetching.scheduler.model(responder)).batch as Batches;
  const size = count(batch.ticket.size, 'call');
  if (batch.id === undefined) {
    const search = await findBatch(api, batch, signal);
    if (search.state === 'unsure') {
      return `A batch of ${size} to ${responder.name} was cut off while being submitted, and seems to be running.`;
    }
    if (search.state === 'absent') return void forgetPending(store, batch);
    batch.id = search.id;
    savePending(store, batch);
  }

  const { ended, done, failure } = await api.poll(batch.id, patience(signal, QUESTION_MS));
  if (!ended) return `Batch ${batch.id} at ${responder.name} has answered ${grouped(done)} of ${size}.`;
  const { stored, error } = await storeResults(api, batch, batch.id, responder, fetching);
  forgetPending(store, batch);
  // The replies are safe, and the provider deletes what is left behind in time.
  await api.discard(batch.id, patience(signal, QUESTION_MS)).catch(() => {});

  if (error instanceof InputError) throw error;
  if (stored < batch.ticket.size) {
    const cause = failure === undefined ? error : new Error(failure);
    fetching.warn(
      `Batch ${batch.id} ended with no reply to ${grouped(batch.ticket.size - stored)} of ${size}, so those are ` +
        `asked again.${cause ? ` The last error: ${fetching.shown(cause)}` : ''}`,
    );
  }
  return undefined;
}

async function findBatch(api: Batches, { ticket }: PendingBatch, signal?: AbortSignal): Promise<BatchSearch> {
  const search = await api.find(ticket, patience(signal, QUESTION_MS));
  if (search.state !== 'absent' || Date.now() - ticket.at >= LISTING_MS) return search;
  await sleep(Math.min(LISTING_MS, ticket.at + LISTING_MS - Date.now()), undefined, { signal });
  return api.find(ticket, patience(signal, QUESTION_MS));
}

async function storeResults(
  api: Batches,
  batch: PendingBatch,
  id: string,
  responder: ModelRef,
  fetching: Fetching,
) {
  const slots = new Map(Object.entries(batch.slots));
  const requestOf = (callId: string) => batch.requests[slots.get(callId)?.request ?? ''];
  const outcome: { stored: number; error?: Error } = { stored: 0 };
  for await (const result of api.collect(id, requestOf, patience(fetching.signal))) {
    const [slot, body] = [slots.get(result.id), requestOf(result.id)];
    if ('error' in result) outcome.error = result.error;
    if ('error' in result || !slot || !body) continue;
    const { variant, ...place } = slot;
    fetching.keep({ ...place, at: Date.now(), origin: batch.origin, reply: result.reply }, body);
    fetching.expect(1);
    fetching.arrived({ responder, variant }, result.reply);
    outcome.stored++;
  }
  return outcome;
}
