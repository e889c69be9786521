// A provider caps the tokens that may wait in all of an account's batches, and tells so only by failing one.
// From then on, until every call has been sent, that model gets one smaller batch at a time.

import type { ModelRequest } from '../../models/model.ts';
import type { ModelRef } from '../../models/model-ref.ts';
import { sum } from '../../stats/descriptive.ts';
import { type Call, guessUsage } from '../call.ts';
import type { Store } from '../store/store.ts';
import type { PendingBatch } from './pending.ts';

const idOf = ({ identity }: ModelRef) => `room:${identity}`;

/** Halves the batch, or makes it smaller still if the refusal names the cap. */
export function narrowRoom(
  store: Store,
  modelRef: ModelRef,
  { slots, requests }: PendingBatch,
  refusal = '',
): void {
  const cap = Number(/Limit: ([\d,]+)/.exec(refusal)?.[1]?.replaceAll(',', '') ?? Infinity);
  const tokens = Object.values(slots).map(
    ({ request }) => guessUsage(requests[request] as ModelRequest).input,
  );
  const calls = Math.floor(tokens.length * Math.min(0.5, (0.8 * cap) / sum(tokens)));
  store.unfinished.replace(idOf(modelRef), Math.max(1, calls));
}

/** Those of one model's calls that may be submitted now. */
export function withinRoom(store: Store, calls: Call[], isWaiting: boolean): Call[] {
  const id = idOf((calls[0] as Call).modelRef);
  const room = store.unfinished.get<number>(id);
  if (room === undefined) return calls;
  if (isWaiting) return [];
  if (calls.length <= room) store.unfinished.remove(id);
  return calls.slice(0, room);
}
