import type { Comparison } from '../../score/comparison.ts';
import { count, examples, grouped, percent } from '../../text/phrases.ts';
import { type Change, type Changes, deciding } from '../../verdict/change.ts';
import type { Reason, Verdict } from '../../verdict/judge.ts';
import type { Measure } from '../../verdict/measure.ts';
import { amount, signed } from '../numbers.ts';
import { isBlocked } from './badge.ts';

/** "60 cases × 7 repeats, general rules only". */
export function scopeOf({ baseline, candidate, measured }: Comparison): string {
  const repeats =
    baseline.repeats === candidate.repeats
      ? count(candidate.repeats, 'repeat')
      : `${baseline.repeats} and ${candidate.repeats} repeats`;
  const what = {
    'general-rules': 'general rules only',
    'as-written': 'as written',
    'with-policies': 'as they ship, with policies',
    'different-policies': 'as written, with different policies',
  };
  return `${count(baseline.cases, 'case')} × ${repeats}, ${what[measured]}`;
}

/** What one kind's change says about cases that are not in the set. */
export function onNewCases(change: Change, { measured, plan }: Comparison): string {
  const { betterCases, worseCases, carriesOver, better, worse } = change;
  const tally = `better in ${grouped(betterCases.length)}, worse in ${grouped(worseCases.length)}`;
  if (betterCases.length + worseCases.length === 0) return 'no case changed';
  if (worse) return `worse in ${grouped(worseCases.length)}, most in ${examples(worseCases.slice(0, 1))}`;
  if (measured.endsWith('-policies') || plan.question === 'probe') return `no claim: ${tally}`;
  if (carriesOver) return `likely to carry over: ${tally}`;
  return `${better ? 'may not carry over' : 'no clear change'}: ${tally}`;
}

/** Changes with the measures that they are in. */
type Changed = Changes & Pick<Comparison, 'measures'>;

type Test = (change: Change) => boolean;

