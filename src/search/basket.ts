import { sum } from '../stats/descriptive.ts';
import type { Unusable } from '../tasks/common/decision.ts';
import type { DecidedCase, Figure } from '../tasks/common/task.ts';
import { clip, count, grouped } from '../text/phrases.ts';
import type { Item, SelectCase, Selection } from './case.ts';

/** What buying the cheapest accepted candidate would have done. */
export interface Basket {
  /** The position of the candidate that is bought. */
  pick?: number;
  /** The pick should have been rejected. */
  wrong: boolean;
  overpaid: boolean;
  /** The pick's price above the cheapest that should be accepted. */
  amount: number;
  /** Nothing is bought, though something should be. */
  empty: boolean;
}

const priceOf = (item: Item | undefined): number =>
  item?.label && item.price && item.price > 0 ? item.price : 0;

/** Undefined when no labelled candidate has a price above zero. */
export function fillBasket(candidates: Item[], decision: Selection | Unusable): Basket | undefined {
  let best = Number.POSITIVE_INFINITY;
  let dearest = 0;
  for (const item of candidates) {
    const price = priceOf(item);
    dearest = Math.max(dearest, price);
    if (price && item.label === 'accept') best = Math.min(best, price);
  }
  if (dearest === 0) return undefined;
  const needed = Number.isFinite(best);
  if (decision.kind !== 'select') {
    // The worst of every outcome, so that a broken reply improves no number.
    return { wrong: true, overpaid: true, amount: Math.max(0, dearest - best), empty: needed };
  }
  let pick: number | undefined;
  let paid = Number.POSITIVE_INFINITY;
  for (const position of decision.accept) {
    const price = priceOf(candidates[position]);
    // A tie goes to the wrong product, since production may buy either.
    if (price && (price < paid || (price === paid && candidates[position]?.label === 'reject'))) {
      pick = position;
      paid = price;
    }
  }
  if (pick === undefined) return { wrong: false, overpaid: false, amount: 0, empty: needed };
  const amount = Math.max(0, paid - best);
  return { pick, wrong: candidates[pick]?.label === 'reject', overpaid: amount > 0, amount, empty: false };
}

/** A basket, with the number of repeats that filled it so. */
export interface BasketTally extends Basket {
  times: number;
  unusable: boolean;
}

/** The different baskets that these decisions fill, the commonest first. There are none without prices. */
export function tallyBaskets({ candidates }: SelectCase, decisions: (Selection | Unusable)[]): BasketTally[] {
  const byPick = new Map<number | string, BasketTally>();
  for (const decision of decisions) {
    const basket = fillBasket(candidates, decision);
    if (!basket) return [];
    const key = basket.pick ?? decision.kind;
    const times = (byPick.get(key)?.times ?? 0) + 1;
    byPick.set(key, { ...basket, times, unusable: decision.kind === 'unusable' });
  }
  return [...byPick.values()].sort((a, b) => b.times - a.times);
}

/** Means per repeat. The first four are null without prices. */
export interface SelectTotals {
  overpaidCases: number | null;
  overpaidAmount: number | null;
  wrongPicks: number | null;
  emptyCases: number | null;
  /** Set when nearly every case got the same item numbers, and they say little about the labels. */
  stockAnswer?: { accept: number[]; cases: number };
}

type Decided = DecidedCase<SelectCase, Selection | Unusable>[];

export function selectTotals(
  decided: Decided,
  { repeats, kappa }: { repeats: number; kappa: number | null },
): SelectTotals {
  const baskets = decided.flatMap((each) =>
    each.decisions.flatMap((decision) => fillBasket(each.case.candidates, decision) ?? []),
  );
  const perRepeat = (key: Exclude<keyof Basket, 'pick'>) =>
    baskets.length > 0
      ? Math.round(sum(baskets.map((basket) => Number(basket[key]))) * 1e8) / 1e8 / repeats
      : null;
  return {
    overpaidCases: perRepeat('overpaid'),
    overpaidAmount: perRepeat('amount'),
    wrongPicks: perRepeat('wrong'),
    emptyCases: perRepeat('empty'),
    stockAnswer: (kappa ?? 1) < 0.2 ? stockAnswer(decided) : undefined,
  };
}

export const BASKET_FIGURES: Figure<SelectTotals>[] = [
  { label: 'overpaid cases', value: (totals) => totals.overpaidCases, headline: true },
  { label: 'overpaid amount', value: (totals) => totals.overpaidAmount, decimals: 2 },
  { label: 'wrong picks', value: (totals) => totals.wrongPicks, headline: true },
  { label: 'empty baskets', value: (totals) => totals.emptyCases || null },
];

function stockAnswer(decided: Decided): SelectTotals['stockAnswer'] {
  const answers = decided.map(({ decisions: [first] }) =>
    first?.kind === 'select' ? first.accept.join() : '',
  );
  // An answer that most cases share is also the median one.
  const usual = answers.toSorted()[answers.length >> 1];
  const cases = answers.filter((answer) => answer === usual).length;
  if (!usual || cases < Math.max(10, 0.8 * answers.length)) return undefined;
  return { accept: usual.split(',').map((position) => Number(position) + 1), cases };
}

export function stockAnswerWarning({
  variant,
  cases,
  stockAnswer,
}: SelectTotals & { variant: string; cases: number }): string | undefined {
  return (
    stockAnswer &&
    `${variant} gave ${grouped(stockAnswer.cases)} of ${count(cases, 'case')} the same answer, ` +
      `[${clip(stockAnswer.accept.join(', '), 30)}]. It may be copying an example or ignoring the query.`
  );
}
