import { describeCalls } from '../../report/calls.ts';
import { type Block, type Document, sentences } from '../../report/document.ts';
import { signed } from '../../report/numbers.ts';
import { VERDICT_BADGES } from '../../report/verdict/badge.ts';
import { describeVerdict } from '../../report/verdict/document.ts';
import { verdictView } from '../../report/verdict/view.ts';
import { clip, grouped, shellWord } from '../../text/phrases.ts';
import type { Improvement } from './improve.ts';

const EXAMPLES_SHOWN = 5;

export function describeImprovement(result: Improvement): Document {
  const { baseline, variant, prompt, examples, comparison, reason } = result;
  const spending = sentences([`${describeCalls(result)}.`], 'quiet');
  const explain: Block = {
    type: 'next',
    command: `mihenk explain ${shellWord(baseline)}`,
    why: 'see what is wrong; or name a strong model with --proposer',
  };
  const allowMore: Block = {
    type: 'next',
    command: `mihenk improve ${shellWord(baseline)} --max-calls N`,
    why: 'with more calls; stored replies are reused',
  };
  if (!comparison && reason === 'out-of-calls') {
    const text = 'The call limit ended the search before an edit had helped. Nothing was changed.';
    return [
      { type: 'heading', ...VERDICT_BADGES['not-shown'], text },
      ...(result.tried.length > 0 ? describeSearch(result) : []),
      ...spending,
      allowMore,
    ];
  }
  if (!comparison) {
    return [
      { type: 'heading', ...VERDICT_BADGES['not-shown'], text: 'No edit helped. Nothing was changed.' },
      ...describeSearch(result),
      ...spending,
      explain,
    ];
  }
  const view = verdictView(comparison);
  const scope = sentences(
    [`against ${baseline}, on cases that the search never saw · ${view.scope}`],
    'quiet',
  );
  if (variant) {
    const saved = `The variant ${variant} is in mihenk.yaml, with ${[prompt, examples].filter(Boolean).join(' and ')}.`;
    const sent =
      examples && 'The examples are cases of your set, word for word, and make every request longer.';
    return [
      ...describeVerdict(view).toSpliced(1, 1, ...scope),
      ...describeSearch(result),
      ...sentences([saved, sent]),
      ...spending,
      ...view.footnotes,
      ...view.next,
    ];
  }
  const mayPass = result.shortOfCalls && result.verdict === 'not-shown';
  // Advice that names a flag of `compare` is for variants that exist.
  const reasons = view.reasons.filter((text) => !/ --[a-z]/.test(text) && !/^About .* repeats/.test(text));
  const decision = /^(one-better|slice)/.test(reason)
    ? `Keep ${baseline}: the best edits mend some errors and add others.`
    : view.decision;
  return [
    ...describeVerdict({ ...view, reasons, decision: `${decision} Nothing was changed.` }).toSpliced(
      1,
      1,
      ...scope,
    ),
    ...sentences([
      reason === 'one-better-one-worse' &&
        'To search at what each kind of error costs you, set verdict.exchangeRate.',
      mayPass && 'The call limit cut this comparison short.',
    ]),
    ...describeSearch(result),
    ...spending,
    mayPass ? allowMore : explain,
  ];
}

/** Each edit that was tried, then the finalist's in full. */
function describeSearch({ tried, edits, diff }: Improvement): Block[] {
  if (tried.length === 0)
    return sentences(['There was none to try: the search saw no error that an edit could mend.']);
  const examples = edits.flatMap((edit) => (edit.kind === 'add-examples' ? edit.examples : []));
  const shown = examples
    .slice(0, EXAMPLES_SHOWN)
    .map(({ query, reply }) => `+ ${clip(query, 70)} → ${clip(reply, 40)}`.replace(/\s+/g, ' '));
  const text = [
    diff.trimEnd(),
    ...shown,
    examples.length > shown.length && `+ and ${examples.length - shown.length} more examples`,
  ]
    .filter(Boolean)
    .join('\n');
  return [
    {
      type: 'table',
      align: 'rlrrl',
      head: ['round', 'edit tried in the search', 'cases', 'change in errors', ''],
      rows: tried.map(({ round, name, cases, gain, won, harms }) => [
        String(round),
        clip(name, 64),
        grouped(cases),
        signed(-gain),
        won ? 'won' : harms && gain > 0 ? 'trade-off' : '',
      ]),
    },
    ...(text ? [{ type: 'verbatim', text } as const] : []),
  ];
}
