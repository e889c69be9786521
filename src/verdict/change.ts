import { mean } from '../stats/descriptive.ts';
import { signFlip } from '../stats/sign-flip.ts';
import { halfWidth } from '../stats/welch.ts';
import { allowedChance } from './chance.ts';
import { estimateHarm, unseenVariance } from './harm.ts';
import { caseDifferences, informative, isExtended, rounds } from './pairs.ts';
import { assertedKinds, costScale, KIND_SCALES, type Scale, weigh } from './scale.ts';
import type { PairedCase, Plan } from './trial.ts';
import type { Change, Verdict } from './verdict.ts';

export type Changes = Pick<Verdict, 'changes' | 'cost'>;

/** How each kind of error changed, and their cost when there is an exchange rate. */
export function measureChanges(plan: Plan, cases: readonly PairedCase[]): Changes {
  const changes = Object.fromEntries(
    assertedKinds(cases).map((kind) => [kind, measureChange(plan, cases, KIND_SCALES[kind])]),
  );
  if (plan.exchangeRate === undefined) return { changes };
  return { changes, cost: measureChange(plan, cases, costScale(plan.exchangeRate)) };
}

/** The changes that a verdict rests on. */
export function deciding({ changes, cost }: Changes): Change[] {
  return cost ? [cost] : Object.values(changes);
}

export function rulesOutHarm(measured: Changes): boolean {
  return deciding(measured).every((change) => change.ceiling <= change.margin);
}

function measureChange(plan: Plan, cases: readonly PairedCase[], scale: Scale): Change {
  const chance = allowedChance(plan);
  const extended = isExtended(plan, cases);
  const harm = estimateHarm(plan, cases, scale);
  const half = halfWidth(harm, chance);
  // An extension is a second try at ruling harm out, so it has to clear a higher bar.
  const reach = halfWidth(
    harm,
    extended ? chance / 10 : chance,
    unseenVariance(harm.collapse, rounds(cases)),
  );
  const tails = signFlip(caseDifferences(cases, scale));
  const p = extended ? signFlip(caseDifferences(cases, scale, plan.repeats)).lower : tails.lower;
  // A cost is given in misses.
  const unit = scale.misses || 1;
  return {
    assertions: harm.assertions / unit,
    difference: harm.difference / unit,
    range: [(harm.difference - half) / unit, (harm.difference + half) / unit],
    ceiling: (harm.difference + reach) / unit,
    margin: harm.margin / unit,
    better: harm.difference + half < 0 || Math.min(p, tails.lower) <= chance,
    worse: harm.difference - half > 0 || tails.higher <= chance,
    carriesOver: p <= chance,
    p,
    ...movedCases(cases, scale),
  };
}

function movedCases(cases: readonly PairedCase[], scale: Scale): Pick<Change, 'betterCases' | 'worseCases'> {
  const level = (side: PairedCase['baseline']) => mean(side.map((errors) => weigh(errors, scale)));
  const moved = informative(cases)
    .map(({ id, baseline, candidate }) => ({ id, by: level(candidate) - level(baseline) }))
    .filter(({ by }) => by !== 0)
    .sort((a, b) => Math.abs(b.by) - Math.abs(a.by) || (a.id < b.id ? -1 : 1));
  return {
    betterCases: moved.filter(({ by }) => by < 0).map(({ id }) => id),
    worseCases: moved.filter(({ by }) => by > 0).map(({ id }) => id),
  };
}
