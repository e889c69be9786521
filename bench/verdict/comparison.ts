import type { Random } from '../../src/stats/random.ts';
import { nextNeed } from '../../src/verdict/assess.ts';
import { judge } from '../../src/verdict/judge.ts';
import type { Pair, Stages } from '../../src/verdict/pairs.ts';
import { type Plan, plannedRepeats, sampleSizes } from '../../src/verdict/plan.ts';
import type { Verdict } from '../../src/verdict/verdict.ts';
import { MARGIN } from './edits.ts';
import { type ByKind, byKind, ERROR_KINDS } from './kinds.ts';
import { countErrors, fire, type Variant } from './sets.ts';

/** A variant's replies: each is drawn once and kept, as in the reply store. */
export interface Series {
  variant: Variant;
  calls: number;
  replies: (at: number, repeats: number) => ByKind<number>[];
}

export function series(variant: Variant, random: Random): Series {
  const stored = variant.map((): ByKind<number>[] => []);
  const made: Series = {
    variant,
    calls: 0,
    replies(at, repeats) {
      const [each, kept] = [variant[at], stored[at]];
      if (!each || !kept) return [];
      for (; kept.length < repeats; made.calls++) {
        kept.push(byKind((kind) => countErrors(each[kind], fire(each[kind], random))));
      }
      return kept.slice(0, repeats);
    },
  };
  return made;
}

export function planFor(cases: number, settings: Partial<Plan> = {}): Plan {
  return {
    question: 'gain',
    repeats: plannedRepeats(cases, settings.question ?? 'gain'),
    fixed: false,
    sizes:
      (settings.question ?? 'gain') === 'gain' && !settings.fixed
        ? sampleSizes(Array(cases).fill(1))
        : undefined,
    margin: MARGIN,
    mayWiden: true,
    deterministic: false,
    candidates: 1,
    ...settings,
  };
}

/** The loop of `mihenk compare`. A `fresh` baseline means that the stored one is aged. */
export function compare(plan: Plan, baseline: Series, candidate: Series, fresh?: Series): Verdict {
  const trial: Stages = {};
  for (let need = nextNeed(plan, trial); need; need = nextNeed(plan, trial)) {
    const { stage, repeats, size } = need;
    const before = stage === 'recheck' && fresh ? fresh : baseline;
    trial[stage] = [...baseline.variant.keys()]
      .slice(0, size)
      .map((at) => pair(before, candidate, at, repeats, fresh !== undefined && stage === 'main'));
  }
  return judge(plan, trial);
}

export function pair(before: Series, after: Series, at: number, repeats: number, aged = false): Pair {
  const [baseline, candidate] = [before.replies(at, repeats), after.replies(at, repeats)];
  return {
    id: String(at),
    maxima: byKind((kind) => before.variant[at]?.[kind].assertions ?? 0),
    identical: false,
    baseline,
    candidate,
    aged,
    varies: { baseline: !isSteady(baseline), candidate: !isSteady(candidate) },
  };
}

function isSteady(replies: ByKind<number>[]): boolean {
  return replies.every((reply) => ERROR_KINDS.every((kind) => reply[kind] === replies[0]?.[kind]));
}
