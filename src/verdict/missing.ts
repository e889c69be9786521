import { byName, type Values } from './measure.ts';
import { bySide, type Errors, type Pair, SIDES, type Sides } from './pairs.ts';
import type { Plan } from './plan.ts';
import { isYes, stageResult } from './stage-result.ts';
import type { Claim } from './verdict.ts';

/** Whether both sides have a result. The figures are on these cases. */
export function isPaired({ baseline, candidate }: Sides<unknown[]>): boolean {
  return baseline.length > 0 && candidate.length > 0;
}

/** The very same list where nothing is left out, so that what is remembered of it still serves. */
export function pairedOnly<P extends Sides<unknown[]>>(pairs: P[]): P[] {
  return pairs.every(isPaired) ? pairs : pairs.filter(isPaired);
}

export function hasMissing(pair: Sides<unknown[]> & { missing?: object }): boolean {
  return !isPaired(pair) || pair.missing !== undefined;
}

/** What the missing results could do to a claim. */
export interface MissingBounds {
  /** The claim could be another, had they been there. */
  couldTurnClaim: boolean;
  /** The gate passes, however they fall. */
  gatePasses: boolean;
}

/** Judges twice more: with every missing result against the candidate, and with every one for it. */
export function boundMissing(
  plan: Plan,
  seen: Claim,
  pairs: Pair[],
  targets?: Pair[],
): MissingBounds | undefined {
  if (!pairs.some(hasMissing) && !targets?.some(hasMissing)) return undefined;
  const extremes = SIDES.map((loser) =>
    stageResult(
      plan,
      pairs.map((pair) => withMissingLostBy(loser, pair)),
      targets?.map((pair) => withMissingLostBy(loser, pair)),
    ),
  );
  const claimed = yesOrNo(plan, seen);
  const possible = extremes.map((extreme) => yesOrNo(plan, extreme));
  return {
    // "Within the noise" is a claim too, if they could make it either a gain or a loss.
    couldTurnClaim: claimed
      ? possible.some((other) => other !== claimed)
      : possible.includes('yes') && possible.includes('no'),
    gatePasses: extremes.every(({ gate }) => gate === 'passed'),
  };
}

function yesOrNo(plan: Plan, claim: Claim): 'yes' | 'no' | undefined {
  if (isYes(plan, claim)) return 'yes';
  const isNo = claim.gate ? claim.gate === 'harm-found' : claim.verdict !== 'not-shown';
  return isNo ? 'no' : undefined;
}

/** The pair with each missing result of `loser` as bad as can be, and each of the other side flawless. */
function withMissingLostBy(loser: keyof Sides<unknown>, pair: Pair): Pair {
  const asked = bySide((side) => pair[side].length + (pair.missing?.[side].length ?? 0));
  const filled = (errors: Errors): Sides<Values[]> =>
    bySide((side) => {
      const standIn = side === loser ? errors.maxima : byName(errors.maxima, () => 0);
      const gaps = new Set(pair.missing?.[side]);
      const present = errors[side].values();
      // A side that lacks the case misses as many results as the other has.
      const length = asked[side] || Math.max(asked.baseline, asked.candidate);
      return Array.from({ length }, (_, at) => (gaps.has(at) ? standIn : (present.next().value ?? standIn)));
    });
  return {
    ...pair,
    ...filled(pair),
    missing: undefined,
    parts: pair.parts?.map((part) => ({ ...part, ...filled(part) })),
    // What was saved is measured on the calls that were made.
    spent: pair.spent && (isPaired(pair) ? pair.spent : bySide(() => [0])),
  };
}
