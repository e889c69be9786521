import type { Assessment } from './assess.ts';
import type { Review } from './grades.ts';
import type { MissingBounds } from './missing.ts';
import type { Stage } from './pairs.ts';
import { isGate, type Plan, type Requirement } from './plan.ts';
import { isYes } from './stage-result.ts';
import {
  type Claim,
  type GateAnswer,
  type HoldoutAnswer,
  type Reasons,
  SECOND_STAGE_REASONS,
} from './verdict.ts';

/** What bears on a verdict, though the pairs do not show it. */
export interface Circumstances {
  holdout?: HoldoutAnswer;
  /** The only labels are on what the variants do differently. */
  differencesOnly?: boolean;
}

/** All that `decide` weighs. */
export interface Grounds extends Assessment, Circumstances {
  review?: Review;
  /** One for each stage that has missing results. */
  missing: MissingBounds[];
}

export interface Ruling extends Claim {
  met: boolean;
  needsLabels?: Stage;
}

/** The one place where a verdict is decided. Everything that shows one reads this result. */
export function decide(plan: Plan, grounds: Grounds): Ruling {
  const { second, main, holdout, differencesOnly, unchecked } = grounds;
  const claim = firstThatApplies(plan, grounds);
  const needsLabels = second && !second.passes ? second.needsLabels && second.stage : main.needsLabels;
  const isHeldBack = holdout === 'contradicted' || unchecked.length > 0;
  const met = !isHeldBack && meets(plan, { ...claim, needsLabels, differencesOnly });
  // Where a gate was required and the question of a gain was asked first, adopting has passed the gate too.
  const standsForGate = !isGate(plan) && requirementOf(plan) !== 'adopt' && claim.verdict === 'adopt';
  const gate = standsForGate ? 'passed' : claim.gate;
  return { verdict: claim.verdict, reason: claim.reason, gate, met, needsLabels };
}

/** Each thing that can forbid what the figures say, the gravest first. */
function firstThatApplies(plan: Plan, grounds: Grounds): Claim {
  const { missing, holdout, review, unchecked } = grounds;
  const claim = claimOfFigures(grounds);
  // Beside a question of saving, a gate that passes may be all that is required.
  const wouldPass = isYes(plan, claim) || meets(plan, claim);
  const notShown = (reason: Reasons['not-shown'], gate = claim.gate): Claim => ({
    verdict: 'not-shown',
    reason,
    // Only a gate's question has a gate's answer.
    gate: claim.gate && gate,
  });

  if (missing.some(({ couldTurnClaim }) => couldTurnClaim))
    return notShown('missing-results', 'could-not-tell');
  if (holdout === 'contradicted' && wouldPass) return notShown('holdout-contradicted', 'harm-found');
  if (review?.outcome === 'contradicted') return notShown('scorer-contradicted', gateByGrades(claim, review));
  if (unchecked.length > 0 && wouldPass) return notShown('checks-pending', 'could-not-tell');
  if (review?.outcome === 'open' && claim.verdict === 'adopt') return notShown('review-open');
  if (
    missing.some(({ gatePasses }) => !gatePasses) &&
    plan.question === 'not-worse' &&
    claim.gate === 'passed'
  )
    return { ...claim, gate: 'could-not-tell' };
  return claim;
}

/** What the figures of every stage say together. It is the claim that people's grades are held against. */
export function claimOfFigures({ main, second, fadedOnRecheck }: Assessment): Claim {
  const gate = main.gate && second && second.gate !== 'passed' ? second.gate : main.gate;
  if (fadedOnRecheck) return { verdict: 'not-shown', reason: 'baseline-changed', gate };
  if (!second || second.passes) return { verdict: main.verdict, reason: main.reason, gate };
  const reason =
    second.reason === 'unlabelled-differences' ? second.reason : SECOND_STAGE_REASONS[second.stage];
  return { verdict: 'not-shown', reason, gate };
}

/** Grades that go against the scorer can find harm, and can withdraw the harm that it found. */
function gateByGrades({ gate }: Claim, { scorer }: Review): GateAnswer | undefined {
  if ((scorer?.range[1] ?? 0) < 0) return 'harm-found';
  return gate === 'harm-found' ? 'could-not-tell' : gate;
}

type Asked = Pick<Plan, 'question' | 'saving' | 'require'>;

/** What `met` speaks of. */
export function requirementOf({ question, saving, require }: Asked): Requirement {
  if (require) return require;
  return !saving && (question === 'no-harm' || question === 'not-worse') ? question : 'adopt';
}

type ClaimOnLabels = Claim & Pick<Circumstances, 'differencesOnly'> & { needsLabels?: Stage };

/** The one meaning of "passed". */
export function meets(plan: Asked, judged: ClaimOnLabels): boolean {
  const requirement = requirementOf(plan);
  if (requirement === 'adopt' || !isGate(plan)) return judged.verdict === 'adopt';
  if (requirement === 'no-harm') return judged.gate === 'passed';
  return judged.gate !== 'harm-found' && !lacksEvidence(judged);
}

/** Whether harm could not have been shown, so that its absence passes no gate. */
export function lacksEvidence({ reason, needsLabels, differencesOnly }: ClaimOnLabels): boolean {
  if (reason === 'missing-results') return true;
  return reason === 'unlabelled-differences' && needsLabels !== undefined && differencesOnly === true;
}

/** Whether the command exits with 1: something was required, and does not hold. */
export function failsRequirement({ plan, met }: { plan: Asked; met: boolean }): boolean {
  return plan.require !== undefined && !met;
}
