import { IncompleteError } from '../errors.ts';
import { dollars } from '../text/phrases.ts';

/** Asked before a command goes over its cost limit. Resolving to true raises the limit to `wanted`. */
export type ConfirmCost = (question: { limit: number; spent: number; wanted: number }) => Promise<boolean>;

/** A hard stop: a call starts only if what it may cost still fits beside the calls in flight. */
export interface Budget {
  spent(): number;
  /** Asks now, where there is someone to ask, if this much more would not fit. */
  foresee(amount: number): Promise<void>;
  /** Waits for room. `rest` is about what the calls still to come will cost. */
  reserve(amount: () => number, rest: () => number): Promise<(cost: number) => void>;
}

export function createBudget(maxCost: number, confirm?: ConfirmCost): Budget {
  let limit = maxCost;
  let spent = 0;
  let reserved = 0;
  let open = 0;
  let settled = () => {};
  let turn: Promise<unknown> = Promise.resolve();
  let refusal: IncompleteError | undefined;

  const raise = async (more: number): Promise<void> => {
    const wanted = Math.ceil((spent + 1.2 * more) * 100) / 100;
    if (!refusal && (await confirm?.({ limit, spent, wanted }))) {
      limit = wanted;
      return;
    }
    refusal ??= new IncompleteError(
      `Stopped at the cost limit of ${dollars(limit)}, with ${dollars(spent)} spent. The rest would cost ` +
        `about ${dollars(more)}. The replies so far are stored: run it again with a higher --max-cost.`,
    );
    throw refusal;
  };

  const admit = async (amount: () => number, rest: () => number) => {
    while (amount() > 0 && spent + reserved + amount() > limit) {
      if (open === 0) await raise(Math.max(rest(), amount()));
      else await new Promise<void>((resolve) => (settled = resolve));
    }
    const held = amount();
    reserved += held;
    open++;
    return (cost: number) => {
      reserved = --open === 0 ? 0 : reserved - held;
      spent += cost;
      settled();
    };
  };

  return {
    spent: () => spent,
    async foresee(amount) {
      if (confirm && spent + amount > limit) await raise(amount);
    },
    reserve(amount, rest) {
      const admitted = turn.then(() => admit(amount, rest));
      turn = admitted.catch(() => {});
      return admitted;
    },
  };
}
