import type { Case } from '../cases/case.ts';
import { sum, tally } from '../stats/descriptive.ts';
import { clipLine, count, grouped } from '../text/phrases.ts';
import type { Measure } from '../verdict/measure.ts';
import { hasMissing, isPaired } from '../verdict/missing.ts';
import type { Pair, Sides } from '../verdict/pairs.ts';
import { bySide, SIDES } from '../verdict/pairs.ts';
import type { Plan } from '../verdict/plan.ts';
import type { Reach } from '../verdict/reach.ts';
import { reachOf } from '../verdict/reach.ts';
import type { Verdict } from '../verdict/verdict.ts';
import type { Evidence } from './evidence.ts';
import type { RepeatPair } from './pairs.ts';
import { decidedOf, scoreAll } from './summary.ts';

/** How the two sides' results lined up. */
export interface Paired {
  /** Cases with a score on both sides, which the figures are on, and all that either side has. */
  cases: number;
  of: number;
  /** Calls that were lost or whose check threw, and cases that a side lacks. */
  failed: Sides<number>;
  absent: Sides<number>;
  /** Of the first named score. */
  scale: [low: number, high: number];
  /** Where nothing is shown: what could have been. */
  reach?: Reach;
}

/** Undefined where there is no named score and nothing is missing. `scored` are the paired cases. */
export function pairedOf(
  plan: Plan,
  { reason, gate }: Verdict,
  measures: Measure[],
  asked: RepeatPair[],
  targets: RepeatPair[],
  scored: Pair[],
): Paired | undefined {
  const score = measures.find(({ isLevel }) => isLevel);
  if (!score && ![...asked, ...targets].some(hasMissing)) return undefined;
  const low = score?.low ?? 0;
  const showsNothing = !gate && (reason === 'no-difference' || reason === 'may-not-carry-over');
  return {
    cases: scored.length,
    of: asked.length,
    failed: bySide((side) => sum([...asked, ...targets].map(({ missing }) => missing?.[side].length ?? 0))),
    absent: bySide((side) => asked.filter((pair) => isAbsent(pair, side)).length),
    scale: [low, low + (scored[0]?.maxima[score?.name ?? ''] ?? 1)],
    reach: showsNothing && measures.length === 1 ? reachOf(plan, scored) : undefined,
  };
}

/** Whether this side was never asked the case. */
export function isAbsent(pair: RepeatPair, side: keyof Sides<unknown>): boolean {
  return pair[side].length === 0 && !pair.missing?.[side].length;
}

/** For each side: what it lacks and why, and its mean over all that it has, as its own tool would give it. */
export function missingWarnings(evidence: Evidence, asked: RepeatPair[], cases: Map<string, Case>): string[] {
  if (!asked.some(hasMissing)) return [];
  return SIDES.flatMap((side) => {
    const { name } = evidence[side];
    const other = evidence[side === 'baseline' ? 'candidate' : 'baseline'].name;
    const lost = asked.flatMap(({ missing }) => missing?.[side] ?? []);
    const absent = asked.filter((pair) => isAbsent(pair, side)).length;
    const own = asked.filter((pair) => pair[side].length > 0);
    const calls = lost.length + sum(own.map((pair) => pair[side].length));
    const why = tally(lost.map(({ detail }) => clipLine(detail, 120)))[0]?.[0];
    const decided = decidedOf(
      own.map(({ id }) => cases.get(id) as Case),
      own.map((pair) => pair[side]),
    );
    const ownMean = lost.length > 0 || !own.every(isPaired) ? scoreAll(decided).mean : undefined;
    const sentences = [
      lost.length > 0 &&
        `${name} has no score for ${grouped(lost.length)} of ${count(calls, 'call')} (${why}).`,
      absent > 0 &&
        `${name} lacks ${count(absent, 'case')} of ${other}, or scores ${absent === 1 ? 'it' : 'them'} with other checks.`,
      ownMean !== undefined && `The mean of all that ${name} scored is ${grouped(ownMean, 3)}.`,
    ].filter(Boolean);
    return sentences.length > 0 ? sentences.join(' ') : [];
  });
}
