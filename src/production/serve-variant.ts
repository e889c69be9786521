import type { Case, Fields, Message } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import type { LanguageModel } from '../models/language-model.ts';
import type { ProjectOptions } from '../project/project.ts';
import type { Answer, AnswerCase } from '../tasks/answer/case.ts';
import { type Decision, isUnusable, type UnusableKind } from '../tasks/common/decision.ts';

export interface ServingOptions extends ProjectOptions {
  variant: string;
  /** An AI SDK language model to call in place of the variant's own. */
  model?: LanguageModel;
  /** Calls in flight at once. Default 256. */
  concurrency?: number;
}

export interface ServedVariant {
  /** Its decision on a case of any kind. An unusable reply is thrown. */
  decide(testCase: Case): Promise<Decision>;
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

/** Opens a variant for new inputs. Its parts are loaded here, so that importing `mihenk/production` stays light. */
export async function serveVariant(options: ServingOptions): Promise<ServedVariant> {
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

  const decide = async (testCase: Case): Promise<Decision> => {
    const hint = variant.hints?.lineFor(testCase.query) ?? null;
    const parts = variant.render(testCase, hint, Math.floor(Math.random() * 2 ** 31));
    const replies = await Promise.all(parts.map(({ request }) => scheduler.send(variant.modelRef, request)));
    const decision = await readReplies(replies, parts, variant.parser);
    if (isUnusable(decision)) throw new UnusableReplyError(decision.reason, decision.detail);
    return decision;
  };
  const classes =
    wantsClasses(files) && !files.settings.classes
      ? (readSet(project).cases.find(({ kind }) => kind === 'answer') as AnswerCase | undefined)?.classes
      : undefined;

  const answer = async (asked: string | Message[], fields?: Fields): Promise<string> => {
    const messages = typeof asked === 'string' ? undefined : asked;
    const query = messages
      ? (messages.findLast(({ role }) => role === 'user')?.content ?? '')
      : String(asked);
    const testCase: AnswerCase = {
      kind: 'answer',
      serial: 0,
      standing: 'train',
      query,
      messages,
      fields,
      classes,
      checks: [],
    };
    return ((await decide(testCase)) as Answer).text;
  };
  return { decide, answer, close: scheduler.close };
}
