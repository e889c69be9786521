import { mean } from '../../stats/descriptive.ts';

/** A named score, before anything is known of its size. */
export interface ScoreName {
  /** Its key in results. */
  name: string;
  /** What people read. */
  label: string;
  isLoss: boolean;
}

export interface ScoreScale extends ScoreName {
  low: number;
  high: number;
  /** The share of it that nearly all of the baseline's scores keep to. */
  usualShare: number;
  /**
   * An unusable reply gets the worst end of a scale. A loss, or a score that goes below zero, has no such end, and any
   * that was made up could outweigh the real scores. There it gets this, the baseline's mean, and is counted apart.
   */
  standIn?: number;
}

const USUAL_TOPS = [1, 5, 10, 100];
/** So much of the baseline's scores, at either end, may be wild. */
const WILD_SHARE = 0.05;

/** The scale that these scores show. `sides` has each variant's, the baseline's first. */
export function scaleOf(
  { name, label, isLoss }: ScoreName,
  sides: number[][],
  hasUnusable = false,
): ScoreScale {
  const sorted = sides.map((scores) => Float64Array.from(scores).sort());
  const all = endsOf(sorted, 0);
  const isYesOrNo = sides.every((scores) => scores.every((score) => score === 0 || score === 1));
  const hasWorstEnd = isYesOrNo || (!isLoss && all.low === 0);
  const usual = endsOf(sorted.slice(0, 1), WILD_SHARE);
  const usualShare = (usual.high - usual.low) / (all.high - all.low);
  const scale = { name, label, isLoss, ...all, usualShare };
  if (!hasUnusable || hasWorstEnd) return scale;
  return { ...scale, standIn: mean(sides.find((scores) => scores.length > 0) ?? []) };
}

type Ends = Pick<ScoreScale, 'low' | 'high'>;

/** From 0, or the lowest score, to the first usual top that no score passes. `trim` is left out at each end. */
function endsOf(sides: Float64Array[], trim: number): Ends {
  const at = (share: number) => sides.map((scores) => scores[Math.floor(share * (scores.length - 1))] ?? 0);
  const top = Math.max(...at(1 - trim));
  return { low: Math.min(0, ...at(trim)), high: USUAL_TOPS.find((usual) => usual >= top) ?? top };
}
