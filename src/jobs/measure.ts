import type { Case } from '../golden/schema.ts';
import type { Call } from '../run/call.ts';
import type { StoredReply } from '../run/store.ts';
import { type ReplyFacts, replyFacts } from '../score/reply-facts.ts';
import { type DecidedCase, scoreAll } from '../score/scores.ts';
import type { Summary } from '../score/summary.ts';
import { type Decision, joinDecisions } from '../variants/decision.ts';
import { readReply } from '../variants/read-reply.ts';
import {
  type AskingVariant,
  changesUnseen,
  type RecordedVariant,
  type Variant,
} from '../variants/variant.ts';
import { grade, loadChecks } from './grade.ts';
import { callsFor, type Sample, type Sampler } from './sampler.ts';
import type { Session } from './session.ts';

/** What to measure. Recorded decisions give the repeats that they have, whatever is asked. */
export interface Order {
  sampler: Sampler;
  cases: Case[];
  repeats: number;
  /** Names fresh replies that only one comparison uses. */
  series?: string;
  /** Where the repeats' numbers, and so their seeds, begin. Default 0. */
  firstRepeat?: number;
}

/** Samples by case, then by repeat. */
export type Samples = Sample[][];

/** Gets every reply that the orders need, from the store or the model, and reads each into a decision. */
export async function measure<const Orders extends readonly Order[]>(
  session: Session,
  orders: Orders,
): Promise<{ [Index in keyof Orders]: Samples }> {
  const functions = await loadChecks(
    session.project,
    orders.flatMap(({ cases }) => cases),
  );
  const measured: Samples[] = orders.map(({ sampler: { variant }, cases }) =>
    variant.kind === 'recorded' ? recordedSamples(variant, cases) : [],
  );
  await session.obtain(callsOf(session, orders));
  const fresh: Sample[] = [];
  for (const [index, order] of orders.entries()) {
    const { variant } = order.sampler;
    if (variant.kind === 'asking') measured[index] = await readSamples(session, order, variant, fresh);
  }
  await grade(session, fresh, functions);
  return measured as { [Index in keyof Orders]: Samples };
}

/**
 * The variants take turns, so that a drift in the model touches all alike. Cases go a block at a
 * time, so that a prompt's repeats come soon after its first answer and find it in the provider's cache.
 */
export function callsOf(session: Session, orders: readonly Order[]): Call[] {
  const calls: Call[] = [];
  const size = 2 * session.concurrency;
  const longest = Math.max(...orders.map(({ cases }) => cases.length));
  const most = Math.max(...orders.map(({ repeats }) => repeats));
  for (let start = 0; start < longest; start += size) {
    for (let repeat = 0; repeat < most; repeat++) {
      for (let index = start; index < start + size; index++) {
        for (let turn = 0; turn < orders.length; turn++) {
          // Whoever goes first pays for the uncached prompt, so that goes round too.
          const order = orders[(index + turn) % orders.length] as Order;
          const found = order.cases[index];
          if (found && repeat < order.repeats) calls.push(...orderedCalls(session, order, found, repeat));
        }
      }
    }
  }
  return calls;
}

function orderedCalls(session: Session, order: Order, found: Case, repeat: number): Call[] {
  const { sampler, series = '', firstRepeat = 0 } = order;
  const passing = changesUnseen(sampler.variant) ? session.passingSeries() : '';
  return callsFor(sampler, found, passing + series, firstRepeat + repeat);
}

async function readSamples(session: Session, order: Order, variant: AskingVariant, fresh: Sample[]) {
  const { sampler, cases, repeats, firstRepeat = 0 } = order;
  const samples: Samples = [];
  for (const found of cases) {
    const row: Sample[] = [];
    for (let repeat = 0; repeat < repeats; repeat++) {
      const replies = orderedCalls(session, order, found, repeat).map(session.replies.get) as StoredReply[];
      const first = replies[0] as StoredReply;
      let sample = sampler.read.get(first);
      if (!sample) {
        const decisions: Decision[] = [];
        for (const [chunk, part] of sampler.parts(found, firstRepeat + repeat).entries()) {
          decisions.push(await readReply((replies[chunk] as StoredReply).reply, part, variant.parser));
        }
        sample = { case: found, decision: joinDecisions(decisions), replies };
        sampler.read.set(first, sample);
        fresh.push(sample);
      }
      row.push(sample);
    }
    samples.push(row);
  }
  return samples;
}

function recordedSamples({ recordings }: RecordedVariant, cases: Case[]): Samples {
  const byRepeat = recordings.map((recording) => recording.decide(cases));
  return cases.map((found, index) =>
    byRepeat.map((decisions) => ({ case: found, decision: decisions[index] as Decision, replies: [] })),
  );
}

export function decidedOf(samples: Samples): DecidedCase[] {
  return samples.flatMap((row) =>
    row[0] ? [{ case: row[0].case, decisions: row.map((s) => s.decision) }] : [],
  );
}

export async function factsOf(session: Session, variant: Variant, samples: Samples): Promise<ReplyFacts> {
  const price = variant.kind === 'asking' ? await session.priceOf(variant.responder) : undefined;
  const replies = samples.map((row) => row.map((sample) => sample.replies.map(({ reply }) => reply)));
  return replyFacts(replies, price);
}

export async function summarise(session: Session, variant: Variant, samples: Samples): Promise<Summary> {
  return {
    variant: variant.name,
    source: variant.source,
    ...scoreAll(decidedOf(samples)),
    calls: session.calls(variant.name),
    ...(await factsOf(session, variant, samples)),
  };
}
