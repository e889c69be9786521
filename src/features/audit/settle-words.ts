import type { Document } from '../../report/document.ts';
import { count, examples, grouped } from '../../text/phrases.ts';
import type { Finding } from './audit.ts';
import { stakeWords } from './words.ts';

const SUBJECTS_SHOWN = 10;

export interface Settling {
  /** The findings that were settled, in order. `cases` are those whose labels changed. */
  settled: { id: string; choice: string; cases: string[] }[];
  /** Findings that were skipped or not reached. */
  remaining: number;
}

export function describeFinding(finding: Finding, place: number, of: number): Document {
  const { text, products, cases, choices, decisive } = finding;
  const rows = products
    .slice(0, SUBJECTS_SHOWN)
    .map((one) => [`  ${one.label ?? ''}`, cases.length > 1 ? `${one.case}: ${one.name}` : one.name]);
  if (products.length > rows.length) rows.push(['', `and ${grouped(products.length - rows.length)} more`]);
  const stake = `${stakeWords(finding)}${decisive ? ' That verdict rests on it.' : ''}`;
  const options = choices.map((choice, index) => [`  ${index + 1}`, choice.id, choice.text]);
  return [
    { type: 'heading', text: `Finding ${grouped(place)} of ${grouped(of)}` },
    { type: 'text', text: `${text} ${stake}`.trim() },
    ...(rows.length > 0 ? [{ type: 'table' as const, align: 'll', rows }] : []),
    { type: 'table', align: 'lll', rows: options },
    {
      type: 'text',
      tone: 'quiet',
      text: 'Type a number or its word, with "# reason" if you like; or skip, undo or quit.',
    },
  ];
}

export function describeSettling({ settled, remaining }: Settling): Document {
  const cases = [...new Set(settled.flatMap((one) => one.cases))];
  return [
    { type: 'heading', text: `Settled ${count(settled.length, 'finding')} · ${grouped(remaining)} left` },
    { type: 'text', text: cases.length > 0 ? `Labels changed in ${examples(cases)}.` : 'No label changed.' },
    cases.length > 0
      ? { type: 'next', command: 'mihenk history', why: 'see past verdicts under the new labels' }
      : { type: 'next', command: 'mihenk audit' },
  ];
}
