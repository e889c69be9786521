import type { ModelRequest, Reply, Usage } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';
import { costOf, type Price } from '../score/reply-facts.ts';
import type { Outlay } from './budget.ts';
import { type Call, guessUsage } from './call.ts';

/** What a reply with no output limit is assumed to stay under, while other calls are in flight. */
const UNLIMITED_OUTPUT = 32_000;
/** Room for a reply that is dearer than any so far, where nothing else bounds it. */
const SURPRISE = 4;

/** What calls may cost and did cost. The other methods need `priceOf` to have resolved for the responder. */
export interface Costs {
  priceOf(responder: ModelRef): Promise<Price | undefined>;
  isPriced(responder: ModelRef): boolean;
  /** The mean of the model's replies so far, or else a guess. Zero when the price is unknown. */
  likely(call: Call): number;
  outlay(call: Call): Outlay;
  /** Notes a reply and gives its cost; undefined when that is unknown. */
  learn(responder: ModelRef, reply: Reply): number | undefined;
}

/** With `wary`, a model's first call goes alone unless its cost is bounded, since only a reply shows it. */
export function createCosts(wary: boolean): Costs {
  const finding = new Map<ModelRef, Promise<Price | undefined>>();
  const prices = new Map<ModelRef, Price | undefined>();
  const seen = new Map<string, { replies: number; total: number; dearest: number }>();

  const guess = ({ responder, body }: Call) => prices.get(responder)?.(guessUsage(body)) ?? 0;

  return {
    priceOf(responder) {
      const price =
        finding.get(responder) ??
        responder.price().then((found) => prices.set(responder, found).get(responder));
      finding.set(responder, price);
      return price;
    },
    isPriced: (responder) => prices.get(responder) !== undefined,
    likely(call) {
      const past = seen.get(call.responder.identity);
      return past?.total ? past.total / past.replies : guess(call);
    },
    outlay(call) {
      const { responder, body } = call;
      if (responder.builtin) return { most: 0, alone: 0 };
      const past = seen.get(responder.identity);
      const dearest = past?.dearest ?? 0;
      const ceiling = prices.get(responder)?.(mostUsage(body));
      if (ceiling !== undefined && (body.maxTokens !== undefined || ceiling + dearest === 0)) {
        const most = Math.max(ceiling, dearest);
        return { most, alone: most };
      }
      const most = wary && !past ? Number.POSITIVE_INFINITY : Math.max(ceiling ?? 0, SURPRISE * dearest);
      return { most, alone: dearest || guess(call) };
    },
    learn(responder, reply) {
      const cost = responder.builtin ? 0 : costOf(reply, prices.get(responder));
      const { replies = 0, total = 0, dearest = 0 } = seen.get(responder.identity) ?? {};
      const known = cost ?? 0;
      seen.set(responder.identity, {
        replies: replies + 1,
        total: total + known,
        dearest: Math.max(dearest, known),
      });
      return cost;
    },
  };
}

/** No tokeniser makes more than one token of a byte. */
function mostUsage({ system = '', prompt, input, schema, tools, maxTokens }: ModelRequest): Usage {
  const rest = JSON.stringify(prompt === '' ? input : [schema, tools]);
  const bytes = Buffer.byteLength(system) + Buffer.byteLength(prompt) + Buffer.byteLength(rest);
  return { input: bytes, cached: 0, reasoning: 0, output: maxTokens ?? UNLIMITED_OUTPUT };
}
