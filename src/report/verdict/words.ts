import type { ComparisonInContext } from '../../core/comparison.ts';
import { sum } from '../../stats/descriptive.ts';
import { count, examples, percent } from '../../text/phrases.ts';
import { type Change, deciding, losesCases } from '../../verdict/change.ts';
import type { RateRange } from '../../verdict/exchange-rates.ts';
import { hasExchangeRate } from '../../verdict/measure.ts';
import { SIDES } from '../../verdict/pairs.ts';
import { isGate } from '../../verdict/plan.ts';
import { blockingSlices } from '../../verdict/slices.ts';
import type { Reason } from '../../verdict/verdict.ts';
import type { Words } from './harm-words.ts';
import { secondStageHarm, sliceWorse, unsettled } from './harm-words.ts';
import { alsoKnown, causeOf, type Sentences } from './notes.ts';
import {
  breakEvenWords,
  ceilings,
  culprits,
  inPoints,
  isSwap,
  looksBetter,
  moved,
  rateWords,
} from './phrases.ts';

const adopted = (r: ComparisonInContext): Sentences => [
  `Harm is ruled out on ${r.sampled ? 'the sampled' : 'these'} cases: at worst ${ceilings(r)}.`,
  r.shipped && 'It also does no harm with the policies in, as it ships.',
  r.measured === 'different-policies' && 'Policies are answers, so this says nothing about new cases.',
  r.blindSpot !== undefined &&
    `A problem in under ${percent(r.blindSpot, r.blindSpot < 0.01 ? 2 : 0)} of cases may be absent from the set.`,
];

const saves = ({ saving }: ComparisonInContext) =>
  `${percent(saving?.share ?? 0).replace(/^0%/, 'under 1%')} ${saving?.of === 'cost' ? 'cheaper' : 'faster'}`;

const asGood: Words = (r, _, b) => [
  `Adopt ${b}: it is ${saves(r)}, with no loss over ${inPoints(r, ({ margin }) => margin, 'or')} on these cases.`,
  `On new cases it may lose up to ${inPoints(r, (change) => harmEnd(r, change), 'and')}, since two variants differ from case to case.`,
  ...adopted(r).slice(1),
];

/** The harmful end of a change's range. */
function harmEnd({ measures, changes }: ComparisonInContext, change: Change): number {
  const isHigher = measures.some(({ name, better }) => changes[name] === change && better === 'higher');
  return isHigher ? -change.range[0] : change.range[1];
}

const oneCosts = ({ measures: [first] }: ComparisonInContext) =>
  `one ${first?.singular ?? first?.label} costs`;

const tradeOff: Words = (r, a, b) => {
  if (!hasExchangeRate(r.measures)) {
    return [
      `Keep ${a}: ${b} ${moved(r, 'better', (change) => change.better && !change.worse)}, but ${moved(r, 'worse', (change) => change.worse)}.`,
      `It is worse in ${culprits(r)}.`,
    ];
  }
  const { baseline, candidate } = r.exchangeRates;
  const costs = (range: RateRange) => rateWords(range, r.measures[1]?.label);
  const one = oneCosts(r);
  const even = r.breakEven && breakEvenWords(r, r.breakEven);
  const decision = candidate
    ? `${b} is better if ${one} ${costs(candidate)}${baseline ? `, and ${a} if it costs ${costs(baseline)}` : `; otherwise keep ${a}`}.`
    : baseline
      ? `Keep ${a}: it is better if ${one} ${costs(baseline)}, and ${b} is not shown better at any rate.`
      : `Keep ${a}: one kind of error fell and the other rose${r.measured.endsWith('-policies') ? '' : ', and no exchange rate shows either better'}.`;
  return [
    decision,
    candidate !== null && baseline !== null && 'Between those, neither is shown better.',
    !candidate && even && `On these cases alone, ${b} comes out ahead if ${even}.`,
    r.strictness &&
      `It is only ${r.strictness.way}: ${percent(r.strictness.share)} of the decisions that changed went from ` +
        `${r.strictness.way === 'stricter' ? 'accept to reject' : 'reject to accept'}.`,
    `The ${moved(r, 'extra', (change) => change.worse)} are in ${culprits(r)}.`,
  ];
};

