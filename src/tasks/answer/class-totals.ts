import { mean, sum } from '../../stats/descriptive.ts';
import { cohenKappa } from '../../stats/kappa.ts';
import { examples, percent } from '../../text/phrases.ts';
import type { Unusable } from '../common/decision.ts';
import type { DecidedCase } from '../common/task.ts';
import type { Answer, AnswerCase } from './case.ts';
import { expectedClass } from './classes.ts';

/** Where a reply that names no class, or is unusable, is counted. */
export const NO_CLASS = '(no class)';

export interface ClassFigures {
  name: string;
  cases: number;
  /** 0 for a class that was never given. */
  precision: number;
  recall: number;
  f1: number;
}

/** Over all repeats. Absent where the set has no classes. */
export interface ClassTotals {
  /** Those that a case has or a reply gave. */
  classes?: ClassFigures[];
  /** By expected class, then by the class given: cases a repeat. */
  confusion?: Record<string, Record<string, number>>;
  macroF1?: number;
}

export function givenClass({ classes }: AnswerCase, decision: Answer | Unusable): string {
  return (decision.kind === 'answer' && classes?.named(decision.text)) || NO_CLASS;
}

export function classTotals(
  decided: DecidedCase<AnswerCase, Answer | Unusable>[],
  { repeats }: { repeats: number },
): ClassTotals & { kappa?: number | null } {
  const names = [...(decided[0]?.case.classes?.names ?? []), NO_CLASS];
  const places = new Map(names.map((name, at) => [name, at]));
  const table = names.map(() => names.map(() => 0));
  for (const { case: testCase, decisions } of names.length > 1 ? decided : []) {
    const row = table[places.get(expectedClass(testCase) ?? '') ?? -1];
    for (const decision of row ? decisions : [])
      ((row as number[])[places.get(givenClass(testCase, decision)) as number] as number)++;
  }
  const classes = names.slice(0, -1).flatMap((name, at) => {
    const [right = 0, wanted, given] = [
      table[at]?.[at],
      sum(table[at] ?? []),
      sum(table.map((row) => row[at] ?? 0)),
    ];
    if (wanted + given === 0) return [];
    return {
      name,
      cases: wanted / repeats,
      precision: right / (given || 1),
      recall: right / (wanted || 1),
      f1: (2 * right) / (wanted + given),
    };
  });
  if (classes.length === 0) return {};
  const cells = (row: number[]) =>
    Object.fromEntries(row.flatMap((times, at) => (times > 0 ? [[names[at], times / repeats]] : [])));
  return {
    classes,
    confusion: Object.fromEntries(
      table.flatMap((row, at) => (sum(row) > 0 ? [[names[at], cells(row)]] : [])),
    ),
    macroF1: mean(classes.map(({ f1 }) => f1)),
    kappa: cohenKappa(table),
  };
}

/** The cells off the diagonal, the fullest first. */
export function confusionsOf({
  confusion = {},
}: ClassTotals): { expected: string; given: string; cases: number }[] {
  return Object.entries(confusion)
    .flatMap(([expected, row]) =>
      Object.entries(row).flatMap(([given, cases]) => (given === expected ? [] : { expected, given, cases })),
    )
    .sort((a, b) => b.cases - a.cases);
}

/** A variant that names no class, or one class throughout, has not understood the task. */
export function classWarning({
  variant,
  classes = [],
  confusion = {},
}: ClassTotals & { variant: string }): string | undefined {
  const all = sum(classes.map(({ cases }) => cases));
  const share = (name: string) =>
    sum(Object.values(confusion).map((row) => (Object.hasOwn(row, name) ? (row[name] as number) : 0))) / all;
  if (share(NO_CLASS) > 0.5)
    return `${percent(share(NO_CLASS))} of the replies of ${variant} name no class. Ask for one with {{ classes }} in the prompt or with "schema: classes", or give it a parser.`;
  const stock = all >= 10 && classes.find(({ name, cases }) => share(name) >= 0.9 && cases / all < 0.7);
  return stock
    ? `${variant} gave ${percent(share(stock.name))} of the cases the same class, ${examples([stock.name])}. It may be ignoring the input.`
    : undefined;
}
