import { mean } from '../stats/descriptive.ts';
import { sumAcross, welchSum } from '../stats/welch.ts';
import { deviationsToSettle } from './harm.ts';
import { sumScale } from './measure.ts';
import { clustersOn, meanDifference, type Pair, repeatsDone } from './pairs.ts';
import type { Plan } from './plan.ts';

/** What a comparison that showed nothing could have shown. Sizes are means a case. */
export interface Reach {
  /** A change of this size is shown four times in five. */
  change: number;
  /** The gain that was seen or, with none, half of `change`; and what it would take to show that. */
  aim: number;
  cases: number;
  /** In place of more cases. Absent where no number would do, or single repeats do not tell. */
  repeats?: number;
}

/** The sign test shows nothing on fewer changes than this, even if all go one way. */
const FEWEST_CHANGES = 6;
const MOST_REPEATS = 100;

export function reachOf(plan: Plan, pairs: readonly Pair[]): Reach {
  const clusters = clustersOn(pairs, sumScale(pairs));
  const { difference, variance } = sumAcross(clusters.map(meanDifference));
  const deviations = deviationsToSettle(plan);
  const moves = clusters.map((each) => Math.abs(meanDifference(each))).filter(Boolean);
  const usualMove = moves.length > 0 ? mean(moves) : mean(clusters.map(({ maximum }) => maximum));
  const total = Math.max(deviations * Math.sqrt(variance), FEWEST_CHANGES * usualMove);
  const aim = difference < 0 && -difference < total ? -difference : total / 2;
  const growth = Math.max(variance * (deviations / aim) ** 2, (FEWEST_CHANGES * usualMove) / aim);
  const isRepeated = clusters.every(({ baseline, candidate }) => baseline.length > 1 && candidate.length > 1);
  const noise = isRepeated
    ? welchSum(clusters.map(({ baseline, candidate }) => [baseline, candidate])).variance
    : 0;
  const room = (aim / deviations) ** 2 - Math.max(0, variance - noise);
  const repeats = Math.ceil((repeatsDone(pairs) * noise) / room);
  return {
    change: total / pairs.length,
    aim: aim / pairs.length,
    cases: Math.ceil(pairs.length * growth),
    ...(repeats > repeatsDone(pairs) && repeats <= MOST_REPEATS && { repeats }),
  };
}
