import type { Comparison } from '../../core/comparison.ts';
import type { Ranking } from '../../core/ranking.ts';
import { leadOf } from '../../core/ranking.ts';
import { describeCalls, describeFootnotes } from '../../report/calls.ts';
import type { Block, Document } from '../../report/document.ts';
import { proseOf, sentences } from '../../report/document.ts';
import { isBlocked, VERDICT_BADGES } from '../../report/verdict/badge.ts';
import { describeVerdict } from '../../report/verdict/document.ts';
import { describeRanking } from '../../report/verdict/ranking.ts';
import type { VerdictView } from '../../report/verdict/view.ts';
import { verdictView } from '../../report/verdict/view.ts';
import { count, dollars, grouped } from '../../text/phrases.ts';
import type { CompareManyResult, CompareResult, CompareSpending } from './compare.ts';

/** What `compare` prints. */
export function describeComparison(result: CompareResult): Document {
  const view = verdictView(result);
  return [...describeVerdict(view), describeSpending(result, result), ...view.footnotes, ...view.next];
}

/** What `compare` prints for several candidates: what to ship, the ranking, and a line on each. */
export function describeComparisons(
  result: CompareManyResult | (Ranking & { comparisons: Comparison[] }),
): Document {
  const comparisons: Comparison[] = result.comparisons;

  const first = (name: string) => comparisons.find(({ candidate }) => candidate.variant === name) ?? [];
  const ordered = result.ranking.flatMap(first);
  const gated = comparisons.some(({ gate, saving }) => gate && !saving);
  const lead =
    leadOf(
      result,
      comparisons.filter((each) => !isBlocked(each)),
    ) ?? (ordered[0] as Comparison);
  const winner = lead.verdict === 'adopt' && !isBlocked(lead) ? lead : undefined;
  const views = ordered.map((each) => verdictView(each));
  const leadView = views[ordered.indexOf(lead)] as VerdictView;
  const [baseline, candidates] = [lead.baseline.variant, count(comparisons.length, 'candidate')];
  const failing = views.filter(({ failed }) => failed).length;
  const why = winner?.saving
    ? 'which saves most of those adopted'
    : 'the first in the ranking that is adopted';
  const heading: Block = gated
    ? { type: 'heading', text: `${grouped(comparisons.length - failing)} of ${candidates} pass the gate.` }
    : winner
      ? { type: 'heading', ...VERDICT_BADGES.adopt, text: `Ship ${winner.candidate.variant}, ${why}.` }
      : {
          type: 'heading',
          ...VERDICT_BADGES['not-shown'],
          text: `Keep ${baseline}: no candidate is adopted.`,
        };
  const once = (texts: string[]) => [...new Set(texts)];
  return [
    heading,
    {
      type: 'text',
      tone: 'quiet',
      text: `${candidates} against ${baseline}, with the bar raised for that many`,
    },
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
    ...('calls' in result ? [describeSpending(result, lead)] : []),
    ...describeFootnotes([lead.baseline, ...comparisons.map(({ candidate }) => candidate)], lead.skipped),
    ...leadView.next,
  ];
}

function describeSpending(spending: CompareSpending, { plan }: Comparison): Block {
  const { calls, saved } = spending;
  const money = saved.cost ? ` and ${dollars(saved.cost)}` : '';
  const isSaving = !plan.fixed && calls > 0 && saved.calls > 0;
  const saving = isSaving
    ? ` Saved ${count(saved.calls, 'call')}${money} against 5 fresh repeats of each side.`
    : '';
  return {
    type: 'text',
    tone: 'quiet',
    text: `Counts are means per repeat. ${describeCalls(spending)}.${saving}`,
  };
}
