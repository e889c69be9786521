import { sum } from '../stats/descriptive.ts';
import { byMeasure, type Measure, type Values } from '../verdict/measure.ts';
import { bySide, type Extent, extentOf, type Pair, type Sides } from '../verdict/pairs.ts';

/**
 * Both sides' errors, a mean per repeat, were each missing result a failure, and the candidate wrong wherever the two
 * differ on what has no label. A ranking goes by these, so that a hole cannot raise a rank.
 */
export interface AtWorst extends Extent {
  errors: Sides<Values>;
  /** How many results and labels were filled in. */
  holes: Sides<number>;
}

type Side = keyof Sides<unknown>;

/** It is on the cases that the baseline was asked, which are what all of a command's candidates have in common. */
export function atWorst(all: Pair[], measures: Measure[]): AtWorst {
  const pairs = all.filter(({ baseline, missing }) => baseline.length > 0 || missing?.baseline.length);
  const unlabelled = sum(pairs.map((pair) => pair.unlabelled?.count ?? 0));
  return {
    ...extentOf(pairs, measures),
    errors: bySide((side) =>
      byMeasure(measures, (name) => sum(pairs.map((pair) => errorsIn(pair, side, name)))),
    ),
    holes: bySide(
      (side) => sum(pairs.map((pair) => lostIn(pair, side))) + (side === 'candidate' ? unlabelled : 0),
    ),
  };
}

/** A side that lacks the case has lost one result. */
function lostIn(pair: Pair, side: Side): number {
  return pair.missing?.[side].length || Number(pair[side].length === 0);
}

function errorsIn(pair: Pair, side: Side, name: string): number {
  const known = ((side === 'candidate' && pair.unlabelled?.worst) || pair)[side];
  const lost = lostIn(pair, side);
  return (
    (sum(known.map((errors) => errors[name] ?? 0)) + lost * (pair.maxima[name] ?? 0)) / (known.length + lost)
  );
}
