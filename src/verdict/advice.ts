import { signFlipScore } from '../stats/sign-flip.ts';
import { leastHalfWidth } from '../stats/welch.ts';
import { type Changes, deciding, losesCases } from './change.ts';
import { deviationsToSettle, estimateHarm, plainMargin, unseenVariance } from './harm.ts';
import { decidingScales, type Scale, sumScale } from './measure.ts';
import { clustersOn, type Pair, repeatsDone, totalDifference } from './pairs.ts';
import { checkpointsReached, type Plan } from './plan.ts';
import type { Verdict } from './verdict.ts';

const MOST_REPEATS_ADVISED = 100;

/** The repeats that would likely rule harm out, if the difference stays as it is. A recording can give no more. */
export function repeatsNeeded(plan: Plan, pairs: readonly Pair[], changes: Changes): number | undefined {
  if (plan.recorded || deciding(changes).some(losesCases)) return undefined;
  const harms = decidingScales(plan, pairs).map((scale) =>
    estimateHarm(plan, pairs, clustersOn(pairs, scale)),
  );
  const margins = deciding(changes).map(({ margin }) => margin);
  for (let repeats = repeatsDone(pairs) + 1; repeats <= MOST_REPEATS_ADVISED; repeats++) {
    if (harms.every((harm, index) => harm.ceilingAt(repeats) <= (margins[index] as number))) return repeats;
  }
  return undefined;
}

/** About how many cases like these would show the gain; undefined when there is no sign of one. */
export function casesNeeded(plan: Plan, pairs: readonly Pair[]): number | undefined {
  const score = (scale: Scale) =>
    -signFlipScore(clustersOn(pairs, scale).map((cluster) => (cluster.named ? 0 : totalDifference(cluster))));
  const best = Math.max(...decidingScales(plan, pairs).map(score));
  // The sum's test is the more lenient one, by this factor.
  const z = plan.exchangeRate === undefined ? Math.min(best, 1.12 * score(sumScale(pairs))) : best;
  if (z < 1) return undefined;
  return Math.max(pairs.length + 1, Math.ceil(pairs.length * (deviationsToSettle(plan) / z) ** 2));
}

/** A problem in a smaller share of cases than this has over a 5% chance of being absent from the set. */
export function blindSpot(clusters: number): number {
  return 1 - 0.05 ** (1 / clusters);
}

export function breakEven({ changes }: Changes): Verdict['breakEven'] {
  const entries = Object.entries(changes);
  const rose = entries.find(([, change]) => change.worse);
  const fell = entries.find(([, change]) => change.better && !change.worse);
  const rate = rose && fell ? rose[1].difference / -fell[1].difference : 0;
  return rose && fell && rate > 0 && Number.isFinite(rate)
    ? { worse: rose[0], better: fell[0], rate }
    : undefined;
}

/**
 * The fewest repeats that can rule out harm in a measure that does not change, while another gains.
 * Undefined when no number would do, or none is needed.
 */
export function leastRepeatsToAdopt(
  plan: Plan,
  cases: readonly Pick<Pair, 'maxima' | 'identical'>[],
): number | undefined {
  const scales = decidingScales(plan, cases);
  // With one thing to count, a large enough gain rules out harm by itself.
  if (scales.length < 2 || plan.recorded) return undefined;
  if (plan.deterministic) return 2;
  const varies = { baseline: true, candidate: true };
  const pairs = cases.map((each) => ({
    ...each,
    id: '',
    aged: false,
    varies,
    baseline: [{}],
    candidate: [{}],
  }));
  const deviations = leastHalfWidth(checkpointsReached(plan, plan.repeats).now.ceiling);
  const least = Math.max(
    ...scales.map((scale) => {
      const clusters = clustersOn(pairs, scale);
      return Math.ceil(
        (deviations * Math.sqrt(unseenVariance(plan, pairs, clusters, 1))) / plainMargin(plan, clusters),
      );
    }),
  );
  return Number.isFinite(least) ? least : undefined;
}
