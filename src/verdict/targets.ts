import { byKind } from '../score/errors.ts';
import { sum } from '../stats/descriptive.ts';
import { showsGain } from './gain.ts';
import { pairCount } from './pairs.ts';
import type { PairedCase, Plan } from './trial.ts';
import type { Verdict } from './verdict.ts';

/** The fresh pairs that each target gets. */
export function pairsPerTarget(targets: number): number {
  return Math.max(5, Math.ceil(30 / targets));
}

/** The gain test with each pair of replies as its unit, which says nothing about other cases. */
export function fixesTargets(plan: Plan, targets: readonly PairedCase[]): boolean {
  const pairs = targets.flatMap((target) =>
    target.candidate.map((errors, at) => ({
      ...target,
      baseline: target.baseline.slice(at, at + 1),
      candidate: [errors],
    })),
  );
  return showsGain(plan, pairs);
}

export function targetTotals(targets: readonly PairedCase[]): NonNullable<Verdict['targets']> {
  return targets.map((target) => {
    const pairs = pairCount(target);
    const total = (side: PairedCase['baseline']) =>
      byKind((kind) => sum(side.slice(0, pairs).map((errors) => errors[kind])));
    return { id: target.id, pairs, baseline: total(target.baseline), candidate: total(target.candidate) };
  });
}
