import type { Case } from '../golden/schema.ts';
import { ERROR_KINDS } from '../score/errors.ts';
import { scoreAll } from '../score/scores.ts';
import type { Summary } from '../score/summary.ts';
import { sum } from '../stats/descriptive.ts';
import { UNUSABLE_KINDS, type UnusableKind } from '../variants/decision.ts';
import { type Evidence, type Measured, scoreStages } from './evidence.ts';
import { judge } from './judge.ts';
import type { Plan } from './trial.ts';
import type { Verdict } from './verdict.ts';

/** A verdict with both variants' summaries. */
export interface Assessment extends Verdict {
  baseline: Summary;
  candidate: Summary;
  measured: Measured;
  plan: Plan;
  /** Cases in which both variants send the same request. */
  identicalCases: number;
  /** The kind of unusable reply behind most of the change in errors, if one is. */
  cause?: UnusableKind;
  /** Set when the harm lies in a case whose labels go against the rest of the set. */
  doubt?: string;
  /** What `holdout confirm` said of this pair, if it was asked. */
  holdout?: 'confirmed' | 'contradicted' | 'inconclusive';
}

/** Scores the evidence on these cases' labels, as `relabelled` gives them. It calls no model. */
export function assess(evidence: Evidence, cases: Map<string, Case>): Assessment {
  const { plan, measured, stages } = evidence;
  const pairs = (stages.main ?? []).filter(({ id }) => cases.has(id));
  const summary = (side: 'baseline' | 'candidate'): Summary => ({
    variant: evidence[side].name,
    source: evidence[side].source,
    ...scoreAll(
      pairs.map((pair) => ({
        case: cases.get(pair.id) as Case,
        decisions: pair[side].map((used) => used.decision),
      })),
    ),
    calls: 0,
    ...evidence[side].facts,
  });
  const [baseline, candidate] = [summary('baseline'), summary('candidate')];
  return {
    ...judge(plan, scoreStages(stages, cases)),
    baseline,
    candidate,
    measured,
    plan,
    identicalCases: pairs.filter((pair) => pair.identical).length,
    cause: unusableCause(baseline, candidate),
  };
}

function unusableCause(a: Summary, b: Summary): UnusableKind | undefined {
  const all = sum(ERROR_KINDS.map((kind) => b[kind] - a[kind]));
  const unusable = sum(ERROR_KINDS.map((kind) => b.unusableErrors[kind] - a.unusableErrors[kind]));
  if (all === 0 || unusable / all < 0.5) return undefined;
  const shift = (kind: UnusableKind) =>
    Math.sign(all) * (b.unusable[kind] / b.repeats - a.unusable[kind] / a.repeats);
  return UNUSABLE_KINDS.reduce((most, kind) => (shift(kind) > shift(most) ? kind : most));
}
