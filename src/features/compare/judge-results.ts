import { type ReplyFacts, timingOf } from '../../calls/reply-facts.ts';
import { type Case, casesById } from '../../cases/case.ts';
import { type Comparison, judgeEvidence, type Paired } from '../../core/comparison.ts';
import { type Evidence, scoreStages } from '../../core/evidence.ts';
import type { RepeatPair } from '../../core/pairs.ts';
import { InputError } from '../../errors.ts';
import { chooseScore } from '../../sources/results/chosen-score.ts';
import type { Tries } from '../../sources/results/pairing.ts';
import { pairCases, type Side, withLackingRepeats } from '../../sources/results/pairing.ts';
import type { Result } from '../../sources/results/result.ts';
import { mean, sum, tally } from '../../stats/descriptive.ts';
import type { ScoreScale } from '../../tasks/scored/scale.ts';
import { outputTask, withScores } from '../../tasks/scored/task.ts';
import { digest } from '../../text/digest.ts';
import { clip, count, grouped } from '../../text/phrases.ts';
import { isYes } from '../../verdict/answer.ts';
import { judge } from '../../verdict/judge.ts';
import { bySide, SIDES, type Sides } from '../../verdict/pairs.ts';
import { DEFAULT_MARGIN, type Plan } from '../../verdict/plan.ts';
import { reachOf } from '../../verdict/reach.ts';
import type { Verdict } from '../../verdict/verdict.ts';
import { sliceNames } from './asked.ts';

export interface Terms extends Pick<Plan, 'question' | 'saving' | 'waived'> {
  score?: string;
  lowerIsBetter?: boolean;
  margin?: number;
}

/** A candidate's verdict, with what it was reached on. */
export interface JudgedResults {
  comparison: Comparison;
  evidence: Evidence;
}

/** Judges each further side against the first, by the rule for recordings. */
export function judgeResults(
  sides: Side[],
  terms: Terms,
): { judged: JudgedResults[]; cases: Map<string, Case> } {
  const { scale, others } = chooseScore(sides, terms);
  const paired = pairCases(sides);
  const task = withScores(outputTask, [scale]);
  const cases = casesById(
    paired.map(({ id, input: query, slices, cluster }, serial) => ({
      kind: 'output',
      serial,
      id,
      query,
      standing: 'train' as const,
      slices,
      cluster,
      task,
    })),
  );
  const waived = sliceNames([...cases.values()], terms.waived);
  const judged = sides.slice(1).map((candidate, index) => {
    const both = { baseline: sides[0] as Side, candidate };
    const own = paired
      .map(({ id, tries }) => ({ id, baseline: tries[0] ?? [], candidate: tries[index + 1] ?? [] }))
      // A named score may be given to some cases only.
      .filter((pair) =>
        SIDES.some((side) => pair[side].some(({ scores, failed }) => failed || scale.label in scores)),
      );
    return judgePair(both, withLackingRepeats(both, own), cases, scale, {
      ...terms,
      waived,
      others,
      candidates: sides.length - 1,
    });
  });
  return { judged, cases };
}

