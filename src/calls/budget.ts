import { IncompleteError } from '../errors.ts';
import { dollars } from '../text/phrases.ts';

/** Asked before a command goes over its cost limit. Resolving to true raises the limit to `wanted`. */
export type ConfirmCost = (question: { limit: number; spent: number; wanted: number }) => Promise<boolean>;

/** In US dollars. */
export interface CostBound {
  /** What is set aside for the call while it is in flight. */
  most: number;
  /** What must be free for it to start. Where that is less, this one reply may pass the limit. */
  needed: number;
}

/** A hard stop: a call starts only if what it may cost still fits beside the calls in flight. */
export interface Budget {
  /** Asks now, where there is someone to ask, if this much more would not fit. */
  confirmAhead(amount: number): Promise<void>;
  /** Waits for room, and gives the function to tell the real cost. `rest` prices all the calls to come. */
  reserve(costBound: () => CostBound, rest: () => number): Promise<(cost: number) => void>;
}

/** Sums of prices are inexact, and a limit that is just reached is not passed. */
const ROUNDING = 1e-9;

const HELD_BACK =
  'Fewer calls run at once, since the longest replies possible would pass the cost limit. ' +
  'A low "maxTokens" or a higher --max-cost lets more run.';

export function createBudget(
  maxCost: number,
  confirm: ConfirmCost | undefined,
  warn: (message: string) => void,
  assumed: () => string | undefined,
): Budget {
  let limit = maxCost;
  let spent = 0;
  let reserved = 0;
  let open = 0;
  let waiting: (() => void)[] = [];
  let asking: Promise<void> | undefined;

  const fits = (amount: number) => spent + amount <= limit + ROUNDING;

  /** One question for all who wait. After a no, `asking` stays rejected. */
  const raise = (rest: number, next: number): Promise<void> => {
    const ask = async () => {
      const wanted = Math.ceil((spent + 1.2 * rest + next) * 100) / 100;
      if (!(await confirm?.({ limit, spent, wanted })))
        throw new IncompleteError([refusal(limit, spent, rest, next), assumed() ?? []].flat().join('\n'));
      limit = wanted;
      asking = undefined;
    };
    asking ??= ask();
    return asking;
  };

  const hold = (amount: number) => {
    const share = amount > 0 ? 1 : 0;
    reserved += amount;
    open += share;
    return (cost: number) => {
      open -= share;
      reserved = open === 0 ? 0 : reserved - amount;
      spent += cost;
      for (const wake of waiting) wake();
      waiting = [];
    };
  };

  return {
    async confirmAhead(amount) {
      if (confirm && !fits(amount)) await raise(amount, 0);
    },
    async reserve(costBound, rest) {
      for (;;) {
        const { most, needed } = costBound();
        if (most === 0 || fits(reserved + needed)) return hold(most);
        if (open > 0 && Number.isFinite(reserved) && spent < limit / 2) warn(HELD_BACK);
        if (open === 0) await raise(rest(), needed);
        else await new Promise<void>((wake) => waiting.push(wake));
      }
    },
  };
}

function refusal(limit: number, spent: number, rest: number, next: number): string {
  const over =
    spent > limit + ROUNDING ? ' A reply cost more than any before it; "maxTokens" bounds that.' : '';
  const worst = next > rest ? `, but up to ${dollars(next)} must be free before anything more is sent` : '';
  return (
    `Stopped at the cost limit of ${dollars(limit)}, with ${dollars(spent)} spent.${over} The rest would cost ` +
    `about ${dollars(rest)}${worst}. The replies so far are stored: run it again with a higher --max-cost.`
  );
}
