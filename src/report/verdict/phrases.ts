import type { ComparisonInContext } from '../../core/comparison.ts';
import { count, examples, grouped, shellWord } from '../../text/phrases.ts';
import { type Change, type Changes, deciding, isOneWay } from '../../verdict/change.ts';
import type { RateRange } from '../../verdict/exchange-rates.ts';
import type { Measure } from '../../verdict/measure.ts';
import { hasExchangeRate } from '../../verdict/measure.ts';
import type { Plan } from '../../verdict/plan.ts';
import type { Verdict } from '../../verdict/verdict.ts';
import { amount, signed } from '../numbers.ts';

/** "60 cases × 7 repeats, general rules only". */
export function scopeOf({
  baseline,
  candidate,
  measured,
  paired,
  compared,
  sampled,
}: ComparisonInContext): string {
  const repeats =
    baseline.repeats === candidate.repeats
      ? count(candidate.repeats, 'repeat')
      : `${baseline.repeats} and ${candidate.repeats} repeats`;
  if (paired && (baseline.mean !== undefined || paired.cases < paired.of))
    return `${grouped(paired.cases)} of ${count(paired.of, 'case')} paired × ${repeats}`;
  const what = {
    'general-rules': 'general rules only',
    'as-written': '',
    'with-policies': 'as they ship, with policies',
    'different-policies': 'as written, with different policies',
  };
  return `${sampled ? `${grouped(sampled)} of ` : ''}${count(compared, 'case')} × ${repeats}${what[measured] && `, ${what[measured]}`}`;
}

/** Changes with the measures that they are in. */
export type Changed = Pick<ComparisonInContext, 'changes' | 'cost' | 'measures'>;

export type Test = (change: Change) => boolean;

/** The changes that the verdict rests on and that pass the test. */
export function decidingChanges(
  { changes, cost, measures }: Changed,
  test: Test,
): (Omit<Measure, 'name'> & { change: Change })[] {
  const all = cost
    ? [{ label: 'errors at your exchange rate', better: 'lower' as const, change: cost }]
    : measures.flatMap(({ name, ...measure }) =>
        changes[name] ? { ...measure, change: changes[name] } : [],
      );
  return all.filter(({ change }) => test(change));
}

const MOVES = {
  better: { lower: 'makes fewer', higher: 'has higher' },
  worse: { lower: 'makes more', higher: 'has lower' },
  extra: { lower: 'extra', higher: 'losses in' },
};

/** "makes fewer false accepts and misses". */
export function moved(result: Changed, way: keyof typeof MOVES, test: Test): string {
  const changed = decidingChanges(result, test);
  const levels = way === 'extra' ? [] : changed.filter(({ isLevel }) => isLevel);
  const counts = (['lower', 'higher'] as const).flatMap((direction) => {
    const labels = changed.flatMap((each) =>
      each.better === direction && !levels.includes(each) ? each.label : [],
    );
    return labels.length > 0 ? `${MOVES[way][direction]} ${labels.join(' and ')}` : [];
  });
  const scores = levels.map(({ label, better }) => {
    const direction = (way === 'better') === (better === 'higher') ? 'higher' : 'lower';
    return `scores ${direction}${label === 'score' ? '' : ` on ${label}`}`;
  });
  return [...counts, ...scores].join(' and ') || `${MOVES[way].lower} errors`;
}

/** The most harm that is still possible, beside what is tolerated. */
export function ceilings(result: Changed, test: Test = () => true): string {
  return decidingChanges(result, test)
    .map(({ label, better, change: { ceiling, margin } }) => {
      const close = ceiling > 0 && amount(ceiling) === amount(margin);
      const [most, tolerated] = close
        ? [`${better === 'lower' ? '+' : '−'}${grouped(ceiling, 3)}`, grouped(margin, 3)]
        : [signed(better === 'lower' ? ceiling : -ceiling), amount(margin)];
      return `${most} ${label} (${tolerated} tolerated)`;
    })
    .join(' and ');
}

