import type { BatchTicket } from '../../models/batch/batches.ts';
import type { ModelRequest } from '../../models/model.ts';
import type { Call } from '../call.ts';
import type { Store } from '../store/store.ts';
import { type Slot, slotKey } from '../stored-reply.ts';

/** Providers delete a batch's results after about this long. */
const KEPT_MS = 30 * 86_400_000;

/** A batch that was, or may have been, submitted. It holds all that is needed to store its replies. */
export interface PendingBatch {
  ticket: BatchTicket;
  /** Absent until the provider has confirmed the submission. */
  id?: string;
  origin: string;
  /** By the id of the call in the batch. */
  slots: Record<string, Slot & { variant: string }>;
  /** By digest. Of each input, only the query is kept. */
  requests: Record<string, ModelRequest>;
}

const idOf = ({ ticket }: PendingBatch) => `batch:${ticket.mark}`;

const isExpired = ({ ticket }: PendingBatch) => Date.now() - ticket.at > KEPT_MS;

function savedBatches({ unfinished }: Store): PendingBatch[] {
  return unfinished.ids('batch:').flatMap((id) => unfinished.get<PendingBatch>(id) ?? []);
}

export function pendingBatches(store: Store): PendingBatch[] {
  return savedBatches(store).filter((batch) => !isExpired(batch));
}

export function forgetExpired(store: Store): void {
  for (const batch of savedBatches(store).filter(isExpired)) store.unfinished.remove(idOf(batch));
}

/** The pending batches that hold any of these calls, each with those calls. */
export function batchesHolding(store: Store, calls: Call[]): { batch: PendingBatch; held: Call[] }[] {
  return pendingBatches(store).flatMap((batch) => {
    const keys = new Set(Object.values(batch.slots).map(slotKey));
    const held = calls.filter((call) => keys.has(slotKey(call)));
    return held.length > 0 ? [{ batch, held }] : [];
  });
}

/** The calls that no pending batch holds. */
export function unbought(store: Store, calls: Call[]): Call[] {
  const bought = new Set(batchesHolding(store, calls).flatMap(({ held }) => held));
  return bought.size === 0 ? calls : calls.filter((call) => !bought.has(call));
}

export function savePending(store: Store, batch: PendingBatch): void {
  store.unfinished.replace(idOf(batch), batch);
  store.flush();
}

export function forgetPending(store: Store, batch: PendingBatch): void {
  store.unfinished.remove(idOf(batch));
  store.flush();
}