/** The changes that the verdict rests on and that pass the test. */
function decidingChanges(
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
function moved(result: Changed, way: keyof typeof MOVES, test: Test): string {
  const phrases = (['lower', 'higher'] as const).flatMap((direction) => {
    const labels = decidingChanges(result, test).flatMap(({ label, better }) =>
      better === direction ? label : [],
    );
    return labels.length > 0 ? `${MOVES[way][direction]} ${labels.join(' and ')}` : [];
  });
  return phrases.join(' and ') || `${MOVES[way].lower} errors`;
}

/** The most harm that is still possible, beside what is tolerated. */
function ceilings(result: Changed, test: Test = () => true): string {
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

const overMargin = (change: Change) => change.ceiling > change.margin;
const culprits = (result: Changes) =>
  examples([...new Set(deciding(result).flatMap((change) => (change.worse ? change.worseCases : [])))]);

function breakEven(
  { measures }: Changed,
  { worse, better, rate }: NonNullable<Verdict['breakEven']>,
): string {
  const [rose, fell] = [worse, better].map((wanted) => measures.find(({ name }) => name === wanted));
  return `one ${fell?.singular ?? fell?.label} costs more than ${Number(rate.toPrecision(2))} ${rose?.label}`;
}

type Words = (result: Comparison, a: string, b: string) => [decision: string, ...more: (string | false)[]];

const adopted = (result: Comparison): (string | false)[] => [
  `Harm is ruled out: at worst ${ceilings(result)}.`,
  result.shipped !== undefined && 'It also does no harm with the policies in, as it ships.',
  result.measured === 'different-policies' && 'Policies are answers, so this says nothing about new cases.',
  result.blindSpot !== undefined &&
    `A problem in under ${percent(result.blindSpot, result.blindSpot < 0.01 ? 2 : 0)} of cases may be absent from the set.`,
];

const blocked: Words = (_, a, b) => [
  `Keep ${a}: ${b} passes on the train cases, but is worse on the holdout.`,
];

const WORDS: Record<Reason, Words> = {
  gain: (r, _, b) => [
    `Adopt ${b}: it ${moved(r, 'better', (change) => change.carriesOver)}, in too many cases to be luck.`,
    ...adopted(r),
  ],
  'fixed-on-targets': (r, _, b) => [
    `Adopt ${b}: fixed on these cases (${examples(r.plan.targets ?? [])}). No gain on other cases is claimed.`,
    ...adopted(r),
  ],
  'one-better-one-worse': (r, a) => [
    r.breakEven
      ? `Keep ${a}, unless ${breakEven(r, r.breakEven)}.`
      : `Keep ${a}: one kind of error fell and the other rose.`,
    `The ${moved(r, 'extra', (change) => change.worse)} are in ${culprits(r)}.`,
  ],
  worse: (r, a, b) => [
    `Keep ${a}: ${b} ${moved(r, 'worse', (change) => change.worse)}, by more than noise explains.`,
    `The cases that caused it: ${culprits(r)}.`,
  ],
  'harm-not-ruled-out': (r, a, b) => [
    `Keep ${a} for now: ${b} shows a gain, but harm is not ruled out.`,
    ceilings(r, overMargin) !== '' &&
      `Allowing for a rare failure of a whole case, it could still mean ${ceilings(r, overMargin)}.`,
    r.repeatsNeeded
      ? `About ${count(r.repeatsNeeded, 'repeat')} of each variant would settle it.`
      : 'More repeats are unlikely to settle it: that takes more cases, or a wider margin.',
  ],
  'harm-as-shipped': (r, a, b) => [
    `Keep ${a}: ${b} gains on general rules, but with the policies in, as it ships, harm is not ruled out.`,
    r.shipped !== undefined &&
      `As it ships it could mean ${ceilings({ ...r.shipped, measures: r.measures }, overMargin)}.`,
  ],
  'baseline-changed': (_, a) => [
    `Keep ${a}: the result did not hold when older stored replies were asked again.`,
    'The model has changed since they were stored, or the result was borderline. The table shows the older ones.',
  ],
  'gain-unchecked': (_, __, b) => [
    `${b} also shows a gain, but the last checks for adopting it were not run.`,
  ],
  'not-fixed': (r, a, b) => [`Keep ${a}: ${b} was not shown to fix ${examples(r.plan.targets ?? [])}.`],
  'may-not-carry-over': (r, a, b) => [
    `Keep ${a} for now: ${b} ${moved(r, 'better', (change) => change.better)} here, but that may not carry over.`,
    r.casesNeeded
      ? `The gain lies in too few cases to tell from luck. About ${count(r.casesNeeded, 'case')} would settle it.`
      : 'Across cases there is no sign of a general gain.',
    'If the change is meant to fix particular cases, name them with --target.',
  ],
  probe: () => ['This was a probe of part of the set. It found no harm there, and cannot show a gain.'],
  'stopped-early': (_, a, b) => [
    `Keep ${a}: ${b} showed no sign of a gain.`,
    'This does not say that the change is bad.',
  ],
  identical: (_, a, b) => [`${a} and ${b} send the same requests here, so there is nothing to compare.`],
  'no-difference': (_, a, b) => [
    `Keep ${a}: any difference from ${b} is within the noise.`,
    'This does not say that the change is bad.',
  ],
};

function gateWords(result: Comparison, a: string, b: string): ReturnType<Words> {
  if (result.noHarm && result.reason === 'identical') return WORDS.identical(result, a, b);
  if (result.noHarm) return [`${b} passes the gate: no harm beyond the margin shows.`];
  if (result.reason === 'baseline-changed') return WORDS[result.reason](result, a, b);
  const worse = culprits(result);
  return [
    `${b} fails the gate: it could mean ${ceilings(result, overMargin) || ceilings(result)}.`,
    worse !== '' && `It is worse in ${worse}.`,
  ];
}

const UNCHECKED = { recheck: 'fresh replies', shipped: 'the policies in' };

/** The decision in one sentence, then what else its reader should know. */
export function verdictSentences(result: Comparison): [decision: string, ...more: string[]] {
  const { baseline, candidate, cause, targets = [], unchecked, plan, holdout } = result;
  const [a, b] = [baseline.variant, candidate.variant];
  const usual = result.noHarm === undefined ? WORDS[result.reason] : gateWords;
  const [decision, ...more] = (isBlocked(result) ? blocked : usual)(result, a, b);
  const faultless = targets.filter(({ baseline }) => !Object.values(baseline).some(Boolean));
  const rest = [
    cause !== undefined &&
      `The main cause is ${cause === 'truncated' ? 'truncation' : `${cause} replies`}: ` +
        `${count(baseline.unusable[cause], 'reply', 'replies')} of ${a} and ${grouped(candidate.unusable[cause])} of ${b} were ${cause === 'overflow' ? 'lost to a prompt too long' : cause}.`,
    ...more,
    faultless.length > 0 &&
      `${a} made no error on ${examples(faultless.map(({ id }) => id))}, so the experiment could not have shown a gain there.`,
    result.stoppedEarly === true &&
      `It stopped early, after ${candidate.repeats} of ${plan.repeats} repeats, so harm was not fully measured.`,
    unchecked !== undefined &&
      `Still to check with ${unchecked.map((stage) => UNCHECKED[stage]).join(' and ')}.`,
    holdout !== undefined && `The holdout's answer on this pair: ${holdout}.`,
    plan.candidates > 1 && `The bar is raised for ${plan.candidates} candidates tried at once.`,
  ];
  return [decision, ...rest.filter((sentence) => sentence !== false)];
}
