import { IncompleteError } from '../errors.ts';
import { count } from '../text/phrases.ts';
import type { Call } from './call.ts';
import { slotKey } from './stored-reply.ts';

/**
 * The most calls that a command may make. A call counts whether or not its reply is stored, so a command
 * that is resumed makes the same choices as one that was never stopped.
 */
export interface CallLimit {
  left(): number;
  /** How many of these calls have not been counted yet. */
  uncounted(calls: Call[]): number;
  /** Fails if they would pass the limit. */
  count(calls: Call[]): void;
}

export function createCallLimit(most = Number.POSITIVE_INFINITY): CallLimit {
  const counted = new Set<string>();
  const newSlots = (calls: Call[]) => new Set(calls.map(slotKey).filter((slot) => !counted.has(slot)));
  return {
    left: () => most - counted.size,
    uncounted: (calls) => newSlots(calls).size,
    count(calls) {
      if (!Number.isFinite(most)) return;
      const slots = newSlots(calls);
      if (counted.size + slots.size > most) {
        throw new IncompleteError(
          `Stopped at the limit of ${count(most, 'call')}. The replies so far are stored: run it again with a higher --max-calls.`,
        );
      }
      for (const slot of slots) counted.add(slot);
    },
  };
}
