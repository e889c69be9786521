import type { Session } from '../../calls/session.ts';
import { type Case, caseId, type GoldenSet } from '../../cases/case.ts';
import type { Order } from '../../core/orders.ts';
import type { Repeat } from '../../core/pairs.ts';
import { chosenRepeats } from '../../core/plan.ts';
import { getRepeats } from '../../core/repeats.ts';
import { decidedOf, scoreAll } from '../../core/summary.ts';
import { InputError } from '../../errors.ts';
import { loadVariant, measurableCases } from '../../project/load-variant.ts';
import { openProject, type Project, readSet } from '../../project/project.ts';
import {
  type CallOptions,
  type DryRun,
  estimateOrders,
  prepareOpenRun,
  withSession,
} from '../../project/session.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { fisherExact } from '../../stats/fisher.ts';
import { wilson } from '../../stats/wilson.ts';
import { passes } from '../../tasks/index.ts';
import { DEFAULT_REPEATS } from '../run/run.ts';
import { type Holdout, type Look, lookId, readHoldout, replayable, requireLook, spendLook } from './looks.ts';

export interface GapOptions extends CallOptions {
  variant: string;
  /** Totals for a second variant use up the holdout. True allows that; a function is asked first. */
  spend?: boolean | (() => Promise<boolean>);
}

export interface GapSide {
  cases: number;
  /** A case passes when most of its repeats do. */
  casesPassed: number;
  /** The 95% Wilson interval of the share passed. */
  interval: [low: number, high: number];
  /** Errors as a share of that kind's assertions; null where there are none. */
  falseAcceptRate: number | null;
  missRate: number | null;
}

export interface Gap {
  variant: string;
  /** As it ships. */
  train: GapSide;
  /** Absent when the variant has no policies. */
  trainWithoutPolicies?: GapSide;
  holdout: GapSide;
  /** Fisher's exact test on the pass rates of train as shipped and holdout. */
  p: number;
  replayed: boolean;
  looksLeft: number;
  calls: number;
}

/**
 * Sets one variant's totals on the holdout beside those on train. It spends a look.
 *
 * @example
 * const { train, holdout } = await holdoutGap({ variant: 'baseline' });
 */
export function holdoutGap(options: GapOptions): Promise<Gap> {
  return withLook(options, async (session, { project, set, variant, earlier, spends, orders }) => {
    const { spend } = options;
    const allowed = spends ? (typeof spend === 'function' ? await spend() : spend) : spend === true;
    if (spends && !allowed) throw secondTotals();

    const { name, fingerprint } = variant;
    await prepareOpenRun(project, session, orders, orders[0].cases);
    const [shipped, general, unseen] = await getRepeats(session, orders);
    const train = sideOf(orders[0], shipped);
    const holdout = earlier ? (earlier.result as unknown as GapSide) : sideOf(orders[2], unseen);
    if (!earlier) {
      await spendLook(project, set, orders[2].cases, (now) => {
        const isSecond = hasOtherTotals(now, variant, orders[2].cases);
        if (isSecond && !allowed) throw secondTotals();
        return {
          command: 'gap',
          id: session.origin,
          variants: [{ name, fingerprint }],
          result: { ...holdout },
          ...(isSecond && { spends: true }),
        };
      });
    }
    return {
      variant: name,
      train,
      trainWithoutPolicies: variant.hints && sideOf(orders[1], general),
      holdout,
      p: fisherExact(train.casesPassed, train.cases, holdout.casesPassed, holdout.cases),
      replayed: earlier !== undefined,
      looksLeft: readHoldout(project, set).looksLeft,
      calls: session.calls(),
    };
  });
}

/**
 * The calls, tokens and price that `holdoutGap` would take. It spends no look.
 *
 * @example
 * const { calls, cost } = await estimateGap({ variant: 'baseline' });
 */
export function estimateGap(options: GapOptions): Promise<DryRun> {
  return withLook(options, (session, { spends, orders }) =>
    estimateOrders(session, orders, spends ? ['Totals for a second variant use up the holdout.'] : []),
  );
}

interface PlannedLook {
  project: Project;
  set: GoldenSet;
  variant: Variant;
  earlier: Look | undefined;
  /** Another variant has had its totals on these cases. */
  spends: boolean;
  orders: [shipped: Order, general: Order, holdout: Order];
}

async function withLook<Result>(
  options: GapOptions,
  work: (session: Session, look: PlannedLook) => Promise<Result>,
): Promise<Result> {
  const project = openProject(options);
  const set = readSet(project);
  const variant = await loadVariant(project, set, options.variant, options);
  const holdout = readHoldout(project, set);

  const earlier = replayable(holdout, 'gap', [variant]);
  if (!earlier) requireLook(holdout);

  const held = earlier ? [] : holdout.usable;
  const spends = hasOtherTotals(holdout, variant, held);
  const { cases } = measurableCases(set);
  const repeats = chosenRepeats([variant], undefined) ?? DEFAULT_REPEATS;
  const orders: PlannedLook['orders'] = [
    { source: variant, cases, repeats },
    { source: variant.withHints(undefined), cases: variant.hints ? cases : [], repeats },
    { source: variant, cases: held, repeats },
  ];
  const origin = earlier?.id ?? lookId('gap', [variant], held);
  return withSession(project, options, origin, (session) =>
    work(session, { project, set, variant, earlier, spends, orders }),
  );
}

function sideOf(order: Order, rows: Repeat[][]): GapSide {
  const decided = decidedOf(order.cases, rows);
  const { cases, assertions, falseAccepts = 0, misses = 0 } = scoreAll(decided);
  const casesPassed = decided.filter(
    (each) =>
      2 * each.decisions.filter((decision) => passes(each.case, decision)).length > each.decisions.length,
  ).length;
  return {
    cases,
    casesPassed,
    interval: wilson(casesPassed, cases),
    falseAcceptRate: assertions.reject > 0 ? falseAccepts / assertions.reject : null,
    missRate: assertions.accept > 0 ? misses / assertions.accept : null,
  };
}

/** Whether these cases have given totals for another variant. Code that can change unseen is another each time. */
function hasOtherTotals({ looks }: Holdout, { fingerprint, changesUnseen }: Variant, held: Case[]): boolean {
  const ids = new Set(held.map(caseId));
  return looks.some(
    ({ command, variants, cases }) =>
      command === 'gap' &&
      (changesUnseen || variants[0]?.fingerprint !== fingerprint) &&
      cases.some((id) => ids.has(id)),
  );
}

function secondTotals(): InputError {
  return new InputError(
    'The holdout has already given totals for another variant, or for code that may have changed since. Totals for two are a comparison, ' +
      'and use the holdout up. No look was spent. To go ahead, add --spend; to keep it, use `mihenk holdout confirm`.',
  );
}
