import type { Session } from '../../calls/session.ts';
import { callsOf, type Order } from '../../core/repeats.ts';
import { mean } from '../../stats/descriptive.ts';
import { isAnswer } from '../../tasks/answer/case.ts';

/**
 * Shares out `--max-calls`. It counts a call whether or not its reply is stored, so a run that is
 * resumed makes the same choices as one that was never stopped.
 */
export interface Allowance {
  left(): number;
  /** Whether the last thing asked for was refused. */
  isSpent(): boolean;
  /** The calls that these orders would add, a grader's among them. */
  priceOf(orders: Order[]): number;
  /** Counts them, unless fewer than `kept` would be left. */
  take(orders: Order[], kept?: number): boolean;
}

export function createAllowance(session: Session, most: number): Allowance {
  const taken = new Set<string>();
  let left = most;
  let isSpent = false;
  const added = (orders: Order[]) =>
    new Set(
      callsOf(session, orders)
        .map(({ request, series, repeat }) => `${request} ${series} ${repeat}`)
        .filter((key) => !taken.has(key)),
    );
  const priceOf = (orders: Order[]) => {
    const rubrics = (orders[0]?.cases ?? []).map((testCase) =>
      isAnswer(testCase) ? testCase.checks.filter(({ type }) => type === 'rubric').length : 0,
    );
    return Math.ceil(added(orders).size * (1 + (mean(rubrics) || 0)));
  };
  return {
    left: () => left,
    isSpent: () => isSpent,
    priceOf,
    take(orders, kept = 0) {
      const price = priceOf(orders);
      isSpent = price > 0 && left - price < kept;
      if (isSpent) return false;
      left -= price;
      for (const key of added(orders)) taken.add(key);
      return true;
    },
  };
}
