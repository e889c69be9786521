import { guessUsage } from '../../calls/call.ts';
import { compareSources } from '../../core/compare.ts';
import type { Comparison } from '../../core/comparison.ts';
import { plannedOrders } from '../../core/loop.ts';
import { callsOf } from '../../core/orders.ts';
import type { PlannedComparison } from '../../core/plan.ts';
import type { Source } from '../../core/source.ts';
import { firstCalls } from '../../core/source.ts';
import {
  type DryRun,
  estimateOrders,
  prepareOpenRun,
  type Spending,
  spendingOf,
} from '../../project/session.ts';
import { mean, sum } from '../../stats/descriptive.ts';
import { measuresOf } from '../../tasks/index.ts';
import { deciding } from '../../verdict/change.ts';
import type { Measure } from '../../verdict/measure.ts';
import type { Verdict } from '../../verdict/verdict.ts';
import { type AblateOptions, type AblationPlan, type PromptPart, withAblation } from './plan.ts';

/**
 * - `earns`: leaving it out makes things worse.
 * - `harms`: leaving it out makes things better.
 * - `trade-off`: leaving it out lowers one kind of error and raises the other.
 * - `nothing`: no effect shows.
 * - `unused`: it changes no request on these cases.
 */
export type Effect = 'earns' | 'harms' | 'trade-off' | 'nothing' | 'unused';

/** `changes` are what leaving the part out does, so a positive one speaks for the part. */
export interface AblatedPart extends PromptPart, Pick<Comparison, 'changes' | 'cost' | 'measured' | 'cause'> {
  effect: Effect;
  repeats: number;
  stoppedEarly: boolean;
  /** The input tokens that it adds to a case, guessed from its length. */
  tokens: number;
}

export interface Ablation extends Spending {
  variant: string;
  /** The model or code behind it. */
  source: string;
  cases: number;
  parts: AblatedPart[];
  measures: Measure[];
  /** What stopping early spared, against the planned repeats. */
  saved: { calls: number; cost: number | null };
}

/**
 * Leaves out each rule, and the policies, one at a time. The bar for a claim rises with their number.
 *
 * @example
 * const idle = (await ablate({ variant: 'baseline' })).parts.filter(({ effect }) => effect === 'nothing');
 */
export function ablate(options: AblateOptions): Promise<Ablation> {
  return withAblation(options, async (plan) => {
    const { project, session, cases, parts, planned } = plan;
    const orders = plannedOrders(session, planned);
    await options.onPlan?.(await priceOf(plan));
    await prepareOpenRun(project, session, orders, cases);

    const judged = (await compareSources(session, planned)).map(
      ({ comparison: verdict }, index): AblatedPart => {
        const { changes, cost, measured, cause, candidate, stoppedEarly = false } = verdict;
        return {
          ...(parts[index] as PromptPart),
          effect: effectOf(verdict),
          tokens: tokensOf(planned[index] as PlannedComparison),
          changes,
          cost,
          measured,
          cause,
          repeats: candidate.repeats,
          stoppedEarly,
        };
      },
    );
    // The planned calls that still have no reply are those that the stop spared.
    const { calls, cost } = await session.estimate(callsOf(session, orders));
    return {
      variant: options.variant,
      source: (planned[0] as PlannedComparison).main.baseline.description,
      cases: cases.length,
      parts: judged,
      measures: measuresOf(cases),
      ...spendingOf(session),
      saved: { calls, cost },
    };
  });
}

/**
 * The calls, tokens and price of an ablation in which nothing stops early.
 *
 * @example
 * const { calls, cost } = await estimateAblate({ variant: 'baseline' });
 */
export function estimateAblate(options: AblateOptions): Promise<DryRun> {
  return withAblation(options, priceOf);
}

function priceOf({ session, planned }: AblationPlan): Promise<DryRun> {
  const notes = [
    planned.some(({ plan }) => !plan.fixed) && 'A part that shows no effect either way is dropped early.',
    planned.some(({ main }) => !main.baseline.pinned) &&
      'Before an effect is claimed, older stored replies are asked again where they differ.',
  ];
  return estimateOrders(
    session,
    plannedOrders(session, planned),
    notes.filter((note) => note !== false),
  );
}

function effectOf(verdict: Verdict): Effect {
  if (verdict.reason === 'identical') return 'unused';
  if (verdict.verdict === 'trade-off') return 'trade-off';
  if (verdict.verdict === 'reject') return 'earns';
  return deciding(verdict).some(({ better }) => better) ? 'harms' : 'nothing';
}

function tokensOf({ cases, main }: PlannedComparison): number {
  const size = (variant: Source) =>
    mean(
      cases.map((testCase) => sum(firstCalls(variant, testCase).map(({ body }) => guessUsage(body).input))),
    );
  return Math.round(size(main.baseline) - size(main.candidate));
}
