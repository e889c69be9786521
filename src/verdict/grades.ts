import { mean, sum } from '../stats/descriptive.ts';
import { inDrawnOrder } from '../stats/random.ts';
import { bySide, type GradedReply, type Pair, SIDES, type Sides } from './pairs.ts';
import type { Plan } from './plan.ts';
import type { Claim } from './verdict.ts';

/** How far people's answers have gone, and what they say of the verdict. */
export interface Review {
  /** Labels or grades. */
  answered: number;
  outcome: 'confirmed' | 'contradicted' | 'open';
  /** Once a check of the scorer has ended. */
  scorer?: ScorerCheck;
}

export interface ScorerCheck {
  /** The pairs of replies that were graded. */
  pairs: number;
  /** The change in the share of good replies on these cases, by people's grades, with its 97% range. */
  difference: number;
  range: [low: number, high: number];
  /** The change in the share of replies that pass. */
  scored: number;
  /** Among the graded replies, which lean towards those on which the sides differ. */
  wronglyPassed: Misjudged;
  wronglyFailed: Misjudged;
}

interface Misjudged {
  replies: number;
  of: number;
  examples: { case: string; output: string }[];
}

/** The two sides' replies in one repeat of one case, where they differ. */
export interface ReplyPair extends Sides<GradedReply & { passes: boolean }> {
  id: string;
  repeat: number;
  /** 1 where the scorer prefers the candidate's, −1 the baseline's, and 0 neither. */
  stratum: number;
}

const STRATA = [-1, 0, 1];
/** Replies that the scorer ties vary less by people's grades, so they are drawn at this rate. */
const TIES_DRAWN = 0.5;
const FIRST_LOOK = 30;
/** Two-sided 97%, which keeps all the looks together under one wrong confirmation in twenty. */
const DEVIATIONS = 2.17;
/** A review ends once even this many deviations in its favour would leave the claim short. */
const DEVIATIONS_TO_GIVE_UP = 1.2;

/** Whether the verdict rests on checks or a grader throughout. */
export function isCheckable(pairs: readonly Pair[]): boolean {
  return pairs.length > 0 && pairs.every(({ graded }) => graded);
}

/**
 * Checks a verdict's scorer against people's grades of a stratified sample. `review` is absent until one has begun.
 * `lots` are the pairs still to be graded; the grades are looked at after each lot.
 */
export function checkScorer(
  plan: Plan,
  pairs: readonly Pair[],
  claimed: Claim,
): { review?: Review; lots: ReplyPair[][] } {
  const { order, replies } = drawnPairs(pairs);
  const isGraded = (pair: ReplyPair) => SIDES.every((side) => pair[side].good !== undefined);
  const grades = order.flatMap((pair) =>
    SIDES.flatMap((side) => (pair[side].reviewId === undefined ? [] : { id: pair.id, ...pair[side] })),
  );
  const answered = new Set(grades.map(({ id, text }) => `${id}\n${text}`)).size;
  const ends = [];
  for (let end = FIRST_LOOK; end < order.length; end += Math.max(15, 5 * Math.round(end / 25)))
    ends.push(end);
  const lots = [...ends, order.length].map((end, at, all) => order.slice(all[at - 1] ?? 0, end));
  const done = lots.findIndex((lot) => !lot.every(isGraded));
  const sample = (done < 0 ? lots : lots.slice(0, done)).flat();
  const estimate = sample.length > 0 ? estimateFrom(sample, order) : undefined;
  const outcome = estimate ? outcomeOf(estimate, claimed, done < 0) : 'open';
  if (estimate && outcome !== 'open') {
    const { total, spread } = estimate;
    const share = (value: number) => Math.max(-1, Math.min(1, value / replies));
    const scorer: ScorerCheck = {
      pairs: sample.length,
      difference: share(total),
      scored: share(estimate.passed),
      range: [share(total - DEVIATIONS * spread), share(total + DEVIATIONS * spread)],
      wronglyPassed: misjudged(sample, true),
      wronglyFailed: misjudged(sample, false),
    };
    return { review: { answered, outcome, scorer }, lots: [] };
  }
  const hasBegun = sample.length > 0 || grades.some(({ reviewId }) => reviewId === plan.reviewId);
  return { review: hasBegun ? { answered, outcome } : undefined, lots: done < 0 ? [] : lots.slice(done) };
}

