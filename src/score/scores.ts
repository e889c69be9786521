import { countAssertions, itemsOf } from '../golden/cases.ts';
import type { Case } from '../golden/schema.ts';
import { cohenKappa } from '../stats/kappa.ts';
import { wilson } from '../stats/wilson.ts';
import type { Decision, UnusableKind } from '../variants/decision.ts';
import { fillBasket } from './basket.ts';
import { type ByKind, byKind, ERROR_KINDS } from './errors.ts';
import { scoreCase } from './score-case.ts';

/** A case with a variant's decisions on it, one a repeat. */
export interface DecidedCase {
  case: Case;
  decisions: Decision[];
}

/** The numbers that follow from decisions and labels. Counts are means per repeat, except `unusable`. */
export interface Scores extends ByKind<number> {
  cases: number;
  repeats: number;
  assertions: { accept: number; reject: number };
  unlabelled: number;
  /** Cases in which every assertion holds. */
  casesPassed: number;
  /** The 95% Wilson interval of the share of cases passed. */
  casesPassedInterval: [low: number, high: number];
  /** Cohen's kappa between labels and decisions; null when the labels are all of one kind. */
  kappa: number | null;
  /** These four are null without prices. */
  overpaidCases: number | null;
  overpaidAmount: number | null;
  wrongPicks: number | null;
  emptyCases: number | null;
  /** The share of assertions whose result differs between repeats; null with one repeat. */
  flipRate: number | null;
  /** Totals over all repeats. */
  unusable: Record<UnusableKind, number>;
  /** The part of each error count that came from unusable replies. */
  unusableErrors: ByKind<number>;
  /** Set when nearly every case got the same candidate numbers, and they say little about the labels. */
  stockAnswer?: { accept: number[]; cases: number };
  /** The first reason seen for each kind of unusable reply. */
  unusableExamples: { reason: UnusableKind; query: string; detail: string }[];
}

/** Every case must have the same number of repeats. */
export function scoreAll(decided: DecidedCase[]): Scores {
  const repeats = decided[0]?.decisions.length ?? 0;
  const labels = { accept: 0, reject: 0, unlabelled: 0 };
  const errors = byKind(() => 0);
  const unusableErrors = byKind(() => 0);
  const unusable = { truncated: 0, invalid: 0, refused: 0, overflow: 0 };
  const unusableExamples: Scores['unusableExamples'] = [];
  const baskets = { priced: 0, overpaid: 0, amount: 0, wrong: 0, empty: 0 };
  let passed = 0;
  let flipped = 0;

  for (const { case: found, decisions } of decided) {
    const counts = countAssertions(found);
    for (const key of ['accept', 'reject', 'unlabelled'] as const) labels[key] += counts[key];
    const timesWrong = new Array<number>(itemsOf(found).length).fill(0);
    for (const decision of decisions) {
      const score = scoreCase(found, decision);
      if (score.wrong.length === 0) passed++;
      for (const position of score.wrong) timesWrong[position] = (timesWrong[position] ?? 0) + 1;
      for (const kind of ERROR_KINDS) errors[kind] += score[kind];
      if (decision.kind === 'unusable') {
        const { reason, detail } = decision;
        if (unusable[reason]++ === 0) unusableExamples.push({ reason, query: found.query, detail });
        for (const kind of ERROR_KINDS) unusableErrors[kind] += score[kind];
      }
      const basket = found.kind === 'select' && fillBasket(found.candidates, decision);
      if (!basket) continue;
      baskets.priced++;
      baskets.amount += basket.amount;
      if (basket.overpaid) baskets.overpaid++;
      if (basket.wrong) baskets.wrong++;
      if (basket.empty) baskets.empty++;
    }
    for (const times of timesWrong) if (times > 0 && times < decisions.length) flipped++;
  }

  const perRepeat = (total: number) => (repeats === 0 ? 0 : total / repeats);
  const priced = (total: number) => (baskets.priced > 0 ? perRepeat(total) : null);
  const { accept, reject, unlabelled } = labels;
  const kappa =
    accept === 0 || reject === 0
      ? null
      : cohenKappa([
          [accept * repeats - errors.misses, errors.misses],
          [errors.falseAccepts, reject * repeats - errors.falseAccepts],
        ]);
  return {
    cases: decided.length,
    repeats,
    assertions: { accept, reject },
    unlabelled,
    ...byKind((kind) => perRepeat(errors[kind])),
    casesPassed: perRepeat(passed),
    casesPassedInterval: wilson(perRepeat(passed), decided.length),
    kappa,
    overpaidCases: priced(baskets.overpaid),
    overpaidAmount: priced(Math.round(baskets.amount * 1e8) / 1e8),
    wrongPicks: priced(baskets.wrong),
    emptyCases: priced(baskets.empty),
    flipRate: repeats > 1 ? flipped / (accept + reject) : null,
    unusable,
    unusableErrors: byKind((kind) => perRepeat(unusableErrors[kind])),
    unusableExamples,
    stockAnswer: (kappa ?? 1) < 0.2 ? stockAnswer(decided) : undefined,
  };
}

function stockAnswer(decided: DecidedCase[]): Scores['stockAnswer'] {
  const answers = decided.map(({ decisions: [first] }) =>
    first?.kind === 'select' ? first.accept.join() : '',
  );
  // An answer that most cases share is also the median one.
  const usual = answers.toSorted()[answers.length >> 1];
  const cases = answers.filter((answer) => answer === usual).length;
  if (!usual || cases < Math.max(10, 0.8 * answers.length)) return undefined;
  return { accept: usual.split(',').map((position) => Number(position) + 1), cases };
}
