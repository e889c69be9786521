import type { Store } from '../calls/store/store.ts';
import type { Evidence } from '../core/evidence.ts';
/** The evidence that a ledger entry names in `replies`, if this store has it. */
export function readEvidence(store: Store, id: string): Evidence | undefined {
  return store.records.get<Evidence>(id);
}
