import type { Store } from '../calls/store/store.ts';
import type { Evidence } from '../core/evidence.ts';
import { digest } from '../text/digest.ts';
import { planFromStored, type StoredPlan, storedPlan } from './stored-plan.ts';

type StoredEvidence = Omit<Evidence, 'plan'> & { plan: StoredPlan };

/** The evidence that a ledger entry names in `replies`, if this store has it. */
export function readEvidence(store: Store, id: string): Evidence | undefined {
  const stored = store.records.get<StoredEvidence>(id);
  return stored && { ...stored, plan: planFromStored(stored.plan) };
}

/** Stores the evidence, and gives its id. */
export function saveEvidence(store: Store, evidence: Evidence): string {
  const stored: StoredEvidence = { ...evidence, plan: storedPlan(evidence.plan) };
  const id = digest(stored);
  store.records.put(id, stored);
  return id;
}
