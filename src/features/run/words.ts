import { describeCalls, describeFootnotes } from '../../report/calls.ts';
import { describeClasses } from '../../report/classes.ts';
import type { Document } from '../../report/document.ts';
import { sentences } from '../../report/document.ts';
import { amount } from '../../report/numbers.ts';
import { describeUnusable, summaryRows, warningsAbout } from '../../report/summary.ts';
import { count, grouped, percent, shellWord } from '../../text/phrases.ts';
import { totalOf } from '../../verdict/measure.ts';
import type { RunResult } from './run.ts';
export function describeRun(result: RunResult): Document {
  const { variant, cases, repeats, measures, most, unlabelled } = result;
  const errors = measures.flatMap(({ name, label }) => {
    const [total, top = 0] = [totalOf(result, name), most[name]];
    return top > 0 ? [[label, `${amount(total)} of ${grouped(top)} (${percent(total / top, 1)})`]] : [];
  });
  const unscored = unlabelled > 0 ? ` ${count(unlabelled, 'unlabelled candidate')} went unscored.` : '';
  return [
    {
      type: 'heading',
      text: `${variant} on ${result.source} · ${count(cases, 'case')} × ${count(repeats, 'repeat')}`,
    },
    ...sentences(warningsAbout(result), 'warning'),
    { type: 'table', align: 'll', rows: [...errors, ...summaryRows([result])] },
    ...describeClasses(result),
    ...describeUnusable(result, measures),
    {
      type: 'text',
      tone: 'quiet',
      text: `Counts are means per repeat.${unscored} ${describeCalls(result)}.`,
    },
    ...describeFootnotes([result], result.skipped),
    result.casesPassed < cases
      ? { type: 'next', command: `mihenk explain ${shellWord(variant)}`, why: 'see what goes wrong' }
      : {
          type: 'next',
          command: `mihenk sweep ${shellWord(variant)} --temperature 0,0.5,1`,
          why: 'test its settings',
        },
  ];
}
