import { signFlip, signFlipScore } from '../stats/sign-flip.ts';
import { measureNames } from './measure.ts';
import { type Cluster, clustersOn, type Pair, type Sides, totalDifference } from './pairs.ts';
import { checkpoints, type Plan } from './plan.ts';

/** The exchange rates from `low` to `high`. A `high` of null has no end. */
export type RateRange = [low: number, high: number | null];

/** 0, every rate of two digits from 0.01 to 99, and no end. */
const RATES = [
  0,
  ...[1000, 100, 10, 1].flatMap((unit) => Array.from({ length: 90 }, (_, at) => (10 + at) / unit)),
  Number.POSITIVE_INFINITY,
];

/** For each side, the rates at which the gain test shows it better, or null. It takes a task with two measures. */
export function exchangeRates(plan: Plan, pairs: readonly Pair[]): Sides<RateRange | null> {
  const [first = [], second = []] = measureNames(pairs).map((name) => clustersOn(pairs, { [name]: 1 }));
  const allowed = checkpoints({ ...plan, fixed: true })[0]?.gain ?? 0;
  const differences = (direction: number) => (clusters: Cluster[]) =>
    clusters.map((cluster) => (cluster.named && direction > 0 ? 0 : direction * totalDifference(cluster)));
  const range = (direction: number) => {
    const [a = [], b = []] = [first, second].map(differences(direction));
    const at = (rate: number) =>
      Number.isFinite(rate) ? a.map((each, index) => rate * each + (b[index] as number)) : a;
    return shownRange((index) => at(RATES[index] as number), allowed);
  };
  return { baseline: range(-1), candidate: range(1) };
}

/** The rates that show a gain lie side by side, so each end is found by halving, from the most favourable one. */
function shownRange(differencesAt: (index: number) => number[], allowed: number): RateRange | null {
  const isShown = (index: number) => signFlip(differencesAt(index)).lower <= allowed;
  const scores = RATES.map((_, index) => signFlipScore(differencesAt(index)));
  const best = scores.indexOf(Math.min(...scores));
  if (!isShown(best)) return null;

  const lastShown = (beyond: number): number => {
    let [inside, outside] = [best, beyond];
    while (Math.abs(outside - inside) > 1) {
      const middle = Math.round((inside + outside) / 2);
      if (isShown(middle)) inside = middle;
      else outside = middle;
    }
    return RATES[inside] as number;
  };
  const [low, high] = [lastShown(-1), lastShown(RATES.length)];
  // Shown only when one measure is all that counts, which is no rate.
  if (high === 0 || !Number.isFinite(low)) return null;
  return [low, Number.isFinite(high) ? high : null];
}
