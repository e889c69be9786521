import type { ComparisonInContext } from '../../core/comparison.ts';
import type { Ranking } from '../../core/ranking.ts';
import { dollars, grouped, percent } from '../../text/phrases.ts';
import type { Measure } from '../../verdict/measure.ts';
import { hasExchangeRate } from '../../verdict/measure.ts';
import { type Block, sentences } from '../document.ts';
import { amount, price, signed } from '../numbers.ts';
import { badgeOf } from './badge.ts';
import { scatterPicture } from './pictures.ts';

/** Several candidates as one table and one picture. */
export function describeRanking(
  { standings, frontier }: Ranking,
  comparisons: ComparisonInContext[],
): Block[] {
  const { plan, measures: all } = comparisons[0] as ComparisonInContext;
  const measures = all.filter(({ name }) => standings[0]?.totals[name] !== undefined);
  const most = Math.max(...standings.map(({ cases }) => cases));
  const fullest = comparisons.reduce((a, b) => (b.compared > a.compared ? b : a));
  const shareOf = ({ name, low = 0 }: Measure, total: number) =>
    (total / most - low) / ((fullest.changes[name]?.assertions ?? 1) / fullest.compared);
  const isRelative = comparisons.some(({ differencesOnly }) => differencesOnly);
  const priced = standings.some(({ cost }) => cost);

  const rows = standings.map(({ variant, cases, totals, holes, cost, nearBest, onFrontier }, index) => {
    const comparison = comparisons.find(({ candidate }) => candidate.variant === variant);
    const figure = (measure: Measure) => {
      const total = totals[measure.name] ?? 0;
      if (isRelative) return signed(total);
      if (holes > 0) return `${amount(total)} at worst`;
      return `${cases < most ? '~' : ''}${amount(total)} (${percent(shareOf(measure, total), 1)})`;
    };
    const notes = [
      index > 0 && nearBest && `${measures.length > 1 ? 'total ' : ''}not shown worse than 1`,
      frontier && onFrontier && 'on the frontier',
      holes > 0 && `${grouped(holes)} missing or unlabelled`,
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
      standings.some(({ holes }) => holes > 0) &&
        'What is missing or unlabelled is counted as wrong here, so that it cannot raise a rank.',
      second &&
        hasExchangeRate(all) &&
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
