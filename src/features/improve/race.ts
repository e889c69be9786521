import type { Case } from '../../cases/case.ts';
import { caseId, casesById } from '../../cases/case.ts';
import type { Repeat } from '../../core/pairs.ts';
import { scorePairs } from '../../core/pairs.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { sum } from '../../stats/descriptive.ts';
import { passes } from '../../tasks/index.ts';
import { deciding, measureChanges } from '../../verdict/change.ts';
import type { Plan } from '../../verdict/plan.ts';

/** One reply of each variant on each case, or undefined if that cannot be afforded. */
export type Measurer = (variants: Variant[], cases: Case[]) => Promise<Repeat[][][] | undefined>;

/** How a variant fares against the best so far. */
export interface Heat {
  cases: number;
  /** Errors saved. */
  gain: number;
  /** It adds errors of one kind, and so could end in a trade-off at best. */
  harms: boolean;
  /** The chance of a gain that large by luck. */
  p: number;
}

const FIRST_HEAT = 16;
/** A winner that luck explains better than this is not worth the judging cases. */
const WORTH_JUDGING = 0.15;

/**
 * Races the entrants against the leader's `known` replies, on ever more cases. Those that gain nothing drop out at once, and
 * the slower half of the rest after each heat.
 */
export async function race(
  plan: Plan,
  known: Map<Case, Repeat[]>,
  entrants: Variant[],
  measure: Measurer,
): Promise<{ heats: Map<Variant, Heat>; winner?: Variant }> {
  const order = errorsFirst(known);
  const heats = new Map<Variant, Heat>();
  let running = entrants;
  for (let size = FIRST_HEAT; running.length > 0; size *= 2) {
    const cases = order.slice(0, 1.5 * size > order.length ? undefined : size);
    let rows = await measure(running, cases);
    // Short of calls, the last in line give up their places.
    while (!rows && running.length > 1) {
      running = running.slice(0, -1);
      rows = await measure(running, cases);
    }
    if (!rows) break;
    for (const [at, variant] of running.entries())
      heats.set(variant, heatOf(plan, cases, known, rows[at] ?? []));
    const gainOf = (variant: Variant) => heats.get(variant)?.gain ?? 0;
    running = running
      .filter((variant) => gainOf(variant) > 0 && !heats.get(variant)?.harms)
      .sort((a, b) => gainOf(b) - gainOf(a));
    if (cases.length === order.length) break;
    running = running.slice(0, Math.max(size === FIRST_HEAT ? 2 : 1, Math.ceil(running.length / 2)));
  }
  return { heats, winner: running.find((variant) => (heats.get(variant)?.p ?? 1) <= WORTH_JUDGING) };
}

/** Wrong and right cases in turn, so that even the first heat has errors to mend and successes to lose. */
function errorsFirst(known: Map<Case, Repeat[]>): Case[] {
  const isRight = (testCase: Case) =>
    known.get(testCase)?.every(({ decision }) => passes(testCase, decision));
  return [false, true]
    .flatMap((right) =>
      [...known.keys()]
        .filter((testCase) => isRight(testCase) === right)
        .map((testCase, place) => ({ testCase, place })),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ testCase }) => testCase);
}

function heatOf(plan: Plan, cases: Case[], known: Map<Case, Repeat[]>, rows: Repeat[][]): Heat {
  const pairs = cases.map((testCase, at) => ({
    id: caseId(testCase),
    identical: false,
    aged: false,
    baseline: known.get(testCase) ?? [],
    candidate: rows[at] ?? [],
  }));
  const changes = deciding(measureChanges(plan, scorePairs(pairs, casesById(cases))));
  const gain = -sum(changes.map(({ difference }) => difference));
  // One repeat is noisy, so it takes twice the margin to drop out.
  const harms = changes.some(({ difference, margin }) => difference > 2 * margin + 1);
  return {
    cases: cases.length,
    gain,
    harms,
    p: Math.min(...changes.map(({ p }) => p)),
  };
}
