import { InputError } from '../../errors.ts';
import { caseId } from '../../golden/cases.ts';
import { appendLedger, recordRun } from '../../project/ledger.ts';
import { openProject, readSet } from '../../project/project.ts';
import { scoreCase } from '../../score/score-case.ts';
import { scoreAll } from '../../score/scores.ts';
import { fisherExact } from '../../stats/fisher.ts';
import { wilson } from '../../stats/wilson.ts';
import { loadVariant, measurableCases } from '../load-variant.ts';
import { callsOf, decidedOf, measure, type Order, type Samples } from '../measure.ts';
import { chosenRepeats, DEFAULT_REPEATS, type DryRun } from '../run.ts';
import { createSampler } from '../sampler.ts';
import { type CallOptions, withSession } from '../session.ts';
import { lookId, readHoldout, replayable, requireLook } from './looks.ts';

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

/** Sets one variant's totals on the holdout beside those on train. It spends a look. */
export function holdoutGap(options: GapOptions): Promise<Gap>;
export function holdoutGap(options: GapOptions & { dryRun?: boolean }): Promise<Gap | DryRun>;
export async function holdoutGap(options: GapOptions & { dryRun?: boolean }) {
  const project = openProject(options);
  const set = readSet(project);
  const variant = await loadVariant(project, set, options.variant, options);
  const { name, fingerprint } = variant;
  const holdout = readHoldout(project, set);
  const sampler = createSampler(variant);
  const earlier = replayable(holdout, 'gap', [sampler]);
  if (!earlier) requireLook(holdout);

  const held = earlier ? [] : holdout.usable;
  const ids = new Set(held.map(caseId));
  const spends = holdout.looks.some(
    ({ command, variants, cases }) =>
      command === 'gap' && variants[0]?.fingerprint !== fingerprint && cases.some((id) => ids.has(id)),
  );
  const { spend, dryRun } = options;
  if (spends && !dryRun && !(typeof spend === 'function' ? await spend() : spend)) {
    throw new InputError(
      'The holdout has already given totals for another variant. Totals for two are a comparison, and use the ' +
        'holdout up. No look was spent. To go ahead, add --spend; to keep it, use `mihenk holdout confirm`.',
    );
  }

  const { cases } = measurableCases(set);
  const repeats = chosenRepeats([variant], undefined) ?? DEFAULT_REPEATS;
  const orders: [Order, Order, Order] = [
    { sampler, cases, repeats },
    { sampler: createSampler(variant, false), cases: variant.policies ? cases : [], repeats },
    { sampler, cases: held, repeats },
  ];
  const id = earlier?.id ?? lookId('gap', [sampler], held);
  return withSession(project, options, async (session): Promise<Gap | DryRun> => {
    session.origin = id;
    const calls = callsOf(session, orders);
    if (dryRun) {
      const notes = spends ? ['Totals for a second variant use up the holdout.'] : [];
      return {
        dryRun,
        cases: cases.length + held.length,
        repeats,
        ...(await session.estimate(calls)),
        notes,
      };
    }
    await session.prepare(calls);
    recordRun(project.ledgerPath, cases);
    const [shipped, general, unseen] = await measure(session, orders);
    const train = sideOf(shipped);
    const result = earlier ? (earlier.result as unknown as GapSide) : sideOf(unseen);
    if (!earlier) {
      const look = { id, variants: [{ name, fingerprint }], cases: [...ids], result: { ...result } };
      appendLedger(project.ledgerPath, { type: 'look', command: 'gap', ...look, ...(spends && { spends }) });
    }
    return {
      variant: name,
      train,
      trainWithoutPolicies: variant.policies && sideOf(general),
      holdout: result,
      p: fisherExact(train.casesPassed, train.cases, result.casesPassed, result.cases),
      replayed: earlier !== undefined,
      looksLeft: readHoldout(project, set).looksLeft,
      calls: session.calls(),
    };
  });
}

function sideOf(samples: Samples): GapSide {
  const decided = decidedOf(samples);
  const { cases, assertions, falseAccepts, misses } = scoreAll(decided);
  const casesPassed = decided.filter(({ case: found, decisions }) => {
    const passes = decisions.filter((decision) => scoreCase(found, decision).wrong.length === 0);
    return 2 * passes.length > decisions.length;
  }).length;
  return {
    cases,
    casesPassed,
    interval: wilson(casesPassed, cases),
    falseAcceptRate: assertions.reject > 0 ? falseAccepts / assertions.reject : null,
    missRate: assertions.accept > 0 ? misses / assertions.accept : null,
  };
}
