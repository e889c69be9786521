import type { ModelRequest, Reply, Usage } from '../../models/model.ts';
import type { ModelRef } from '../../models/model-ref.ts';
import type { CostBound } from './budget.ts';
import { type Call, guessUsage } from './call.ts';
import { costOf, type Price } from './reply-facts.ts';

/** What a reply with no output limit is assumed to stay under, while other calls are in flight. */
const UNLIMITED_OUTPUT = 32_000;
/** Room for a reply that is dearer than any so far, where nothing else bounds it. */
const DEAREST_FACTOR = 4;

/** What calls may cost and did cost. The other methods need `priceOf` to have resolved for the modelRef. */
export interface Costs {
  priceOf(modelRef: ModelRef): Promise<Price | undefined>;
  isPriced(modelRef: ModelRef): boolean;
  /** The mean of the model's replies so far, or else a guess. Zero when the price is unknown. */
  likely(call: Call): number;
  costBound(call: Call): CostBound;
  /** Notes a reply and gives its cost; undefined when that is unknown. */
  learn(modelRef: ModelRef, reply: Reply): number | undefined;
}

/** With `hardLimit`, a model's first call goes alone unless its cost is bounded, since only a reply shows it. */
export function createCosts(hardLimit: boolean): Costs {
  const finding = new Map<ModelRef, Promise<Price | undefined>>();
  const prices = new Map<ModelRef, Price | undefined>();
  const seen = new Map<string, { replies: number; total: number; dearest: number }>();

  const guess = ({ modelRef, body }: Call) => prices.get(modelRef)?.(guessUsage(body)) ?? 0;

  return {
    priceOf(modelRef) {
      const price =
        finding.get(modelRef) ?? modelRef.price().then((found) => prices.set(modelRef, found).get(modelRef));
      finding.set(modelRef, price);
      return price;
    },
    isPriced: (modelRef) => prices.get(modelRef) !== undefined,
    likely(call) {
      const past = seen.get(call.modelRef.identity);
      return past?.total ? past.total / past.replies : guess(call);
    },
    costBound(call) {
      const { modelRef, body } = call;
      if (modelRef.builtin) return { most: 0, alone: 0 };
      const past = seen.get(modelRef.identity);
      const dearest = past?.dearest ?? 0;
      const ceiling = prices.get(modelRef)?.(mostUsage(body));
      if (ceiling !== undefined && (body.maxTokens !== undefined || ceiling + dearest === 0)) {
        const most = Math.max(ceiling, dearest);
        return { most, alone: most };
      }
      const most =
        hardLimit && !past ? Number.POSITIVE_INFINITY : Math.max(ceiling ?? 0, DEAREST_FACTOR * dearest);
      return { most, alone: dearest || guess(call) };
    },
    learn(modelRef, reply) {
      const cost = modelRef.builtin ? 0 : costOf(reply, prices.get(modelRef));
      const { replies = 0, total = 0, dearest = 0 } = seen.get(modelRef.identity) ?? {};
      const known = cost ?? 0;
      seen.set(modelRef.identity, {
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
