import type { Fields, Message } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import type { LanguageModel } from '../models/language-model.ts';
import type { ProjectOptions } from '../project/project.ts';
import type { Item, SelectCase, Selection } from '../search/case.ts';
import type { Answer, AnswerCase } from '../tasks/answer/case.ts';
import { type Decision, isUnusable, type UnusableKind } from '../tasks/common/decision.ts';

/** A search result. Any other JSON value on it is a column that the template can show. */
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
  /** The variant's reply, for a variant that was measured on answer cases: to an input, or a conversation so far. */
  answer(query: string | Message[], fields?: Fields): Promise<string>;
  /** Ends its connections and processes. */
  close(): Promise<void>;
}

/**
 * A reply that was truncated, invalid, refused or too long. It never passes for "nothing matches".
 *
 * @example
 * await matcher.match(query, products).catch((error) => error instanceof UnusableReplyError && error.reason);
 */
export class UnusableReplyError extends Error {
  override readonly name = 'UnusableReplyError';
  readonly reason: UnusableKind;

  constructor(reason: UnusableKind, detail: string) {
    super(`The model's reply is unusable: ${reason}${detail ? ` (${detail})` : ''}.`);
    this.reason = reason;
  }
}

/**
 * A variant as production runs it, with the rendering, policies and parser that were measured.
 *
 * @example
 * const matcher = await createMatcher({ variant: 'baseline' });
 * const accepted = await matcher.match('ayran', [{ id: 'a1', name: 'Ayran 200 ml' }]);
 */
export async function createMatcher(options: MatcherOptions): Promise<Matcher> {
  const [
    { openProject, readSet },
    { variantFiles },
    { loadLiveVariant, wantsClasses },
    { createScheduler },
    { languageModelRef },
    { readReplies },
  ] = await Promise.all([
    import('../project/project.ts'),
    import('../project/variants.ts'),
    import('../sources/variant/live.ts'),
    import('../calls/scheduler.ts'),
    import('../models/model-ref.ts'),
    import('../sources/variant/read-reply.ts'),
  ]);
  const project = openProject(options);
  const files = variantFiles(project, options.variant);
  if (files.settings.decisions) {
    throw new InputError(`"${files.name}" holds recorded decisions, so it cannot decide a new query.`);
  }
  const modelRef = options.model && languageModelRef(options.model, files.settings, files.name);
  const variant = await loadLiveVariant(files, { env: project.env, modelRef });
  const { retries, limits } = project.settings;
  const scheduler = createScheduler({ concurrency: options.concurrency ?? 256, retries, limits });

  const decide = async (testCase: SelectCase | AnswerCase): Promise<Decision> => {
    const policy = variant.hints?.lineFor(testCase.query) ?? null;
    const parts = variant.render(testCase, policy, Math.floor(Math.random() * 2 ** 31));
    const replies = await Promise.all(parts.map(({ request }) => scheduler.send(variant.modelRef, request)));
    const decision = await readReplies(replies, parts, variant.parser);
    if (isUnusable(decision)) throw new UnusableReplyError(decision.reason, decision.detail);
    return decision;
  };
  const classes =
    wantsClasses(files) && !files.settings.classes
      ? (readSet(project).cases.find(({ kind }) => kind === 'answer') as AnswerCase | undefined)?.classes
      : undefined;
  const unlabelled = { serial: 0, standing: 'train' } as const;

  return {
    async match(query, products) {
      if (products.length === 0) return [];
      const candidates = products.map(asItem);
      const { accept } = (await decide({ kind: 'select', ...unlabelled, query, candidates })) as Selection;
      return accept.flatMap((position) => products[position] ?? []);
    },
    async answer(asked, fields) {
      const messages = typeof asked === 'string' ? undefined : asked;
      const query = messages
        ? (messages.findLast(({ role }) => role === 'user')?.content ?? '')
        : String(asked);
      return (
        (await decide({
          kind: 'answer',
          ...unlabelled,
          query,
          messages,
          fields,
          classes,
          checks: [],
        })) as Answer
      ).text;
    },
    close: scheduler.close,
  };
}

function asItem({ id, name, price, ...rest }: Product): Item {
  if (id === undefined || id === null)
    throw new InputError('Each product needs an `id`, and a `name` for the model to read.');
  const columns = Object.entries(rest).filter(
    ([, value]) =>
      ['string', 'number', 'boolean'].includes(typeof value) ||
      Array.isArray(value) ||
      value?.constructor === Object,
  );
  return {
    id: String(id),
    name: name ?? undefined,
    price: price ?? undefined,
    fields: Object.fromEntries(columns) as Fields,
  };
}
