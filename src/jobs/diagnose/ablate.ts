import { caseId } from '../../golden/cases.ts';
import { recordRun } from '../../project/ledger.ts';
import { type Call, guessUsage } from '../../run/call.ts';
import { mean, sum } from '../../stats/descriptive.ts';
import { type Assessment, assess } from '../../verdict/assess.ts';
import { deciding } from '../../verdict/change.ts';
import { conduct, ordersFor } from '../compare/conduct.ts';
import type { Contest } from '../compare/contest.ts';
import type { DryRun } from '../dry-run.ts';
import { callsOf } from '../measure.ts';
import type { Sampler } from '../sampler.ts';
import { type AblateOptions, type AblationPlan, type Part, withAblation } from './ablate-plan.ts';

/**
 * - `earns`: leaving it out makes things worse.
 * - `harms`: leaving it out makes things better.
 * - `trade-off`: leaving it out lowers one kind of error and raises the other.
 * - `nothing`: no effect shows.
 * - `unused`: it changes no request on these cases.
 */
export type Effect = 'earns' | 'harms' | 'trade-off' | 'nothing' | 'unused';

/** `changes` are what leaving the part out does, so a positive one speaks for the part. */
export interface AblatedPart extends Part, Pick<Assessment, 'changes' | 'cost' | 'measured' | 'cause'> {
  effect: Effect;
  repeats: number;
  stoppedEarly: boolean;
  /** The input tokens that it adds to a case, guessed from its length. */
  tokens: number;
}

export interface Ablation {
  variant: string;
  /** The model or code behind it. */
  source: string;
  cases: number;
  parts: AblatedPart[];
  /** Replies newly fetched, and US dollars for them; null when a price is unknown. */
  calls: number;
  spent: number | null;
  /** What stopping early spared, against the planned repeats. */
  saved: { calls: number; cost: number | null };
}

/** Leaves out each rule, and the policies, one at a time. The bar for a claim rises with their number. */
export function ablate(options: AblateOptions): Promise<Ablation> {
  return withAblation(options, async (plan) => {
    const { session, cases, parts, contests } = plan;
    const planned = plannedCalls(plan);
    await options.onPlan?.(await priceOf(plan, planned));
    await session.prepare(planned);
    recordRun(session.project.ledgerPath, cases);
    const byId = new Map(cases.map((found) => [caseId(found), found]));
    const judged = (await conduct(session, contests)).map((evidence, index): AblatedPart => {
      const assessment = assess(evidence, byId);
      const { changes, cost, measured, cause, candidate, stoppedEarly = false } = assessment;
      return {
        ...(parts[index] as Part),
        effect: effectOf(assessment),
        tokens: tokensOf(contests[index] as Contest),
        ...{ changes, cost, measured, cause, repeats: candidate.repeats, stoppedEarly },
      };
    });
    // The planned calls that still have no reply are those that the stop spared.
    const { calls, cost } = await session.estimate(planned);
    return {
      variant: options.variant,
      source: (contests[0] as Contest).main.baseline.variant.source,
      cases: cases.length,
      parts: judged,
      calls: session.calls(),
      spent: session.spent(),
      saved: { calls, cost },
    };
  });
}

/** The calls, tokens and price of an ablation in which nothing stops early. */
export function estimateAblate(options: AblateOptions): Promise<DryRun> {
  return withAblation(options, (plan) => priceOf(plan, plannedCalls(plan)));
}

function plannedCalls({ session, contests }: AblationPlan): Call[] {
  const orders = contests.flatMap((contest) =>
    ordersFor(session, contest, { stage: 'main', repeats: contest.plan.repeats }),
  );
  return callsOf(session, orders);
}

async function priceOf({ session, cases, contests }: AblationPlan, planned: Call[]): Promise<DryRun> {
  const notes = [
    contests.some(({ plan }) => !plan.fixed) && 'A part that shows no effect either way is dropped early.',
    contests.some(({ main }) => !main.baseline.variant.pinned) &&
      'Before an effect is claimed, older stored replies are asked again where they differ.',
  ];
  return {
    dryRun: true,
    cases: cases.length,
    repeats: Math.max(...contests.map(({ plan }) => plan.repeats)),
    ...(await session.estimate(planned)),
    notes: notes.filter((note) => note !== false),
  };
}

function effectOf(assessment: Assessment): Effect {
  if (assessment.reason === 'identical') return 'unused';
  if (assessment.verdict === 'trade-off') return 'trade-off';
  if (assessment.verdict === 'reject') return 'earns';
  return deciding(assessment).some(({ better }) => better) ? 'harms' : 'nothing';
}

function tokensOf({ cases, main }: Contest): number {
  const size = ({ parts }: Sampler) =>
    mean(cases.map((found) => sum(parts(found, 0).map(({ request }) => guessUsage(request).input))));
  return Math.round(size(main.baseline) - size(main.candidate));
}