export const culprits = (result: Changes) =>
  examples([...new Set(deciding(result).flatMap((change) => (change.worse ? change.worseCases : [])))]);

export function breakEvenWords(
  { measures }: Changed,
  { worse, better, rate }: NonNullable<Verdict['breakEven']>,
): string {
  const [rose, fell] = [worse, better].map((wanted) => measures.find(({ name }) => name === wanted));
  return `one ${fell?.singular ?? fell?.label} costs more than ${Number(rate.toPrecision(2))} ${rose?.label}`;
}

/** Better on these cases. Among copies no test can show that, so there it is a gain with no loss anywhere. */
export function looksBetter(change: Change, { reason }: ComparisonInContext): boolean {
  return change.better || (reason === 'may-not-carry-over' && isOneWay(change));
}

/** What one measure's change says about cases that are not in the set. */
export function onNewCases(change: Change, result: ComparisonInContext): string {
  const { measured, plan } = result;
  const { betterCases, worseCases, carriesOver, worse } = change;
  const tally = `better in ${grouped(betterCases.length)}, worse in ${grouped(worseCases.length)}`;
  if (betterCases.length + worseCases.length === 0) return 'no case changed';
  if (worse) return `worse in ${grouped(worseCases.length)}, most in ${examples(worseCases.slice(0, 1))}`;
  if (measured.endsWith('-policies') || plan.question === 'probe') return `no claim: ${tally}`;
  if (carriesOver) return `likely to carry over: ${tally}`;
  return `${looksBetter(change, result) ? 'may not carry over' : 'no clear change'}: ${tally}`;
}

/** An amount of harm as points of each deciding measure's maximum: "2.1 points in misses". It is rounded up. */
export function inPoints(result: Changed, harm: (change: Change) => number, joint: string): string {
  const all = decidingChanges(result, () => true).map(({ label, change }) => {
    const points = Math.ceil((1000 * Math.max(0, harm(change))) / change.assertions - 1e-6) / 10;
    return { label, text: `${points} ${points === 1 ? 'point' : 'points'}` };
  });
  if (all.length === 1) return all[0]?.text ?? '';
  return all.map(({ label, text }) => `${text} in ${label}`).join(` ${joint} `);
}

/** "0.8 misses or more", as what one error of the first measure costs. */
export function rateWords([low, high]: RateRange, unit = ''): string {
  if (high === null) return low === 0 ? 'anything' : `${low} ${unit} or more`;
  return low === 0 ? `${high} ${unit} or less` : `${low} to ${high} ${unit}`;
}

/** One measure's gain is shown, and the others give back so much that the sum's is not. */
export function isSwap({ reason, ...changes }: ComparisonInContext): boolean {
  return reason === 'may-not-carry-over' && deciding(changes).some(({ carriesOver }) => carriesOver);
}

/** Whether the decision turns on what one kind of error costs in the other. */
export function turnsOnRate(result: ComparisonInContext): boolean {
  return hasExchangeRate(result.measures) && (result.reason === 'one-better-one-worse' || isSwap(result));
}

/** The command, after "mihenk", that asks a plan's question of these variants. */
export function compareCommand(variants: string[], plan: Plan): string {
  return askingCommand(variants.map(shellWord).join(' '), plan);
}

/** The same, from the arguments that name the sides and cases, as they are typed. */
export function askingCommand(sides: string, plan: Plan): string {
  return [
    'compare',
    sides,
    plan.saving ? `--for ${plan.saving}` : [],
    plan.require ? `--require ${plan.require}` : [],
    plan.exchangeRate === undefined ? [] : `--exchange-rate ${plan.exchangeRate}`,
    plan.fixed && !plan.recorded && plan.repeats > 1 && plan.question !== 'not-worse'
      ? `--repeats ${plan.repeats}`
      : [],
    (plan.waived ?? []).map((name) => `--waive ${shellWord(name)}`),
    (plan.targets ?? []).map((id) => `--target ${shellWord(id)}`),
  ]
    .flat()
    .join(' ');
}
