import type { ModelRequest, Reply, Usage } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';
import { costAt, DEAR_RATES, type Price } from '../models/price.ts';
import type { CostBound } from './budget.ts';
import { type Call, guessUsage } from './call.ts';
import { costOf } from './reply-facts.ts';

/** The longest reply that hosted models give when no limit is set. */
const UNLIMITED_OUTPUT = 131_072;
/** Room for a reply that is dearer than any so far, where nothing else bounds it. */
const DEAREST_FACTOR = 4;

/** What calls count for against the cost limit. The other methods need `priceOf` to have resolved for the model. */
export interface Costs {
  priceOf(modelRef: ModelRef): Promise<Price | undefined>;
  /** The mean of the model's replies so far, or else a guess. */
  likely(call: Call): number;
  costBound(call: Call): CostBound;
  /** Notes a reply, and gives what it counts for. */
  learn(call: Pick<Call, 'modelRef' | 'body'>, reply: Reply): number;
  /** What a reply really cost; undefined when that is unknown. */
  known(modelRef: ModelRef, reply: Reply): number | undefined;
  /** Says which models are counted at an assumed price, if any are. */
  assumed(): string | undefined;
}

/** With `hardLimit`, a model's first call goes alone unless its cost is bounded, since only a reply shows it. */
export function createCosts(hardLimit: boolean): Costs {
  const finding = new Map<ModelRef, Promise<Price | undefined>>();
  const prices = new Map<ModelRef, Price | undefined>();
  const seen = new Map<string, { replies: number; total: number; dearest: number }>();
  const counted = (modelRef: ModelRef): Price | undefined =>
    prices.get(modelRef) ?? (modelRef.billed ? (usage) => costAt(DEAR_RATES, usage) : undefined);
  const guess = ({ modelRef, body }: Pick<Call, 'modelRef' | 'body'>) =>
    counted(modelRef)?.(guessUsage(body)) ?? 0;
  return {
    priceOf(modelRef) {
      const price =
        finding.get(modelRef) ?? modelRef.price().then((found) => prices.set(modelRef, found).get(modelRef));
      finding.set(modelRef, price);
      return price;
    },
    likely(call) {
      const past = seen.get(call.modelRef.identity);
      return past?.total ? past.total / past.replies : guess(call);
    },
    costBound(call) {
      const { modelRef, body } = call;
      if (modelRef.builtin) return { most: 0, needed: 0 };
      const past = seen.get(modelRef.identity);
      const dearest = past?.dearest ?? 0;
      const ceiling = counted(modelRef)?.(mostUsage(body));
      if (ceiling === undefined)
        return { most: hardLimit && !past ? Infinity : DEAREST_FACTOR * dearest, needed: dearest };
      const most = Math.max(ceiling, dearest);
      return { most, needed: body.maxTokens === undefined ? dearest || guess(call) : most };
    },
    learn({ modelRef, body }, reply) {
      // Where no tokens are reported, the reply's length tells them.
      const usage = () => ({ ...guessUsage(body), output: Math.ceil(Buffer.byteLength(reply.text) / 3.5) });
      const cost = modelRef.builtin
        ? 0
        : (costOf(reply, counted(modelRef)) ?? counted(modelRef)?.(usage()) ?? 0);
      const { replies = 0, total = 0, dearest = 0 } = seen.get(modelRef.identity) ?? {};
      seen.set(modelRef.identity, {
        replies: replies + 1,
        total: total + cost,
        dearest: Math.max(dearest, cost),
      });
      return cost;
    },
    known: (modelRef, reply) => (modelRef.builtin ? 0 : costOf(reply, prices.get(modelRef))),
    assumed() {
      const names = new Set(
        [...prices].flatMap(([{ name, billed }, price]) => (billed && !price ? name : [])),
      );
      if (names.size === 0) return undefined;
      return (
        `The price of ${[...names].join(' and ')} is unknown, so the cost limit assumes a dear one: $${DEAR_RATES.input} a million ` +
        `tokens in, and $${DEAR_RATES.output} out. Give it a "price", such as { input: 0.4, output: 1.6 }, or zeros if it is free.`
      );
    },
  };
}

/** No tokeniser makes more than one token of a byte, and all of them may be written to a cache. */
function mostUsage({ system = '', prompt, messages, input, schema, tools, maxTokens }: ModelRequest): Usage {
  const rest = JSON.stringify(prompt === '' ? input : [schema, tools, ...(messages ?? [])]);
  const bytes = Buffer.byteLength(system) + Buffer.byteLength(prompt) + Buffer.byteLength(rest);
  return { input: bytes, cached: 0, written: bytes, reasoning: 0, output: maxTokens ?? UNLIMITED_OUTPUT };
}