function judgePair(
  sides: Sides<Side>,
  all: Tries[],
  cases: Map<string, Case>,
  scale: ScoreScale,
  terms: Terms & Pick<Plan, 'candidates'> & { others: string[] },
): JudgedResults {
  const scoreOf = ({ scores, failed }: Result) => (failed ? undefined : scores[scale.label]);
  const scored = (tries: Result[]) => tries.filter((result) => scoreOf(result) !== undefined);
  const complete = all
    .map(({ id, ...tries }) => ({ id, ...bySide((side) => scored(tries[side])) }))
    .filter((pair) => pair.baseline.length > 0 && pair.candidate.length > 0);
  if (complete.length === 0)
    throw new InputError(`No case has a score in both ${sides.baseline.name} and ${sides.candidate.name}.`);
  const recorded = bySide((side) => complete.reduce((most, pair) => Math.max(most, pair[side].length), 0));
  const { question, saving, candidates, waived = [], margin } = terms;
  const plan: Plan = {
    question,
    saving,
    candidates,
    recorded,
    repeats: Math.min(recorded.baseline, recorded.candidate),
    fixed: true,
    margin: margin ?? DEFAULT_MARGIN * scale.usualShare,
    mayWiden: margin === undefined,
    deterministic: false,
    policiesLeftOut: false,
    waived: waived.length > 0 ? waived : undefined,
  };
  /** `holes` gives each side's value where it has none. */
  const pairsOf = (some: Tries[], holes?: Sides<number>) =>
    some.map(
      ({ id, ...tries }): RepeatPair => ({
        id,
        identical: false,
        aged: false,
        ...bySide((side) =>
          (tries[side].length > 0
            ? tries[side]
            : tries[side === 'baseline' ? 'candidate' : 'baseline'].map(() => undefined)
          ).map((result) => {
            const decision = {
              kind: 'output',
              scores: { score: (result && scoreOf(result)) ?? holes?.[side] ?? 0 },
              text: result?.output,
            };
            return { decision, replies: [] };
          }),
        ),
        // What was saved is measured on the calls that were made.
        ...(saving && {
          spent: bySide((side) =>
            SIDES.every((each) => scored(tries[each]).length > 0)
              ? scored(tries[side]).map((result) => result[saving] ?? null)
              : [0],
          ),
        }),
      }),
    );
  const evidence: Evidence = {
    ...bySide((side) => ({
      name: sides[side].name,
      source: sides[side].tool,
      fingerprint: '',
      facts: factsIn(complete.map((pair) => pair[side])),
    })),
    plan,
    measured: 'as-written',
    cases: [],
    stages: { main: pairsOf(complete) },
    warnings: SIDES.flatMap((side) =>
      warningsOn(
        complete.length,
        sides[side],
        all.map((pair) => pair[side]),
        scoreOf,
        scale.label,
      ),
    ),
  };
  const judged = judgeEvidence(evidence, cases);
  const paired: Paired = {
    cases: complete.length,
    of: all.length,
    failed: bySide((side) => sum(all.map((pair) => pair[side].length - scored(pair[side]).length))),
    absent: bySide((side) => all.filter((pair) => pair[side].length === 0).length),
    otherScores: terms.others,
    scale: [scale.low, scale.high],
  };

  const [best, worst] = scale.isLoss ? [scale.low, scale.high] : [scale.high, scale.low];
  const hasHoles = SIDES.some((side) => paired.failed[side] + paired.absent[side] > 0);
  const extremes = (
    hasHoles
      ? [
          { baseline: best, candidate: worst },
          { baseline: worst, candidate: best },
        ]
      : []
  ).map((holes) => judge(plan, scoreStages({ main: pairsOf(all, holes) }, cases)));
  if (judged.gate === 'passed' && extremes.some(({ gate }) => gate !== 'passed') && question === 'not-worse')
    judged.gate = 'could-not-tell';
  if (!standsEitherWay(plan, judged, extremes)) {
    Object.assign(
      judged,
      { verdict: 'not-shown', reason: 'missing-results' },
      judged.gate && { gate: 'could-not-tell' },
      judged.noHarm && { noHarm: false },
    );
  }
  if (['no-difference', 'may-not-carry-over'].includes(judged.reason) && !judged.gate)
    paired.reach = reachOf(plan, scoreStages(evidence.stages, cases).main ?? []);
  return {
    evidence,
    comparison: {
      ...judged,
      paired,
      id: digest([judged.changes, plan]).replace(/[-_]/g, '').slice(0, 10),
      skipped: [],
      holdoutCases: 0,
    },
  };
}

/** Whatever is claimed must hold if every missing result went against the candidate, and if every one went for it. */
function standsEitherWay(plan: Plan, seen: Verdict, extremes: Verdict[]): boolean {
  const claim = (each: Verdict) =>
    isYes(plan, each)
      ? 'yes'
      : (each.gate ? each.gate === 'harm-found' : each.verdict !== 'not-shown')
        ? 'no'
        : undefined;
  if (claim(seen) !== undefined) return extremes.every((other) => claim(other) === claim(seen));
  // "Within the noise" is a claim too, if they could make it either a gain or a loss.
  return !['yes', 'no'].every((answer) => extremes.some((other) => claim(other) === answer));
}

/** Costs are for as many repeats as the fullest case has, which is what a summary divides by. */
function factsIn(rows: Result[][]): ReplyFacts {
  const repeats = rows.reduce((most, { length }) => Math.max(most, length), 0);
  const cost = repeats * sum(rows.map((row) => mean(row.map((result) => result.cost ?? Number.NaN))));
  const last = timingOf(rows.flat().flatMap(({ latency }) => latency ?? []));
  return {
    changedRate: null,
    tokens: null,
    cost: Number.isNaN(cost) ? null : cost,
    latency: { first: null, last },
  };
}

function warningsOn(
  paired: number,
  { name, notes = [], tool }: Side,
  rows: Result[][],
  scoreOf: (result: Result) => number | undefined,
  score: string,
): string[] {
  const lost = rows.flat().filter((result) => scoreOf(result) === undefined);
  const absent = rows.filter((row) => row.length === 0).length;
  const own = rows
    .map((row) => row.flatMap((result) => scoreOf(result) ?? []))
    .filter((row) => row.length > 0);
  const asZero =
    tool === 'promptfoo' && ['pass', 'score'].includes(score)
      ? `, or ${grouped(sum(own.flat()) / rows.flat().length, 3)} with the rest as 0, as promptfoo counts them`
      : '';
  const why = tally(
    lost.map(({ failed = 'it has no such score' }) => clip(failed.replace(/\s+/g, ' '), 120)),
  )[0]?.[0];
  const sentences = [
    lost.length > 0 &&
      `${name} has no score for ${grouped(lost.length)} of ${count(rows.flat().length, 'call')} (${why}).`,
    absent > 0 &&
      `${name} lacks ${count(absent, 'case')} of the other, or checks ${absent === 1 ? 'it' : 'them'} otherwise.`,
    (lost.length > 0 || own.length > paired) &&
      `The mean of all that ${name} scored is ${grouped(mean(own.map(mean)), 3)}${lost.length > 0 ? asZero : ''}.`,
  ].filter(Boolean);
  return [...notes.map((note) => `${name}: ${note}`), ...(sentences.length > 0 ? [sentences.join(' ')] : [])];
}
