import { ERROR_KINDS } from '../score/errors.ts';
import { mean } from '../stats/descriptive.ts';
import { signFlip } from '../stats/sign-flip.ts';
import { halfWidth } from '../stats/welch.ts';
import { estimateHarm, unseenVariance } from './harm.ts';
import { lookAt, lookReached, looksSoFar } from './looks.ts';
import { caseDifferences, informative, rounds } from './pairs.ts';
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

/** `measured`, keeping only the claims that a second measurement also makes. */
export function confirmedBy(second: Changes, measured: Changes): Changes {
  const confirm = (change: Change, again = change): Change => ({
    ...change,
    better: change.better && again.better,
    worse: change.worse && again.worse,
    carriesOver: change.carriesOver && again.carriesOver,
  });
  const changes = { ...measured.changes };
  for (const kind of ERROR_KINDS)
    if (changes[kind]) changes[kind] = confirm(changes[kind], second.changes[kind]);
  return { changes, ...(measured.cost && { cost: confirm(measured.cost, second.cost) }) };
}

function measureChange(plan: Plan, cases: readonly PairedCase[], scale: Scale): Change {
  const { chance, ceilingChance } = lookAt(plan, lookReached(plan, cases));
  const harm = estimateHarm(plan, cases, scale);
  const half = halfWidth(harm, chance);
  const reach = halfWidth(harm, ceilingChance, unseenVariance(plan, harm.collapse, rounds(cases)));
  const tests = looksSoFar(plan, cases).map((look) => ({
    ...look,
    ...signFlip(caseDifferences(cases, scale, look.repeats)),
  }));
  const gain = tests.find((test) => test.lower <= test.chance);
  const { lower = 1, higher = 1 } = tests.at(-1) ?? {};
  // A cost is given in misses.
  const unit = scale.misses || 1;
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