const tooFewCases: Words = (r, a, b) => [
  `Keep ${a} for now: ${b} ${moved(r, 'better', (change) => looksBetter(change, r))} here, but that may not carry over.`,
  r.paired?.reach
    ? undefined
    : r.casesNeeded
      ? `The gain lies in too few cases to tell from luck. About ${count(r.casesNeeded, 'case')} would settle it.`
      : 'Across cases there is no sign of a general gain.',
  !r.plan.recorded &&
    r.standalone?.arguments !== null &&
    'If the change is meant to fix particular cases, name them with --target.',
];

const swap: Words = (r, a, b) => [
  `Keep ${a} for now: ${b} ${moved(r, 'better', (change) => change.carriesOver)}, but not fewer errors in all by more than luck.`,
  r.exchangeRates.candidate
    ? `It is better if ${oneCosts(r)} ${rateWords(r.exchangeRates.candidate, r.measures[1]?.label)}.`
    : undefined,
];

const needLabels = ({ unlabelledDifferences = 0 }: ComparisonInContext) =>
  `${count(unlabelledDifferences, 'difference needs', 'differences need')} a label`;

const passesGate = (r: ComparisonInContext, b: string) =>
  `${b} passes the gate: no loss over ${inPoints(r, ({ margin }) => margin, 'or')}.`;

/** What to say of a candidate that nothing is shown about, which may still look worse. */
function unproven(r: ComparisonInContext): string {
  return deciding(r).some(losesCases)
    ? `It ${moved(r, 'worse', losesCases)} here, though that could be luck among ${count(r.clusters, 'independent case')}.`
    : 'This does not say that the change is bad.';
}

const contradicted: Words = (_, a, b) => [
  `Keep ${a}: ${b} passes on the train cases, but the holdout found it, or an earlier version of it, worse.`,
  'That stands until `mihenk holdout confirm` says otherwise of a mended version.',
];

const pending: Words = (r, a, b) => [
  `Keep ${a} for now: ${b} would ${isGate(r.plan) && !r.saving ? 'pass the gate' : 'be adopted'}, pending its last checks.`,
];

const WORDS: Record<Reason, Words> = {
  'holdout-contradicted': contradicted,
  'checks-pending': pending,
  gain: (r, _, b) => [
    `Adopt ${b}: it ${moved(r, 'better', (change) => change.carriesOver)}, in too many cases to be luck.`,
    ...adopted(r),
  ],
  'fixed-on-targets': (r, _, b) => [
    `Adopt ${b}: fixed on these cases (${examples(r.plan.targets ?? [])}).`,
    'No gain on other cases is claimed.',
    ...adopted(r),
  ],
  cheaper: asGood,
  faster: asGood,
  'one-better-one-worse': tradeOff,
  'slice-worse': sliceWorse,
  worse: (r, a, b) => [
    `Keep ${a}: ${b} ${moved(r, 'worse', (change) => change.worse)}, by more than noise explains.`,
    `The cases that caused it: ${culprits(r)}.`,
  ],
  'harm-not-ruled-out': (r, a, b) => [
    `Keep ${a} for now: ${b} ${r.saving ? `is ${saves(r)}` : 'shows a gain'}, but harm is not ruled out.`,
    ...unsettled(r),
  ],
  'harm-as-shipped': (r, a, b) => [
    `Keep ${a}: ${b} gains on general rules, but with the policies in, as it ships, harm is not ruled out.`,
    ...secondStageHarm(r, a, b),
  ],
  'harm-without-policies': (r, a, b) => [
    `${b} fails the gate: it passes with the policies in, but not without them, and new queries have none.`,
    ...secondStageHarm(r, a, b),
  ],
  'unlabelled-differences': (r, a, b) => [
    `Keep ${a} for now: ${needLabels(r)}.`,
    `Only what ${b} decides differently bears on the verdict, and a random part of that may be enough.`,
  ],
  'review-open': (r, a, b) => [
    `Keep ${a} for now: ${b} passes by its checks, but a review of them has begun and not ended.`,
    `It has ${count(r.review?.answered ?? 0, 'grade')} so far.`,
  ],
  'scorer-contradicted': (_, a, b) => [
    `Keep ${a} for now: people's grades do not bear out what the checks say of ${b}.`,
    'Mend the checks where they went wrong, and compare again. The grades are kept.',
  ],
  'missing-results': (r, a, b) => [
    `Keep ${a} for now: too many results are missing to judge ${b}.`,
    `The answer would change with how ${count(sum(SIDES.map((side) => (r.paired?.failed[side] ?? 0) + (r.paired?.absent[side] ?? 0))), 'missing result')} fell. ${r.standalone?.arguments && r.plan.recorded ? `Run ${r.paired?.cases === r.paired?.of ? 'the failed calls' : 'those cases'} again, or leave them out of both files.` : 'Mend what made them fail, or leave those cases out.'}`,
  ],
  'baseline-changed': (_, a) => [
    `Keep ${a}: the result did not hold when older stored replies were asked again.`,
    'The model has changed since they were stored, or the result was borderline.',
  ],
  'no-saving': (r, a, b) => [
    r.saving?.share === null
      ? `Keep ${a}: the ${r.saving.of === 'cost' ? 'price' : 'time'} of some replies is unknown, so no saving can be shown.`
      : `Keep ${a}: ${b} is not shown to be ${r.saving?.of === 'cost' ? 'cheaper' : 'faster'}.`,
    r.saving?.share === null &&
      r.saving.of === 'cost' &&
      'Give each variant a "price", or have your own system return its "cost".',
    r.gate === 'passed' && passesGate(r, b),
  ],
  'not-fixed': (r, a, b) => [`Keep ${a}: ${b} was not shown to fix ${examples(r.plan.targets ?? [])}.`],
  'may-not-carry-over': (r, a, b) => (isSwap(r) ? swap : tooFewCases)(r, a, b),
  probe: () => ['This was a probe of part of the set.', 'It found no harm there, and cannot show a gain.'],
  'stopped-early': (r, a, b) => [`Keep ${a}: ${b} showed too little sign of a gain to go on.`, unproven(r)],
  identical: (_, a, b) => [`${a} and ${b} send the same requests here, so there is nothing to compare.`],
  'no-difference': (r, a, b) => [`Keep ${a}: any difference from ${b} is within the noise.`, unproven(r)],
};

