import { type Changes, deciding, rulesOutHarm } from './change.ts';
import { nextLook } from './looks.ts';
import type { PairedCase, Plan } from './trial.ts';

/** A gate has to answer. It parts no harm from harm at the margin here, leaning to the safe side. */
const SPLIT = 0.4;

/** The no-harm gate: did the change break nothing? Undefined while it takes another look to say. */
export function passesNoHarm(
  plan: Plan,
  cases: readonly PairedCase[],
  measured: Changes,
): boolean | undefined {
  const changes = deciding(measured);
  if (rulesOutHarm(measured)) return true;
  if (plan.fixed || changes.some(({ range, margin }) => range[0] > SPLIT * margin)) return false;
  if (nextLook(plan, cases)) return undefined;
  return changes.every(({ difference, margin }) => difference <= SPLIT * margin);
}
