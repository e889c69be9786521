import { type Reply, replyText, type Usage } from '../models/model.ts';
import type { Price } from '../models/price.ts';
import { mean, quantile, sum, tally } from '../stats/descriptive.ts';

/** Milliseconds, without queueing or retry waits. */
export interface Timing {
  median: number;
  p95: number;
}

/** What the replies behind a summary were like, whatever the labels say. */
export interface ReplyFacts {
  /** The share of cases whose reply text differs between two repeats, averaged over all pairs of repeats. */
  changedRate: number | null;
  /** Totals over all repeats; null when no reply reported its usage. */
  tokens: Usage | null;
  /** US dollars for all these replies, stored ones included; null when a price is unknown. */
  cost: number | null;
  /** Time to the first token (streamed replies only) and to the last. */
  latency: { first: Timing | null; last: Timing | null };
  /** The calls that failed before they were answered, and why, the commonest first. Absent when there were none. */
  retried?: { calls: number; of: number; reasons: { reason: string; calls: number }[] };
}

/** What a batch API charges, as a share of the live price. */
export const BATCH_SHARE = 0.5;

/** Undefined when it is unknown, which is never the same as free. */
export function costOf(reply: Reply, price: Price | undefined): number | undefined {
  if (reply.cost !== undefined || !price) return reply.cost;
  if (reply.usage) return price(reply.usage) * (reply.batched ? BATCH_SHARE : 1);
  // A prompt that was turned away is not billed.
  return reply.status === 'overflow' || reply.status === 'refused' ? 0 : undefined;
}

/** `replies` is by case, then repeat, then chunk. */
export function replyFacts(replies: Reply[][][], price: Price | undefined): ReplyFacts {
  const all = replies.flat(2);
  const tokens = { input: 0, cached: 0, reasoning: 0, output: 0 };
  let cost: number | null = all.length > 0 ? 0 : null;
  for (const reply of all) {
    for (const key of ['input', 'cached', 'reasoning', 'output'] as const)
      tokens[key] += reply.usage?.[key] ?? 0;
    const dollars = costOf(reply, price);
    cost = cost === null || dollars === undefined ? null : cost + dollars;
  }
  const comparable = all.length > 0 && replies.every((repeats) => repeats.length > 1);
  return {
    changedRate: comparable ? mean(replies.map((repeats) => differingPairs(repeats.map(textOf)))) : null,
    tokens: all.some((reply) => reply.usage) ? tokens : null,
    cost,
    latency: {
      first: timingOf(all.flatMap((reply) => reply.latency?.first ?? [])),
      last: timingOf(all.flatMap((reply) => reply.latency?.last ?? [])),
    },
    ...retriesOf(all),
  };
}

function retriesOf(replies: Reply[]): Pick<ReplyFacts, 'retried'> {
  const retried = replies.filter((reply) => reply.retried);
  if (retried.length === 0) return {};
  const reasons = tally(retried.flatMap((reply) => reply.retried ?? [])).map(([reason, calls]) => ({
    reason,
    calls,
  }));
  return { retried: { calls: retried.length, of: replies.length, reasons: reasons.slice(0, 5) } };
}

function textOf(parts: Reply[]): string {
  return parts.map((reply) => replyText(reply) + (reply.accept ?? '')).join('\n');
}

function differingPairs(texts: string[]): number {
  const earlier = new Map<string, number>();
  let same = 0;
  for (const text of texts) {
    same += earlier.get(text) ?? 0;
    earlier.set(text, (earlier.get(text) ?? 0) + 1);
  }
  return 1 - same / ((texts.length * (texts.length - 1)) / 2);
}

export function timingOf(times: number[]): Timing | null {
  const [median, p95] = [quantile(times, 0.5), quantile(times, 0.95)];
  return median === undefined || p95 === undefined ? null : { median, p95 };
}

/** The dollars or milliseconds that one repeat's replies took; null when unknown. A batch's discount is no saving. */
export function spentOn(what: 'cost' | 'latency', replies: Reply[], price: Price | undefined): number | null {
  const amounts = replies.map((reply) =>
    what === 'cost' ? costOf({ ...reply, batched: false }, price) : reply.latency?.last,
  );
  return replies.length > 0 && amounts.every((amount) => amount !== undefined) ? sum(amounts) : null;
}
