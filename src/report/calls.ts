import type { DryRun, Spending } from '../project/session.ts';
import { count, dollars, examples, grouped } from '../text/phrases.ts';
import { type Block, type Document, sentences } from './document.ts';

/** The small print: what was skipped, and whether a stand-in model answered. */
export function describeFootnotes(summaries: { source: string }[], skipped: string[]): Block[] {
  const notes = [
    skipped.length > 0 && `Skipped for lack of candidates or labels: ${examples(skipped)}.`,
    summaries.some(({ source }) => source === 'builtin:keywords') &&
      'builtin:keywords matches words; it is no language model.',
  ];
  return sentences(notes, 'quiet');
}

export function describeCalls({ calls, spent }: Spending): string {
  if (calls === 0) return 'No new calls';
  return `${count(calls, 'new call')}${spent === null ? ', price unknown' : spent > 0 ? `, ${dollars(spent)}` : ''}`;
}

export function describeDryRun({ calls, cases, repeats, tokens, cost, most, notes }: DryRun): Document {
  const worst =
    most && most.calls > calls
      ? [
          `At the very most: ${count(most.calls, 'new call')}${most.cost ? `, about ${dollars(most.cost)}` : ''}.`,
        ]
      : [];
  const noted = sentences([...notes, ...worst]);
  const heading: Block = {
    type: 'heading',
    text: `Dry run · ${count(cases, 'case')} × ${count(repeats, 'repeat')}`,
  };
  if (calls === 0) {
    const more = worst.length > 0 ? ', but it may go on to make new calls' : '';
    return [heading, { type: 'text', text: `All of these replies are stored already${more}.` }, ...noted];
  }
  return [
    heading,
    {
      type: 'table',
      align: 'll',
      rows: [
        ['new calls', grouped(calls)],
        ['input tokens', `about ${grouped(tokens.input)}`],
        ['output tokens', `about ${grouped(tokens.output)}, more if the model reasons`],
        ['price', cost === null ? 'unknown; give the variant a "price"' : `about ${dollars(cost)}`],
      ],
    },
    ...noted,
    { type: 'text', tone: 'quiet', text: 'Nothing was sent. Run it without --dry-run to go ahead.' },
  ];
}
