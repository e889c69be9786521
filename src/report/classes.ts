import { type ClassTotals, confusionsOf } from '../tasks/answer/class-totals.ts';
import { clip, grouped, percent } from '../text/phrases.ts';
import type { Block } from './document.ts';
import { amount } from './numbers.ts';

const CLASSES_SHOWN = 12;

/** Each class's precision and recall or, where there are many, those of the weakest. */
export function describeClasses({ classes = [] }: ClassTotals): Block[] {
  if (classes.length === 0) return [];
  const isCut = classes.length > CLASSES_SHOWN;
  const shown = isCut ? classes.toSorted((a, b) => a.f1 - b.f1).slice(0, CLASSES_SHOWN - 2) : classes;
  const rows = shown.map(({ name, cases, precision, recall }) => [
    clip(name, 50),
    grouped(cases),
    percent(precision, 1),
    percent(recall, 1),
  ]);
  const title = isCut ? `weakest ${shown.length} of ${classes.length} classes` : 'class';
  return [{ type: 'table', head: [title, 'cases', 'precision', 'recall'], rows }];
}

export function describeConfusions(totals: ClassTotals, most: number): Block[] {
  const rows = confusionsOf(totals)
    .slice(0, most)
    .map(({ expected, given, cases }) => [clip(expected, 50), clip(given, 50), amount(cases)]);
  return rows.length > 0
    ? [{ type: 'table', align: 'llr', head: ['commonest confusions', 'taken for', 'cases'], rows }]
    : [];
}
