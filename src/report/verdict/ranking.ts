import type { Comparison } from '../../core/comparison.ts';
import type { Ranking } from '../../core/ranking.ts';
import { dollars, percent } from '../../text/phrases.ts';
import type { Measure } from '../../verdict/measure.ts';
import { type Block, sentences } from '../document.ts';
import { amount, price, signed } from '../numbers.ts';
import { badgeOf } from './badge.ts';
import { scatterPicture } from './pictures.ts';

/** Several candidates as one table and one picture. */
export function describeRanking({ standings, frontier }: Ranking, comparisons: Comparison[]): Block[] {
  const { plan, measures: all } = comparisons[0] as Comparison;
  const measures = all.filter(({ name }) => standings[0]?.totals[name] !== undefined);
  const most = Math.max(...standings.map(({ cases }) => cases));
  const maxima = comparisons.find(({ candidate }) => candidate.cases === most)?.changes ?? {};
  const isRelative = comparisons.some(({ differencesOnly }) => differencesOnly);
  const priced = standings.some(({ cost }) => cost);

  const rows = standings.map(({ variant, cases, totals, cost, nearBest, onFrontier }, index) => {
    const comparison = comparisons.find(({ candidate }) => candidate.variant === variant);
    const figure = ({ name }: Measure) =>
      isRelative
        ? signed(totals[name] ?? 0)
        : `${cases < most ? '~' : ''}${amount(totals[name] ?? 0)} (${percent((totals[name] ?? 0) / (maxima[name]?.assertions ?? 1), 1)})`;
    const notes = [
      index > 0 && nearBest && `${measures.length > 1 ? 'total ' : ''}not shown worse than 1`,
      frontier && onFrontier && 'on the frontier',
    ];
    return [
      String(index + 1),
      variant,
      comparison ? badgeOf(comparison).badge : 'baseline',
      ...measures.map(figure),
      ...(priced ? [price(cost && 1000 * cost)] : []),
      notes.filter(Boolean).join('; '),
    ];
  });
  const figures = [...measures.map(({ label }) => label), ...(priced ? ['1,000 cases cost'] : [])];
  const table: Block = {
    type: 'table',
    align: `rll${'r'.repeat(figures.length)}l`,
    head: ['', 'variant', 'verdict', ...figures, ''],
    rows,
  };

  const [first, second] = measures;
  const notes = sentences(
    [
      second &&
        `The order counts one ${first?.singular ?? first?.label} as ${plan.exchangeRate ?? 1} ${(plan.exchangeRate ?? 1) === 1 ? second.singular : second.label}.`,
      isRelative && 'The figures are changes from the baseline, as far as the differences are labelled.',
      frontier !== null && 'No other variant beats one on the frontier on both axes.',
      standings.some(({ cases }) => cases < most) &&
        '~ marks an estimate from the cases seen before stopping.',
    ],
    'quiet',
  );
  if (!frontier || isRelative) return [table, ...notes];
  const axis = (name: string) => ({
    title: measures.find((measure) => measure.name === name)?.label ?? '1,000 cases cost',
    write: name === 'cost' ? dollars : amount,
  });
  const points = standings.map(({ totals, cost }, index) => {
    const [y = 0, x = 0] = frontier.map((name) => totals[name] ?? 1000 * (cost ?? 0));
    return { mark: String(index + 1), x, y };
  });
  return [table, scatterPicture(points, { y: axis(frontier[0]), x: axis(frontier[1]) }), ...notes];
}
