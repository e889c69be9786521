import { InputError } from '../errors.ts';
import { policyFor } from '../golden/policies.ts';
import type { Candidate, Fields } from '../golden/schema.ts';
import type { LanguageModel } from '../models/language-model.ts';
import type { ProjectOptions } from '../project/project.ts';
import { type Decision, joinDecisions, type UnusableKind } from '../variants/decision.ts';
import { readReply } from '../variants/read-reply.ts';
import type { Question } from '../variants/requests.ts';

/** A search result. Any other text, number or boolean on it is a column that the template can show. */
export interface Product {
  id: string | number;
  name?: string | null;
  price?: number | null;
}

export interface MatcherOptions extends ProjectOptions {
  variant: string;
  /** An AI SDK language model to call in place of the variant's own. */
  model?: LanguageModel;
  /** Calls in flight at once. Default 256. */
  concurrency?: number;
}

export interface Matcher {
  /** The products that the variant accepts, in their given order. */
  match<P extends Product>(query: string, products: P[]): Promise<P[]>;
  /** The variant's reply, for a variant that was measured on answer cases. */
  answer(query: string, fields?: Fields): Promise<string>;
  /** Ends its connections and processes. */
  close(): Promise<void>;
}

/** A reply that was truncated, invalid, refused or too long. It never passes for "nothing matches". */
export class UnusableReplyError extends Error {
  override readonly name = 'UnusableReplyError';
  readonly reason: UnusableKind;

  constructor(reason: UnusableKind, detail: string) {
    super(`The model's reply is unusable: ${reason}${detail ? ` (${detail})` : ''}.`);
    this.reason = reason;
  }
}

/** A variant as production runs it, with the rendering, policies and parser that were measured. */
export async function createMatcher(options: MatcherOptions): Promise<Matcher> {
  const [{ openProject }, { variantFiles }, { makeVariant }, { createScheduler }] = await Promise.all([
    import('../project/project.ts'),
    import('../project/variants.ts'),
    import('../variants/variant.ts'),
    import('../run/scheduler.ts'),
  ]);
  const project = openProject(options);
  const variant = await makeVariant(variantFiles(project, options.variant), {
    env: project.env,
    model: options.model,
  });
  if (variant.kind === 'recorded') {
    throw new InputError(`"${variant.name}" holds recorded decisions, so it cannot decide a new query.`);
  }
  const { retries, limits } = project.settings;
  const scheduler = createScheduler({ concurrency: options.concurrency ?? 256, retries, limits });

  const decide = async (question: Question): Promise<Decision> => {
    const policy = variant.policies ? policyFor(variant.policies, question.query) : null;
    const parts = variant.parts(question, policy, Math.floor(Math.random() * 2 ** 31));
    const read = parts.map(async (part) =>
      readReply(await scheduler.send(variant.responder, part.request), part, variant.parser),
    );
    const decision = joinDecisions(await Promise.all(read));
    if (decision.kind === 'unusable') throw new UnusableReplyError(decision.reason, decision.detail);
    return decision;
  };

  return {
    async match(query, products) {
      const decision = await decide({ kind: 'select', query, candidates: products.map(asCandidate) });
      return decision.kind === 'select'
        ? decision.accept.flatMap((position) => products[position] ?? [])
        : [];
    },
    async answer(query, fields) {
      const decision = await decide({ kind: 'answer', query, fields });
      return decision.kind === 'answer' ? decision.text : '';
    },
    close: scheduler.close,
  };
}

function asCandidate({ id, name, price, ...rest }: Product): Candidate {
  if (id === undefined || id === null)
    throw new InputError('Each product needs an `id`, and a `name` for the model to read.');
  const columns = Object.entries(rest).filter(([, value]) =>
    ['string', 'number', 'boolean'].includes(typeof value),
  );
  return {
    id: String(id),
    name: name ?? undefined,
    price: price ?? undefined,
    fields: Object.fromEntries(columns) as Fields,
  };
}
