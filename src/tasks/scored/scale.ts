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
  const seen = endsOf(sorted, 0);
  const isYesOrNo = sides.every((scores) => scores.every((score) => score === 0 || score === 1));
  const all = hasUnusable && !isYesOrNo ? withRoomForUnusable(seen, isLoss) : seen;
  const usual = endsOf(sorted.slice(0, 1), WILD_SHARE);
  return { name, label, isLoss, ...all, usualShare: (usual.high - usual.low) / (all.high - all.low) };
}

/**
 * An unusable reply gets the worst end of the scale. A loss, or a score that goes below zero, has no such end, and its
 * worst so far may be an ordinary answer. So the scale is doubled that way.
 */
function withRoomForUnusable({ low, high }: Ends, isLoss: boolean): Ends {
  if (isLoss) return { low, high: high + (high - low) };
  return low < 0 ? { low: low - (high - low), high } : { low, high };
}

type Ends = Pick<ScoreScale, 'low' | 'high'>;

/** From 0, or the lowest score, to the first usual top that no score passes. `trim` is left out at each end. */
function endsOf(sides: Float64Array[], trim: number): Ends {
  const at = (share: number) => sides.map((scores) => scores[Math.floor(share * (scores.length - 1))] ?? 0);
  const top = Math.max(...at(1 - trim));
  return { low: Math.min(0, ...at(trim)), high: USUAL_TOPS.find((usual) => usual >= top) ?? top };
}
