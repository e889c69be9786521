import type { ComparisonInContext } from '../../core/comparison.ts';
import { isGated, type Overall } from '../../core/overall.ts';
import { count, examples, grouped } from '../../text/phrases.ts';
import type { Tone } from '../document.ts';
import { badgeOf } from './badge.ts';
import { verdictSentences } from './words.ts';

export interface Headline {
  badge: string;
  tone: Tone;
  text: string;
}

/** The answer to a whole command, in one sentence. */
export function overallWords(comparisons: ComparisonInContext[], { lead }: Pick<Overall, 'lead'>): Headline {
  const leading = comparisons[lead] as ComparisonInContext;
  const text = comparisons.length > 1 ? sentenceOnAll(comparisons, leading) : verdictSentences(leading)[0];
  return { ...badgeOf(leading), text };
}

function sentenceOnAll(comparisons: ComparisonInContext[], leading: ComparisonInContext): string {
  const { plan, saving, verdict, baseline, candidate } = leading;
  const failing = comparisons.filter(({ met }) => !met).map((each) => each.candidate.variant);
  if (isGated(leading))
    return `${grouped(comparisons.length - failing.length)} of ${count(comparisons.length, 'candidate')} pass the gate.`;
  if (verdict !== 'adopt') return `Keep ${baseline.variant}: no candidate is adopted.`;
  const why = saving ? 'which saves most of those adopted' : 'the first in the ranking that is adopted';
  const unmet =
    plan.require && failing.length > 0
      ? ` But --require ${plan.require} does not hold for ${examples(failing)}.`
      : '';
  return `Ship ${candidate.variant}, ${why}.${unmet}`;
}
