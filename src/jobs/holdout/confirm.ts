import { InputError } from '../../errors.ts';
import { caseId } from '../../golden/cases.ts';
import type { GoldenSet } from '../../golden/schema.ts';
import { appendLedger, readLedger } from '../../project/ledger.ts';
import { openProject, type Project, readSet } from '../../project/project.ts';
import { shellWord } from '../../text/phrases.ts';
import { changesUnseen, type Variant } from '../../variants/variant.ts';
import { scorePairs } from '../../verdict/evidence.ts';
import { judgeHoldout } from '../../verdict/holdout.ts';
import { ordersFor, pairUp } from '../compare/conduct.ts';
import { type Contest, planContests, type Sides } from '../compare/contest.ts';
import type { DryRun } from '../dry-run.ts';
import { estimateOrders } from '../dry-run.ts';
import { loadVariant } from '../load-variant.ts';
import { callsOf, measure, type Order } from '../measure.ts';
import { createSampler, type Sampler, sameOn } from '../sampler.ts';
import { type CallOptions, type Session, withSession } from '../session.ts';
import { type Look, lookId, readHoldout, replayable, requireLook } from './looks.ts';

export interface ConfirmOptions extends CallOptions {
  baseline: string;
  candidate: string;
}

export interface Confirmation {
  /** Only `contradicted` blocks. A small holdout is usually `inconclusive`. */
  result: 'confirmed' | 'contradicted' | 'inconclusive';
  baseline: string;
  candidate: string;
  cases: number;
  /** The same look was taken before, so its answer came from the ledger for free. */
  replayed: boolean;
  looksLeft: number;
  calls: number;
}

/** Asks the holdout about a candidate that was adopted on train. It answers in one word and spends a look. */
export function confirmHoldout(options: ConfirmOptions): Promise<Confirmation> {
  return withLook(options, async (session, { set, baseline, candidate, earlier, contest, orders }) => {
    let look: Pick<Look, 'cases' | 'result'> | undefined = earlier;
    if (!look) {
      await session.prepare(callsOf(session, orders));
      const [a, b] = await measure(session, orders);
      const pairs = pairUp(session, orders, { baseline: a, candidate: b });
      const scored = scorePairs(pairs, new Map(contest.cases.map((found) => [caseId(found), found])));
      look = { cases: contest.cases.map(caseId), result: judgeHoldout(scored, contest.plan) };
      const variants = [baseline, candidate].map(({ name, fingerprint }) => ({ name, fingerprint }));
      appendLedger(session.project.ledgerPath, {
        type: 'look',
        command: 'confirm',
        id: session.origin,
        variants,
        ...([baseline, candidate].some(changesUnseen) && { changeable: true }),
        ...look,
      });
    }
    return {
      result: look.result as Confirmation['result'],
      baseline: baseline.name,
      candidate: candidate.name,
      cases: look.cases.length,
      replayed: earlier !== undefined,
      looksLeft: readHoldout(session.project, set).looksLeft,
      calls: session.calls(),
    };
  });
}

/** The calls, tokens and price that `confirmHoldout` would take. It spends no look. */
export function estimateConfirm(options: ConfirmOptions): Promise<DryRun> {
  return withLook(options, (session, { earlier, orders }) =>
    earlier
      ? estimateOrders(session, [], ['This look is replayed from the ledger.'])
      : estimateOrders(session, orders),
  );
}

interface PlannedLook extends Sides<Variant> {
  set: GoldenSet;
  earlier: Look | undefined;
  contest: Contest;
  orders: [Order, Order];
}

async function withLook<Result>(
  options: ConfirmOptions,
  work: (session: Session, look: PlannedLook) => Promise<Result>,
): Promise<Result> {
  const project = openProject(options);
  const set = readSet(project);
  const baseline = await loadVariant(project, set, options.baseline, options);
  const candidate = await loadVariant(project, set, options.candidate, options);
  const holdout = readHoldout(project, set);
  const samplers: [Sampler, Sampler] = [createSampler(baseline), createSampler(candidate)];
  const earlier = replayable(holdout, 'confirm', samplers);
  if (!earlier) requireLook(holdout);
  requireAdopted(project, baseline, candidate);
  if (
    !earlier &&
    baseline.files.parser?.file === candidate.files.parser?.file &&
    holdout.usable.every((found) => sameOn(found, ...samplers))
  ) {
    throw new InputError(
      'Holdout cases have no policies, so both variants would send them the same requests. No look was spent.',
    );
  }
  const terms = { question: 'gain', rule: project.settings.verdict } as const;
  const [contest] = planContests(baseline, [candidate], holdout.usable, terms) as [Contest];
  return withSession(project, options, (session) => {
    session.origin = lookId('confirm', samplers, contest.cases);
    const orders = ordersFor(session, contest, { stage: 'main', repeats: contest.plan.repeats });
    // A look has no re-check, so a model that can drift answers both sides afresh.
    if (!(baseline.pinned && candidate.pinned))
      for (const order of orders) order.series = `look:${session.origin}`;
    return work(session, { set, baseline, candidate, earlier, contest, orders });
  });
}

function requireAdopted({ ledgerPath }: Project, baseline: Variant, candidate: Variant): void {
  const latest = readLedger(ledgerPath, 'verdict').findLast(
    (entry) =>
      entry.plan.question === 'gain' &&
      entry.baseline.fingerprint === baseline.fingerprint &&
      entry.candidate.fingerprint === candidate.fingerprint,
  );
  if (latest?.verdict === 'adopt') return;
  const state = latest
    ? `its latest verdict is "${latest.verdict}"`
    : 'it has not been compared as it now is';
  throw new InputError(
    `The holdout is for a candidate adopted on train, and for "${candidate.name}" ${state}. No look was spent.` +
      (latest ? '' : ` First: mihenk compare ${shellWord(baseline.name)} ${shellWord(candidate.name)}`),
  );
}
