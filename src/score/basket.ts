import type { Candidate } from '../golden/schema.ts';
import type { Decision } from '../variants/decision.ts';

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

const priceOf = (candidate: Candidate | undefined): number =>
  candidate?.label && candidate.price && candidate.price > 0 ? candidate.price : 0;

/** Undefined when no labelled candidate has a price above zero. */
export function fillBasket(candidates: Candidate[], decision: Decision): Basket | undefined {
  let best = Number.POSITIVE_INFINITY;
  let dearest = 0;
  for (const candidate of candidates) {
    const price = priceOf(candidate);
    dearest = Math.max(dearest, price);
    if (price && candidate.label === 'accept') best = Math.min(best, price);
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