/** Reasons that say more of a failed gate than its own answer would. */
const BEFORE_GATE: Reason[] = [
  'holdout-contradicted',
  'checks-pending',
  'missing-results',
  'scorer-contradicted',
  'baseline-changed',
  'harm-without-policies',
];

const gateWords: Words = (r, a, b) => {
  // Where fresh replies show harm, that matters more than what older ones said.
  const isPlainHarm = r.reason === 'baseline-changed' && r.gate === 'harm-found';
  if (r.reason === 'identical' || (!r.met && BEFORE_GATE.includes(r.reason) && !isPlainHarm))
    return WORDS[r.reason](r, a, b);
  const margins = inPoints(r, ({ margin }) => margin, 'or');
  if (r.gate === 'passed')
    return [passesGate(r, b), r.general && 'That holds with the policies in and without.'];
  if (r.gate === 'harm-found') {
    if (!deciding(r).some(({ worse }) => worse)) {
      return [
        `${b} fails the gate: it is worse on ${examples(blockingSlices(r).map(({ name }) => name))}.`,
        sliceWorse(r, a, b)[1],
      ];
    }
    return [
      `${b} fails the gate: it ${moved(r, 'worse', ({ worse }) => worse)}.`,
      `It is worse in ${culprits(r)}.`,
    ];
  }
  if (r.reason === 'unlabelled-differences') {
    const [keep, ...more] = WORDS[r.reason](r, a, b);
    return [
      r.plan.question === 'not-worse' && !r.differencesOnly
        ? `${b} is not shown to be worse, but ${needLabels(r)}.`
        : keep,
      ...more,
    ];
  }
  if (r.plan.question === 'not-worse') {
    return [
      `${b} is not shown to be worse.`,
      `A loss of up to ${inPoints(r, ({ ceiling }) => ceiling, 'or')} is not ruled out.`,
    ];
  }
  return [
    `${b} fails the gate, which could not tell whether it loses over ${margins}.`,
    ...unsettled(r),
    'To fail only where harm is shown, use --require not-worse.',
  ];
};

/** The decision in one sentence, then what else its reader should know. */
export function verdictSentences(result: ComparisonInContext): [decision: string, ...more: string[]] {
  const [a, b] = [result.baseline.variant, result.candidate.variant];
  const words = isGate(result.plan) && !result.plan.saving ? gateWords : WORDS[result.reason];
  const [decision, ...more] = words(result, a, b);
  return [
    decision,
    ...[causeOf(result, a, b), ...more, ...alsoKnown(result, a, b)].filter(
      (each) => typeof each === 'string',
    ),
  ];
}