/** Every first part of the order is a stratified random sample. */
function drawnPairs(pairs: readonly Pair[]): { order: ReplyPair[]; replies: number } {
  // Repeats that never differ count as one.
  const most = pairs.some(({ varies }) => varies.baseline || varies.candidate) ? Number.POSITIVE_INFINITY : 1;
  const all = pairs.flatMap((pair) => {
    const graded = pair.graded?.();
    const repeats = graded ? Math.min(most, graded.baseline.length, graded.candidate.length) : 0;
    return Array.from({ length: repeats }, (_, repeat): ReplyPair => {
      const errors = bySide((side) => sum(Object.values(pair[side][repeat] ?? {})));
      return {
        id: pair.id,
        repeat,
        stratum: Math.sign(errors.baseline - errors.candidate),
        ...bySide((side) => ({ ...(graded?.[side][repeat] as GradedReply), passes: errors[side] === 0 })),
      };
    });
  });
  // One repeat is as good a draw as another, so the first go first, and their grades serve however many follow.
  const differing = inDrawnOrder(
    all.filter(({ baseline, candidate }) => baseline.text !== candidate.text),
    ({ id, repeat }) => `${repeat} ${id}`,
  ).sort((a, b) => a.repeat - b.repeat);
  const placed = STRATA.flatMap((stratum) =>
    differing
      .filter((pair) => pair.stratum === stratum)
      .map((pair, at, { length }) => ({
        pair,
        // However small a stratum is, the first look has two of it.
        place: at < 2 ? 0 : at / length / (stratum === 0 ? TIES_DRAWN : 1),
      })),
  );
  return { order: placed.sort((a, b) => a.place - b.place).map(({ pair }) => pair), replies: all.length };
}

/** In replies that the candidate has good and the baseline has not, less the reverse. */
interface Estimate {
  total: number;
  /** Its standard error. */
  spread: number;
  /** The least total that would be more than luck, were every pair graded. A case's repeats may well agree. */
  luck: number;
  /** The same total by which reply the scorer prefers, and by which it passes. */
  scored: number;
  passed: number;
}

function estimateFrom(sample: ReplyPair[], all: ReplyPair[]): Estimate {
  let [total, variance, changes] = [0, 0, 0];
  for (const stratum of STRATA) {
    const size = all.filter((pair) => pair.stratum === stratum).length;
    const gains = sample.flatMap((pair) =>
      pair.stratum === stratum ? Number(pair.candidate.good) - Number(pair.baseline.good) : [],
    );
    if (gains.length === 0) continue;
    const centre = mean(gains);
    total += size * centre;
    changes += size * mean(gains.map(Math.abs));
    // The added 1 is a surprise not yet seen. Without it, grades that all agree would leave no doubt.
    variance +=
      (size * (size - gains.length) * (sum(gains.map((gain) => (gain - centre) ** 2)) + 1)) /
      gains.length ** 2;
  }
  return {
    total,
    spread: Math.sqrt(variance),
    luck: 1.96 * Math.sqrt((changes * all.length) / new Set(all.map(({ id }) => id)).size),
    scored: sum(all.map(({ stratum }) => stratum)),
    passed: sum(all.map(({ baseline, candidate }) => Number(candidate.passes) - Number(baseline.passes))),
  };
}

function outcomeOf(
  { total, spread, luck, scored }: Estimate,
  { verdict, reason, gate }: Claim,
  isLast: boolean,
): Review['outcome'] {
  // A gate's pass may rest on a gain that it does not name.
  const way = reason === 'gain' || (gate === 'passed' && scored > luck) ? 1 : reason === 'worse' ? -1 : 0;
  if (way !== 0) {
    // Repeats let the scorer show less than `luck`, so half of its own figure will do too.
    if (way * total + DEVIATIONS_TO_GIVE_UP * spread < Math.min(luck, Math.abs(scored) / 2))
      return 'contradicted';
    return way * total > DEVIATIONS * spread ? 'confirmed' : isLast ? 'contradicted' : 'open';
  }
  // The claim is that little differs. A pass is not undone by a gain.
  const against = gate || verdict === 'adopt' ? -total : Math.abs(total);
  if (against > Math.max(luck, DEVIATIONS * spread)) return 'contradicted';
  return isLast || against + DEVIATIONS_TO_GIVE_UP * spread <= luck ? 'confirmed' : 'open';
}

function misjudged(sample: ReplyPair[], passes: boolean): Misjudged {
  const replies = sample.flatMap((pair) => SIDES.map((side) => ({ id: pair.id, ...pair[side] })));
  const distinct = [
    ...new Map(replies.map((reply) => [`${reply.id}\n${reply.text}`, reply])).values(),
  ].filter((reply) => reply.passes === passes && reply.reviewId !== undefined);
  const wrong = distinct.filter(({ good }) => good !== passes);
  return {
    replies: wrong.length,
    of: distinct.length,
    examples: wrong.slice(0, 3).map(({ id, text }) => ({ case: id, output: text })),
  };
}
