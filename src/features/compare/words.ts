import type { ComparisonInContext } from '../../core/comparison.ts';
import { isGated } from '../../core/overall.ts';
import type { Ranking } from '../../core/ranking.ts';
import { describeCalls, describeFootnotes } from '../../report/calls.ts';
import { type Block, type Document, proseOf, sentences } from '../../report/document.ts';
import { badgeOf } from '../../report/verdict/badge.ts';
import { describeVerdict } from '../../report/verdict/document.ts';
import { describeRanking } from '../../report/verdict/ranking.ts';
import { verdictView } from '../../report/verdict/view.ts';
import { count, dollars } from '../../text/phrases.ts';
import type { CompareSpending } from './result.ts';

/** A comparison's result, whichever way it was reached. Files of results spend nothing. */
type Result = ComparisonInContext & { headline: string } & Partial<CompareSpending>;

type Ranked = Result & Ranking & { comparisons: ComparisonInContext[] };

/** What `compare` prints. */
export function describeCompared(result: Result | Ranked): Document {
  if ('comparisons' in result) return describeRanked(result);
  const view = verdictView(result);
  return [...describeVerdict(view), ...describeSpending(result), ...view.footnotes, ...view.next];
}

/** For several candidates: what to ship, the ranking, and a line on each. */
function describeRanked(result: Ranked): Document {
  const { comparisons, baseline, headline } = result;
  const views = result.ranking
    .flatMap((name) => comparisons.find(({ candidate }) => candidate.variant === name) ?? [])
    .map((each) => verdictView(each));
  const once = (texts: string[]) => [...new Set(texts)];
  const scope = `${count(comparisons.length, 'candidate')} against ${baseline.variant}, with the bar raised for that many`;
  return [
    { type: 'heading', ...(!isGated(result) && badgeOf(result)), text: headline },
    { type: 'text', tone: 'quiet', text: scope },
    ...sentences(once(views.flatMap(({ warnings }) => warnings)), 'warning'),
    ...describeRanking(result, comparisons),
    {
      type: 'list',
      items: views.map(({ candidate, decision }) =>
        decision.includes(candidate) ? decision : `${candidate}: ${decision}`,
      ),
    },
    ...sentences(once(views.flatMap(({ doubt }) => doubt ?? [])), 'warning'),
    ...sentences(once(proseOf(views.flatMap(({ unusable }) => unusable))), 'warning'),
    ...describeSpending(result),
    ...describeFootnotes([baseline, ...comparisons.map(({ candidate }) => candidate)], result.skipped),
    ...(views.find(({ candidate }) => candidate === result.candidate.variant)?.next ?? []),
  ];
}

function describeSpending({ plan, calls, spent = null, saved }: Result): Block[] {
  if (calls === undefined || !saved) return [];
  const money = saved.cost ? ` and ${dollars(saved.cost)}` : '';
  const isSaving = !plan.fixed && calls > 0 && saved.calls > 0;
  const saving = isSaving
    ? ` Saved ${count(saved.calls, 'call')}${money} against 5 fresh repeats of each side.`
    : '';
  return sentences([`Counts are means per repeat. ${describeCalls({ calls, spent })}.${saving}`], 'quiet');
}
