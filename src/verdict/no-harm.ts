import { type Changes, deciding, rulesOutHarm } from './change.ts';
import { isExtended } from './pairs.ts';
import type { PairedCase, Plan } from './trial.ts';

/** The no-harm gate: did the change break anything? Undefined while it takes twice the repeats to say. */
export function passesNoHarm(
  plan: Plan,
  cases: readonly PairedCase[],
  measured: Changes,
): boolean | undefined {
  const changes = deciding(measured);
  if (isExtended(plan, cases)) return changes.every(({ difference, margin }) => difference <= margin / 2);
  if (rulesOutHarm(measured)) return true;
  const harmed = changes.some(({ difference, margin, range }) => difference > margin && range[0] > 0);
  return harmed || plan.fixed ? false : undefined;
}
