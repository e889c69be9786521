import { differenceOf, mean, sum } from '../stats/descriptive.ts';
import { signFlip } from '../stats/sign-flip.ts';
import { type Estimate, halfWidth, welchSum } from '../stats/welch.ts';
import { assertedNames, costScale, type Scale, type Values, weigh } from './measure.ts';
import { caseDifferences, informative, type Pair, pairCount, rounds } from './pairs.ts';
import { checkpointAt, checkpointReached, checkpointsSoFar, nextCheckpoint, type Plan } from './plan.ts';

/** How one measure changed. `ceiling` and `margin` are amounts of harm. Counts are means per repeat. */
export interface Change {
  assertions: number;
  /** The candidate's total less the baseline's, on the measure's own scale. */
  difference: number;
  /** The 95% range of the difference on these cases. */
  range: [low: number, high: number];
  /** The most harm that the replies leave possible. */
  ceiling: number;
  /** The harm that may be tolerated, in errors. */
  margin: number;
  better: boolean;
  worse: boolean;
  /** The gain is spread over enough cases to carry over to new ones. */
  carriesOver: boolean;
  /** One-sided sign-flip test across cases, for a gain. */
  p: number;
  /** Case ids, the largest change first. */
  betterCases: string[];
  worseCases: string[];
}

export interface Changes {
  /** By measure. One that has no assertions is absent. */
  changes: Record<string, Change>;
  /** With an exchange rate: both measures together, counted in the second. The verdict then rests on this alone. */
  cost?: Change;
}

/** How each measure changed, and their cost when there is an exchange rate. */
export function measureChanges(plan: Plan, cases: readonly Pair[]): Changes {
  const changes = Object.fromEntries(
    assertedNames(cases).map((name) => [name, measureChange(plan, cases, { [name]: 1 })]),
  );
  if (plan.exchangeRate === undefined) return { changes };
  return { changes, cost: measureChange(plan, cases, costScale(plan.exchangeRate, cases)) };
}

/** The changes that a verdict rests on. */
export function deciding({ changes, cost }: Changes): Change[] {
  return cost ? [cost] : Object.values(changes);
}

export function rulesOutHarm(measured: Changes): boolean {
  return deciding(measured).every((change) => change.ceiling <= change.margin);
}

/** `measured`, keeping only the claims that a second measurement also makes. */
export function confirmedBy(second: Changes, measured: Changes): Changes {
  const confirm = (change: Change, again = change): Change => ({
    ...change,
    better: change.better && again.better,
    worse: change.worse && again.worse,
    carriesOver: change.carriesOver && again.carriesOver,
  });
  const changes = Object.fromEntries(
    Object.entries(measured.changes).map(([name, change]) => [name, confirm(change, second.changes[name])]),
  );
  return { changes, ...(measured.cost && { cost: confirm(measured.cost, second.cost) }) };
}

function measureChange(plan: Plan, cases: readonly Pair[], scale: Scale): Change {
  const { chance, ceilingChance } = checkpointAt(plan, checkpointReached(plan, cases));
  const harm = estimateHarm(plan, cases, scale);
  const half = halfWidth(harm, chance);
  const reach = halfWidth(harm, ceilingChance, unseenVariance(plan, harm.collapse, rounds(cases)));
  const tests = checkpointsSoFar(plan, cases).map((checkpoint) => ({
    ...checkpoint,
    ...signFlip(caseDifferences(cases, scale, checkpoint.repeats)),
  }));
  const gain = tests.find((test) => test.lower <= test.chance);
  const { lower = 1, higher = 1 } = tests.at(-1) ?? {};
  // A cost is given in errors of its second measure.
  const unit = Object.values(scale).at(-1) ?? 1;
  return {
    assertions: harm.assertions / unit,
    difference: harm.difference / unit,
    range: [(harm.difference - half) / unit, (harm.difference + half) / unit],
    ceiling: (harm.difference + reach) / unit,
    margin: harm.margin / unit,
    better: harm.difference + half < 0 || gain !== undefined,
    worse: harm.difference - half > 0 || higher <= chance,
    carriesOver: gain !== undefined,
    p: gain?.lower ?? lower,
    ...movedCases(cases, scale),
  };
}

function movedCases(cases: readonly Pair[], scale: Scale): Pick<Change, 'betterCases' | 'worseCases'> {
  const level = (side: Values[]) => mean(side.map((errors) => weigh(errors, scale)));
  const moved = informative(cases)
    .map(({ id, baseline, candidate }) => ({ id, by: differenceOf(level(baseline), level(candidate)) }))
    .filter(({ by }) => by !== 0)
    .sort((a, b) => Math.abs(b.by) - Math.abs(a.by) || (a.id < b.id ? -1 : 1));
  return {
    betterCases: moved.filter(({ by }) => by < 0).map(({ id }) => id),
    worseCases: moved.filter(({ by }) => by > 0).map(({ id }) => id),
  };
}

/** What the replies say about the change in errors on these very cases, in a scale's weights. */
export interface Harm extends Estimate {
  assertions: number;
  margin: number;
  /** The errors in one whole-case failure; 0 when none can be hiding. */
  collapse: number;
}

export function estimateHarm(plan: Plan, cases: readonly Pair[], scale: Scale): Harm {
  const changed = informative(cases);
  const counts = (side: Values[]) => side.map((errors) => weigh(errors, scale));
  const certain = plan.deterministic && changed.every((each) => each.steady && pairCount(each) >= 2);
  const room = roomForHarm(plan, cases, scale);
  return {
    ...welchSum(changed.map((each) => [counts(each.baseline), counts(each.candidate)])),
    ...room,
    collapse: certain ? 0 : room.collapse,
  };
}

/** The part of the estimate that is known before any reply. */
export function roomForHarm(
  plan: Plan,
  cases: readonly Pick<Pair, 'maxima' | 'identical'>[],
  scale: Scale,
): Pick<Harm, 'assertions' | 'margin' | 'collapse'> {
  const sizes = (some: typeof cases) => some.map((each) => weigh(each.maxima, scale));
  const assertions = sum(sizes(cases));
  return {
    assertions,
    // Rounded, so that 29% of 100 tolerates 29 errors.
    margin: Number((plan.margin * assertions).toPrecision(12)),
    collapse: mean(sizes(cases.filter((each) => !each.identical))),
  };
}

/**
 * Allows for whole-case failures too rare to have shown in so few repeats: two of them, and more
 * among several candidates, where one is likely to have been lucky.
 */
export function unseenVariance(plan: Plan, collapse: number, repeats: number): number {
  return (2 + Math.log(Math.max(1, plan.candidates))) * (collapse / Math.max(1, repeats)) ** 2;
}

/** A gate has to answer, so in the end it passes harm of up to this share of the margin. */
const SPLIT = 0.4;

/** The no-harm gate: did the change break nothing? Undefined while it takes another checkpoint to say. */
export function passesNoHarm(plan: Plan, cases: readonly Pair[], measured: Changes): boolean | undefined {
  const changes = deciding(measured);
  if (rulesOutHarm(measured)) return true;
  if (plan.fixed || changes.some(({ range, margin }) => range[0] > SPLIT * margin)) return false;
  if (nextCheckpoint(plan, cases)) return undefined;
  return changes.every(({ difference, margin }) => difference <= SPLIT * margin);
}
