import { callsOf, type Order } from './measure.ts';
import type { Estimate, Session } from './session.ts';

/** What a job would spend, found without a call. */
export interface DryRun extends Estimate {
  dryRun: true;
  cases: number;
  repeats: number;
  /** The worst case, where the job may run on. */
  most?: Estimate;
  /** What may make the real number of calls differ. */
  notes: string[];
}

export async function estimateOrders(
  session: Session,
  orders: Order[],
  notes: string[] = [],
): Promise<DryRun> {
  return {
    dryRun: true,
    cases: new Set(orders.flatMap(({ cases }) => cases)).size,
    repeats: orders[0]?.repeats ?? 0,
    ...(await session.estimate(callsOf(session, orders))),
    notes,
  };
}
