import type { Session } from '../../calls/session.ts';
import { type Case, caseId, type Message } from '../../cases/case.ts';
import type { Order } from '../../core/orders.ts';
import type { Repeat } from '../../core/pairs.ts';
import { getRepeats, repliesOf } from '../../core/repeats.ts';
import { decidedOf, type Summary } from '../../core/summary.ts';
import { InputError } from '../../errors.ts';
import { type Reply, turnText } from '../../models/model.ts';
import {
  type DryRun,
  estimateOrders,
  prepareOpenRun,
  type Spending,
  spendingOf,
} from '../../project/session.ts';
import { tally } from '../../stats/descriptive.ts';
import { type Answer, isAnswer } from '../../tasks/answer/case.ts';
import { measuresOf } from '../../tasks/index.ts';
import type { Measure } from '../../verdict/measure.ts';
import { summariseOrder } from '../run/run.ts';
import { type Difference, type Errors, explainErrors } from './explanation.ts';
import { type ExplainOptions, type HintUse, withExplanation } from './plan.ts';

/** One request as it was sent, with the replies to it. */
export interface Exchange {
  variant: string;
  case: string;
  system?: string;
  prompt: string;
  /** For a conversation: what was sent in place of `prompt`. */
  messages?: Message[];
  /** `repeat` counts from 1. */
  replies: ({ repeat: number } & Pick<Reply, 'status' | 'text' | 'toolCall' | 'toolCalls'>)[];
}

export interface Explanation extends Errors, Spending {
  /** The case, when one was named. */
  query?: string;
  measured: HintUse;
  summary: Summary;
  /** The other variant, and the assertions on which this one is worse and better than it. */
  against?: { summary: Summary } & Difference;
  /** For a named answer case: each different answer, and how often it was given. */
  answers?: { text: string; times: number }[];
  raw?: Exchange[];
  measures: Measure[];
}

/**
 * A variant's errors on train and seen cases, sorted into causes. It fetches only the replies that are not stored.
 *
 * @example
 * const { causes } = await explain({ variant: 'baseline', query: 'noodle' });
 */
export function explain(options: ExplainOptions): Promise<Explanation> {
  return withExplanation(options, async ({ project, session, orders, measured }) => {
    const [{ cases, source }, other] = orders;
    if (options.raw && (options.query === undefined || source.recorded)) {
      throw new InputError(
        options.query === undefined
          ? '--raw shows one case. Name it: mihenk explain VARIANT QUERY --raw'
          : `"${options.variant}" holds recorded decisions, which have no prompt or reply.`,
      );
    }
    await prepareOpenRun(project, session, orders, cases);
    const rows = await getRepeats(session, orders as Order[]);

    const [own = [], others = []] = rows;
    const against = other && decidedOf(cases, others);
    const { difference, ...errors } = explainErrors(decidedOf(cases, own), against, project.settings.facets);
    const named = options.query !== undefined;
    return {
      query: named ? cases[0]?.query : undefined,
      measured,
      summary: await summariseOrder(session, orders[0], own),
      measures: measuresOf(cases),
      ...errors,
      against: other &&
        difference && { summary: await summariseOrder(session, other, others), ...difference },
      answers: named && cases.some(isAnswer) ? answersIn(own) : undefined,
      raw: options.raw
        ? orders.flatMap((order, index) => exchanges(session, order, rows[index] ?? []))
        : undefined,
      ...spendingOf(session),
    };
  });
}

/**
 * The calls, tokens and price that `explain` would take.
 *
 * @example
 * const { calls, cost } = await estimateExplain({ variant: 'baseline' });
 */
export function estimateExplain(options: ExplainOptions): Promise<DryRun> {
  return withExplanation(options, ({ session, orders }) => estimateOrders(session, orders));
}

function answersIn(rows: Repeat[][]): Explanation['answers'] {
  const texts = rows.flat().flatMap(({ decision }) => {
    const { text, calls } = decision as Partial<Answer>;
    return calls?.length ? turnText({ content: '', toolCalls: calls }) : (text ?? []);
  });
  return tally(texts).map(([text, times]) => ({ text, times }));
}

function exchanges(session: Session, { source, cases }: Order, rows: Repeat[][]): Exchange[] {
  const byRequest = new Map<string, Exchange>();
  for (const [index, repeats] of repliesOf(session, rows).entries()) {
    const testCase = cases[index] as Case;
    for (const [repeat, replies] of repeats.entries()) {
      for (const [chunk, { request, body }] of (source.calls?.(testCase, repeat) ?? []).entries()) {
        // The user's own code gets no prompt, only the input.
        const prompt = body.prompt || JSON.stringify(body.input, null, 2);
        const sent = {
          variant: source.name,
          case: caseId(testCase),
          system: body.system,
          prompt,
          messages: body.messages,
        };
        const exchange: Exchange = byRequest.get(request) ?? { ...sent, replies: [] };
        const { status, text, toolCalls, toolCall = toolCalls?.[0] } = replies[chunk] as Reply;
        exchange.replies.push({ repeat: repeat + 1, status, text, toolCall, toolCalls });
        byRequest.set(request, exchange);
      }
    }
  }
  return [...byRequest.values()];
}
