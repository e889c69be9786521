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
  const namesOf = (some: ComparisonInContext[]) => some.map((each) => each.candidate.variant);
  const failing = namesOf(comparisons.filter(({ met }) => !met));
  const adopted = namesOf(comparisons.filter((each) => each.verdict === 'adopt'));
  if (isGated(leading))
    return `${grouped(comparisons.length - failing.length)} of ${count(comparisons.length, 'candidate')} pass the gate.`;
  if (adopted.length === 0) return `Keep ${baseline.variant}: no candidate is adopted.`;
  if (verdict !== 'adopt')
    return `--require ${plan.require} does not hold for ${examples(failing)}, though ${examples(adopted)} ${adopted.length === 1 ? 'is' : 'are'} adopted.`;
  return `Ship ${candidate.variant}, ${saving ? 'which saves most of those adopted' : 'the first in the ranking that is adopted'}.`;
}
