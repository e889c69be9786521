import type { Improvement } from '../jobs/improve/improve.ts';
import { clip, grouped, shellWord } from '../text/phrases.ts';
import { describeCalls } from './calls.ts';
import { type Block, type Document, sentences } from './document.ts';
import { signed } from './numbers.ts';
import { VERDICT_BADGES } from './verdict/badge.ts';
import { describeVerdict } from './verdict/document.ts';
import { verdictView } from './verdict/view.ts';

export function describeImprovement(result: Improvement): Document {
  const { baseline, variant, prompt, examples, diff, tried, cases, comparison } = result;
  const raced: Block = {
    type: 'table',
    align: 'lrrl',
    head: [`raced on the ${grouped(cases.proposing)} cases that propose`, 'cases', 'errors', ''],
    rows: tried.map((each) => [
      clip(each.name, 64),
      grouped(each.cases),
      signed(-each.gain),
      each.kept ? 'kept' : each.harms && each.gain > 0 ? 'trade-off' : '',
    ]),
  };
  const spending = sentences([`${describeCalls(result)}.`], 'quiet');
  const unchanged = 'Nothing was changed.';
  if (!comparison) {
    return [
      { type: 'heading', ...VERDICT_BADGES['not-shown'], text: `No edit helped. ${unchanged}` },
      ...(tried.length > 0
        ? [raced]
        : sentences([
            'There was none to try: the cases that propose show no error that an edit could mend.',
          ])),
      ...spending,
      {
        type: 'next',
        command: `mihenk explain ${shellWord(baseline)}`,
        why: 'see what is wrong; or name a strong model with --proposer',
      },
    ];
  }
  const view = verdictView(comparison);
  const [heading, , ...body] = describeVerdict(view);
  return [
    ...(variant
      ? [heading as Block]
      : [
          {
            type: 'heading',
            ...VERDICT_BADGES[result.verdict],
            text: `Keep ${baseline}: the best edits were not shown better on new cases. ${unchanged}`,
          } as const,
        ]),
    ...sentences([`against ${baseline}, on cases that the search never saw · ${view.scope}`], 'quiet'),
    // The verdict's own advice is for variants that exist.
    ...(variant ? body : body.filter((block) => block.type !== 'text' || block.tone === 'warning')),
    ...sentences([
      result.reason === 'one-better-one-worse' &&
        'They trade one kind of error for the other. To search at what each costs you, set verdict.exchangeRate.',
      result.reason === 'out-of-calls' &&
        'It shows a gain, but the calls ran out before its last checks. Raise --max-calls.',
      !variant && comparison.holdout === 'contradicted' && 'The holdout has found it worse.',
      !variant &&
        (comparison.plan.trial ?? 1) > 1 &&
        `The bar is raised, since ${comparison.plan.trial} finalists have now met these cases.`,
    ]),
    raced,
    ...(diff ? [{ type: 'verbatim', text: diff.trimEnd() } as const] : []),
    ...sentences([
      variant !== null &&
        `The variant ${variant} is in mihenk.yaml, with ${[prompt, examples].filter(Boolean).join(' and ')}.`,
    ]),
    ...spending,
    ...view.footnotes.filter(() => variant),
    ...(variant ? view.next : []),
  ];
}
