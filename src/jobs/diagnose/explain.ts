import { type Difference, type Errors, explainErrors } from '../../diagnose/explanation.ts';
import { InputError } from '../../errors.ts';
import { caseId } from '../../golden/cases.ts';
import { matchFacets } from '../../golden/facets.ts';
import type { Reply } from '../../models/model.ts';
import { recordRun } from '../../project/ledger.ts';
import type { StoredReply } from '../../run/store.ts';
import type { Summary } from '../../score/summary.ts';
import type { DryRun } from '../dry-run.ts';
import { callsOf, decidedOf, measure, type Order, type Samples, summarise } from '../measure.ts';
import { type ExplainOptions, type Policy, withExplanation } from './explain-plan.ts';

/** One request as it was sent, with the replies to it. */
export interface Exchange {
  variant: string;
  case: string;
  system?: string;
  prompt: string;
  /** `repeat` counts from 1. */
  replies: ({ repeat: number } & Pick<Reply, 'status' | 'text' | 'toolCall'>)[];
}

export interface Explanation extends Errors {
  /** The case, when one was named. */
  query?: string;
  measured: Policy;
  summary: Summary;
  /** The other variant, and the products on which this one is worse and better than it. */
  against?: { summary: Summary } & Difference;
  /** For a named answer case: each different answer, and how often it was given. */
  answers?: { text: string; times: number }[];
  raw?: Exchange[];
  /** Replies newly fetched, and US dollars for them; null when a price is unknown. */
  calls: number;
  spent: number | null;
}

/** A variant's errors on train and seen cases, sorted into causes. It fetches only the replies that are not stored. */
export function explain(options: ExplainOptions): Promise<Explanation> {
  return withExplanation(options, async ({ session, orders, measured }) => {
    const [{ cases, sampler }, other] = orders;
    if (options.raw && (options.query === undefined || sampler.variant.kind === 'recorded')) {
      throw new InputError(
        options.query === undefined
          ? '--raw shows one case. Name it: mihenk explain VARIANT QUERY --raw'
          : `"${options.variant}" holds recorded decisions, which have no prompt or reply.`,
      );
    }
    await session.prepare(callsOf(session, orders));
    recordRun(session.project.ledgerPath, cases);
    const samples = await measure(session, orders as Order[]);
    const [own = [], others = []] = samples;
    const facetsOf = matchFacets(session.project.settings.facets, cases);
    const { difference, ...errors } = explainErrors(decidedOf(own), other && decidedOf(others), facetsOf);
    const named = options.query !== undefined;
    return {
      query: named ? cases[0]?.query : undefined,
      measured,
      summary: await summarise(session, sampler.variant, own),
      ...errors,
      against: other &&
        difference && { summary: await summarise(session, other.sampler.variant, others), ...difference },
      answers: named && cases[0]?.kind === 'answer' ? answersIn(own) : undefined,
      raw: options.raw
        ? samples.flatMap((side, index) => exchanges(orders[index] as Order, side))
        : undefined,
      calls: session.calls(),
      spent: session.spent(),
    };
  });
}

/** The calls, tokens and price that `explain` would take. */
export function estimateExplain(options: ExplainOptions): Promise<DryRun> {
  return withExplanation(options, async ({ session, orders }) => ({
    dryRun: true,
    cases: orders[0].cases.length,
    repeats: orders[0].repeats,
    ...(await session.estimate(callsOf(session, orders))),
    notes: [],
  }));
}

function answersIn(samples: Samples): Explanation['answers'] {
  const times = new Map<string, number>();
  for (const { decision } of samples.flat()) {
    if (decision.kind === 'answer') times.set(decision.text, (times.get(decision.text) ?? 0) + 1);
  }
  return [...times].map(([text, times]) => ({ text, times })).sort((a, b) => b.times - a.times);
}

function exchanges({ sampler }: Order, samples: Samples): Exchange[] {
  const byRequest = new Map<string, Exchange>();
  for (const row of samples) {
    for (const [repeat, { case: found, replies }] of row.entries()) {
      for (const [chunk, { digest, request }] of sampler.parts(found, repeat).entries()) {
        // The user's own code gets no prompt, only the input.
        const prompt = request.prompt || JSON.stringify(request.input, null, 2);
        const sent = { variant: sampler.variant.name, case: caseId(found), system: request.system, prompt };
        const exchange: Exchange = byRequest.get(digest) ?? { ...sent, replies: [] };
        const { status, text, toolCall } = (replies[chunk] as StoredReply).reply;
        exchange.replies.push({ repeat: repeat + 1, status, text, toolCall });
        byRequest.set(digest, exchange);
      }
    }
  }
  return [...byRequest.values()];
}
