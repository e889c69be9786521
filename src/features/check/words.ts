import type { Block, Document } from '../../report/document.ts';
import { examples, grouped, shellWord } from '../../text/phrases.ts';
import type { Checked } from './check.ts';

export function describeCheck({
  cases,
  assertions,
  unlabelled,
  skipped,
  variants,
  warnings,
}: Checked): Document {
  const rows = [
    [
      'cases',
      `${grouped(cases.train)} train, ${grouped(cases.seen)} seen, ${grouped(cases.holdout)} holdout`,
    ],
    [
      'assertions',
      `${grouped(assertions.accept)} accept, ${grouped(assertions.reject)} reject${cases.holdout > 0 ? ', with those of the holdout' : ''}`,
    ],
    ['unlabelled', grouped(unlabelled)],
    ...(skipped.length > 0 ? [['skipped', `${examples(skipped)} (no candidates or no labels)`]] : []),
    ...variants.map(({ name, source }, index) => [index === 0 ? 'variants' : '', `${name} (${source})`]),
  ];
  const text = `The project is sound${cases.holdout > 0 ? ', and no variant gives the holdout away' : ''}.`;
  return [
    { type: 'heading', badge: 'OK', tone: 'good', text },
    { type: 'table', align: 'll', rows },
    ...warnings.map((text): Block => ({ type: 'text', tone: 'warning', text })),
    nextStep(),
  ];

  function nextStep(): Block {
    const [a, b] = variants.map(({ name }) => shellWord(name));
    if (cases.train + cases.seen === 0) return { type: 'next', command: 'mihenk label' };
    if (!a) return { type: 'next', command: 'mihenk init', why: 'add variants to measure' };
    if (assertions.accept + assertions.reject === 0 && b)
      return { type: 'next', command: `mihenk compare ${a} ${b}` };
    if (cases.holdout === 0)
      return { type: 'next', command: 'mihenk split', why: 'a case that has been run cannot be held out' };
    return { type: 'next', command: b ? `mihenk compare ${a} ${b}` : `mihenk run ${a}` };
  }
}
